package index_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/internal/testkit/work"
)

// These tests hold scenes to the work that they count, as a ratio to a uniform gas for each
// box and pair. benchmarks/cmd/cliffs tries many more, and times them.
const usualRatio, worstRatio = 4, 6

func TestNoLayoutCostsMuchMoreThanAGas(t *testing.T) {
	var c work.Counter
	for _, recipe := range slices.Concat(scenes.Standard(), scenes.Awkward(), scenes.Masked()) {
		tick, ok := c.Count(recipe.WithSize(20_000).Build(1).Frame(0))
		if ratio := c.Ratio(tick); !ok || ratio > usualRatio || tick.Oversized > 16 {
			t.Errorf("%s costs %.1f times a gas, with %d oversized: %v", recipe.Name, ratio, tick.Oversized, tick)
		}
	}
}

func TestIgnoredOverlapsCostFewTestsWithinAGridOrBetweenTwo(t *testing.T) {
	var c work.Counter
	for _, recipe := range scenes.Masked() {
		proxies := recipe.WithSize(20_000).Build(2).Frame(0)
		var halves [2][]hashgrid.Proxy
		for i, p := range proxies {
			halves[i/3%2] = append(halves[i/3%2], p)
		}
		within, _ := c.Count(proxies)
		between, _ := c.CountBetween(halves[0], halves[1])
		for _, tick := range []work.Tick{within, between} {
			if tick.BoxTests > int64(2*(tick.Boxes+tick.Pairs)) || c.Ratio(tick) > usualRatio {
				t.Errorf("%s costs %.1f times a gas: %v", recipe.Name, c.Ratio(tick), tick)
			}
		}
	}
}

func TestCrossingPipesGetFewLevels(t *testing.T) {
	var c work.Counter
	recipe, _ := scenes.Named("pipes")
	for seed := range uint64(3) {
		tick, _ := c.Count(recipe.WithSize(200_000).Build(seed).Frame(0))
		if tick.Levels > 2 || c.Ratio(tick) > usualRatio {
			t.Errorf("seed %d costs %.1f times a gas: %v", seed, c.Ratio(tick), tick)
		}
	}
}

func TestRandomMixturesCostLittleMoreThanAGas(t *testing.T) {
	var c work.Counter
	var proxies []hashgrid.Proxy
	tried, unusual := 0, 0
	for seed := uint64(0); tried < 300; seed++ {
		m := scenes.NewMixture(seed)
		if m.Size > 4000 {
			continue
		}
		proxies = m.AppendProxies(proxies[:0])
		tick, ok := c.Count(proxies)
		if !ok {
			continue
		}
		tried++
		if c.Ratio(tick) > usualRatio {
			unusual++
		}
		if c.Ratio(tick) > worstRatio {
			t.Errorf("mixture %d costs %.1f times a gas: %v\n%v", seed, c.Ratio(tick), tick, m)
		}
	}
	if unusual > tried/50 {
		t.Errorf("%d of %d mixtures cost over %d times a gas", unusual, tried, usualRatio)
	}
}

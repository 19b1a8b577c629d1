package scenes_test

import (
	"crypto/sha256"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/spatial/spatial/internal/testkit/scenes"
)

func TestEveryRecipeGivesValidBoxesAtAnySize(t *testing.T) {
	for _, r := range slices.Concat(scenes.Standard(), scenes.Surfaces(), scenes.Awkward()) {
		for _, n := range []int{1, 500} {
			s := r.WithSize(n).Build(1)
			last := s.Last()
			if len(last) != n && r.Name != "pile-100k" {
				t.Errorf("%s: %d boxes, want %d", r.Name, len(last), n)
			}
			for i, p := range last {
				if !p.Bounds.Valid() || p.ID != uint64(i) {
					t.Fatalf("%s: proxy %d is %+v", r.Name, i, p)
				}
			}
			if i := slices.IndexFunc(s.Queries, func(q scenes.Query) bool { return !q.Box.Valid() }); i >= 0 {
				t.Errorf("%s: query %d is %+v", r.Name, i, s.Queries[i])
			}
			first, _ := s.Split(s.Frame(0))
			if !slices.Equal(first, last[:s.Static]) {
				t.Errorf("%s: a static box moved", r.Name)
			}
		}
	}
}

func TestTheSeedPicksTheScene(t *testing.T) {
	r, _ := scenes.Named("uniform-1k")
	if !slices.Equal(r.Build(1).Last(), r.Build(1).Last()) {
		t.Error("one seed gave two scenes")
	}
	if slices.Equal(r.Build(1).Last(), r.Build(2).Last()) {
		t.Error("two seeds gave one scene")
	}
}

// Published figures are comparable only while the scenes stay the same.
func TestEncodedSceneDoesNotDrift(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the hash is amd64's")
	}
	hash := sha256.New()
	if err := scenes.Standard()[0].Build(1).Encode(hash); err != nil {
		t.Fatal(err)
	}
	const want = "208bd0d0cb7203536843f8ce7edcdd6812f2de68b8213c6ad5bc175f1018fef0"
	if got := fmt.Sprintf("%x", hash.Sum(nil)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAScriptMovesItsShareAndWakesEveryBodyInTurn(t *testing.T) {
	for _, c := range []struct {
		waking                bool
		newEachTick, everMove int
	}{{false, 0, 100}, {true, 5, 1000}} {
		s := scenes.Uniform(1000).Asleep(0.1, c.waking).Build(1)
		current, lastMoved := s.Last(), map[int32]int{}
		for tick, edits := range s.Script {
			woken := 0
			for _, e := range edits {
				if last, ok := lastMoved[e.Index]; !ok || last != tick-1 {
					woken++
				}
				if e.Bounds == current[e.Index].Bounds {
					t.Fatalf("%s: tick %d does not move body %d", s.Name, tick, e.Index)
				}
				current[e.Index].Bounds, lastMoved[e.Index] = e.Bounds, tick
			}
			if len(edits) != 100 || (tick > 0 && woken != c.newEachTick) {
				t.Fatalf("%s: tick %d moves %d bodies and wakes %d", s.Name, tick, len(edits), woken)
			}
		}
		if len(lastMoved) != c.everMove {
			t.Errorf("%s: %d bodies move, want %d", s.Name, len(lastMoved), c.everMove)
		}
	}
}

func TestParticlesHaveAboutTheirNeighbors(t *testing.T) {
	for _, dimensions := range []int{2, 3} {
		points, neighbors := scenes.Particles(2000, 10, dimensions).Build(1).Last(), 0
		for i, a := range points {
			for _, b := range points[:i] {
				if offset := a.Bounds.Min.Sub(b.Bounds.Min); offset.Dot(offset) <= scenes.ParticleRadius {
					neighbors += 2
				}
			}
		}
		// Points near the sides have fewer.
		if mean := float64(neighbors) / 2000; mean < 8.5 || mean > 10.2 {
			t.Errorf("%dD: %.1f neighbors, want a little under 10", dimensions, mean)
		}
	}
}

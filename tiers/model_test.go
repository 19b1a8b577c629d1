package tiers_test

import (
	"errors"
	"math"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/tiers"
)

// model finds a tier by trying every region.
type model struct {
	tiers.Options
	regions []modelRegion
}

type modelRegion struct {
	lo, hi chunkmap.Coord
	tier   tiers.Tier
}

// cycle is a multiple of every period that newModel picks.
const cycle = 12

func newModel(r gen.Rand, s *gen.Scene) *model {
	periods := make([]int, gen.Pick(r, 3, 1, 2, 5, tiers.MaxTiers))
	for i := range periods {
		periods[i] = gen.Pick(r, 1, 2, 3, 4, 6, 12, tiers.Never)
	}
	return &model{Options: tiers.Options{ChunkSize: r.CellSize(s), Periods: periods}}
}

func (m *model) last() tiers.Tier { return tiers.Tier(len(m.Periods) - 1) }

func (m *model) tierOf(p geom.Vec3) tiers.Tier {
	if math.IsNaN(float64(p.X)) || math.IsNaN(float64(p.Y)) || math.IsNaN(float64(p.Z)) {
		return m.last()
	}
	c, tier := chunkmap.CoordOf(p, m.ChunkSize), m.last()
	for _, r := range m.regions {
		if r.lo.X <= c.X && r.lo.Y <= c.Y && r.lo.Z <= c.Z && r.hi.X >= c.X && r.hi.Y >= c.Y && r.hi.Z >= c.Z {
			tier = min(tier, r.tier)
		}
	}
	return tier
}

// edit makes the same edits to m and to tested, and some to tested alone that must be refused.
func (m *model) edit(t *rapid.T, r gen.Rand, s *gen.Scene, tested *tiers.Map) {
	if r.OneIn(2) {
		m.regions = nil
		tested.Reset()
	}
	for range r.Below(gen.Pick(r, 4, 20, 250)) {
		tier := tiers.Tier(r.Below(len(m.Periods)))
		var got, want error
		switch box := r.QueryBox(s); {
		case r.OneIn(20):
			got, want = tested.AddBox(geom.AABB{}, gen.Pick(r, -1, m.last()+1)), tiers.ErrUnknownTier
		case r.OneIn(20):
			got, want = tested.AddChunk(chunkmap.Coord{}, gen.Pick(r, -1, m.last()+1)), tiers.ErrUnknownTier
		case r.OneIn(3):
			c := chunkmap.CoordOf(r.Position(s), m.ChunkSize)
			c.X += int32(r.Below(2)) // far out, a float32 cannot tell this from its neighbor
			got, m.regions = tested.AddChunk(c, tier), append(m.regions, modelRegion{c, c, tier})
		case box.Valid():
			lo, hi := chunkmap.CoordOf(box.Min, m.ChunkSize), chunkmap.CoordOf(box.Max, m.ChunkSize)
			got, m.regions = tested.AddBox(box, tier), append(m.regions, modelRegion{lo, hi, tier})
		default:
			got, want = tested.AddBox(box, tier), tiers.ErrInvalidRegion
		}
		if !errors.Is(got, want) {
			t.Fatalf("got error %v, want %v", got, want)
		}
	}
}

// checkPositions compares tested with m, at positions in and around s.
func (m *model) checkPositions(t *rapid.T, r gen.Rand, s *gen.Scene, tested *tiers.Map) {
	for range 20 {
		p := r.Spoil(r.Position(s))
		if got, want := tested.At(p), m.tierOf(p); got != want {
			t.Fatalf("%v is in tier %d, want %d", p, got, want)
		}
	}
}

// checkTicks fails unless ticks, which count from 0 to cycle, come once in each period of tier.
func (m *model) checkTicks(t *rapid.T, ticks []int, tier tiers.Tier) {
	period := m.Periods[tier]
	ok := len(ticks) == max(cycle/period, 0)
	for i := range ticks {
		ok = ok && ticks[i] == ticks[0]+i*period
	}
	if !ok {
		t.Fatalf("a body with period %d is due at ticks %v", period, ticks)
	}
}

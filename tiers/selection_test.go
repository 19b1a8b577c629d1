package tiers

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/internal/testkit/gen"
)

func TestATurnAgreesWithDivisionAtAnyPeriod(t *testing.T) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		period := uint64(gen.Pick(r, 1, 7, 1<<30, math.MaxInt32, 1+r.Below(math.MaxInt32)))
		phase := gen.Pick(r, 0, math.MaxInt32, phase(uint64(r.Below(1000))))
		due := uint64(r.Below(math.MaxInt32))*period + period - uint64(phase)%period
		for _, tick := range []uint64{0, due - 1, due, due + 1, math.MaxUint64} {
			turn := turnAt(tick, period)
			if got, want := turn.takes(phase), (uint64(phase)+tick%period)%period == 0; got != want {
				t.Fatalf("phase %d, period %d, tick %d: got %v", phase, period, tick, got)
			}
		}
	})
}

//go:build !race

// Under the race detector, pools drop what they hold.

package tiers_test

import (
	"testing"

	"github.com/spatial/spatial/tiers"
)

func TestASteadyTickAllocatesNothing(t *testing.T) {
	proxies := row(2000, 1)
	var m tiers.Map
	indices := make([]int32, 0, len(proxies))
	tick := func() {
		m.Reset()
		for _, p := range proxies[:500] {
			must(t, m.AddBox(p.Bounds.Grow(40), 1))
		}
		must(t, m.Rebuild(proxies))
		_, err := m.AppendBodies(m.AppendDue(indices, 3), m.At(proxies[0].Bounds.Min))
		must(t, err)
	}
	if allocs := testing.AllocsPerRun(10, tick); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

//go:build !race

package tiers_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/tiers"
)

func TestASteadyTickAllocatesNothing(t *testing.T) {
	proxies := row(2000, 1)
	var world spatial.World[string]
	for _, p := range proxies {
		must(t, world.Set(fmt.Sprintf("%040d", p.ID), spatial.Body{Bounds: p.Bounds, Layers: p.Layers}))
	}
	world.Tick()
	s := world.Snapshot()
	var m tiers.Map
	var k tiers.Keyed[string]
	indices, keys := make([]int32, 0, len(proxies)), make([]string, 0, len(proxies))
	var err error
	tick := func() {
		m.Reset()
		k.Reset()
		for _, p := range proxies[:500] {
			err = errors.Join(err, m.AddBox(p.Bounds.Grow(40), 1), k.AddBox(p.Bounds.Grow(40), 1))
		}
		err = errors.Join(err, m.Rebuild(proxies), k.Rebuild(s, tiers.StringID))
		indices, keys = m.AppendDue(indices[:0], 3), k.AppendDue(keys[:0], 3)
		var listErr, ofErr error
		indices, listErr = m.AppendBodies(indices[:0], m.At(proxies[0].Bounds.Min))
		_, ofErr = k.Of(s, keys[0])
		err = errors.Join(err, listErr, ofErr)
	}
	if allocs := testing.AllocsPerRun(10, tick); allocs != 0 || err != nil {
		t.Errorf("%v allocations, and error %v", allocs, err)
	}
}

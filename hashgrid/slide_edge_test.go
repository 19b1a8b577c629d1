package hashgrid_test

import (
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/shapecast"
)

func TestASlideThatMeetsAnEdgeExactlyPassesItsSeam(t *testing.T) {
	box := geom.AABB{Max: geom.V(1, 1, 1)}
	beside := hashgrid.Proxy{Bounds: box.Translate(geom.V(0, 1, 1)), Layers: layers.All()}
	next := hashgrid.Proxy{Bounds: box.Translate(geom.V(1, 1, 1)), Layers: layers.All()}
	for _, beam := range [][]hashgrid.Proxy{{beside, next}, {next, beside}} {
		var g hashgrid.Grid
		if err := g.Rebuild(beam); err != nil {
			t.Fatal(err)
		}
		stops, motion := g.AppendSlide(nil, shapecast.Sweep{Box: box, Motion: geom.V(1, 1, 1)}, layers.All())
		if want := geom.V(1, 0, 1); motion != want {
			t.Errorf("the box moved by %v with the stops %v, want %v", motion, stops, want)
		}
	}
}

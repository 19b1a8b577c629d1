package hashgrid_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
)

func TestANilVolumePanicsWithAMessage(t *testing.T) {
	for _, v := range []geom.Volume{nil, (*geom.AABB)(nil), (*geom.Sphere)(nil), (*geom.Cone)(nil), (*geom.Frustum)(nil),
		(*geom.Capsule)(nil), (*geom.OrientedBox)(nil)} {
		t.Run(fmt.Sprintf("%T", v), func(t *testing.T) {
			defer func() {
				if message, _ := recover().(string); !strings.Contains(message, "Volume") || !strings.Contains(message, "nil") {
					t.Errorf("the panic's message is %q", message)
				}
			}()
			new(hashgrid.Grid).CountOverlapping(v, layers.All())
		})
	}
}

// Small cells send these volumes down the tree, where they enclose some nodes, cut
// others, and meet some that have only part of the mask.
func TestWideVolumesMatchAScan(t *testing.T) {
	scene := scenes.Uniform(8000).Build(1)
	proxies := scene.Last()
	all := proxies[0].Bounds
	for _, p := range proxies {
		all = all.Union(p.Bounds)
	}
	for i := range proxies {
		if i%3 == 0 && proxies[i].Bounds.Min.X > all.Center().X {
			proxies[i].Layers = layers.Of(1)
		}
	}
	width := all.Max.X - all.Min.X
	f := newFixture(t, &gen.Scene{Proxies: proxies, Unit: 1}, 0, width/40)
	for i, q := range scene.Queries[:12] {
		size, mask := width*float32(1+i%4)/3, []layers.Mask{layers.All(), layers.Of(0), layers.Of(1)}[i%3]
		for _, at := range []volumeAt{sphereAt, coneAt(90), coneAt(180), coneAt(300), cameraAt, capsuleAt(1), capsuleAt(40), orientedAt(1), orientedAt(40)} {
			f.checkVolume(t, at(q, size), mask)
		}
	}
}

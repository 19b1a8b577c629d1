package spatial

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

func TestOnlyWhatChangedIsBuiltAgain(t *testing.T) {
	var w World[int]
	bodies := []Body{{Layers: layers.All()}, {Layers: layers.All(), Static: true}}
	publish := func() []part[int] {
		if err := w.Sync(slices.All(bodies)); err != nil {
			t.Fatal(err)
		}
		w.Tick()
		return w.Snapshot().parts() // never released, so no grid is reused
	}
	first := publish()
	if same := publish(); &same[0] != &first[0] {
		t.Error("a tick with no change published a new frame")
	}
	for changed := range bodies {
		before := publish()
		bodies[changed].Bounds = geom.Rect(0, 0, 1, 1)
		for i, p := range publish() {
			if rebuilt := p.grid != before[i].grid; rebuilt != (i == changed) {
				t.Errorf("after a move in part %d, part %d rebuilt: %v", changed, i, rebuilt)
			}
			if p.heldIndex != first[i].heldIndex {
				t.Errorf("a move in part %d copied the keys of part %d", changed, i)
			}
		}
	}
}

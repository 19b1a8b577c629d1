package spatial_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/tiers"
)

func ExampleTiers() {
	var world spatial.World[string]
	if err := errors.Join(
		world.Set("guard", spatial.Body{Bounds: geom.Rect(10, 0, 11, 1), Layers: layers.Of(0)}),
		world.Set("hermit", spatial.Body{Bounds: geom.Rect(800, 0, 801, 1), Layers: layers.Of(0)}),
	); err != nil {
		log.Fatal(err)
	}

	lod := spatial.NewTiers[string](tiers.Options{ChunkSize: 16, Periods: []int{1, 10}})
	player := geom.Point(geom.V(0, 0, 0))
	updates := map[string]int{}
	var due []string
	for tick := range uint64(30) {
		world.Tick()
		lod.Reset()
		if err := lod.AddBox(player.Grow(50), 0); err != nil {
			log.Fatal(err)
		}
		snapshot := world.Snapshot()
		lod.Rebuild(snapshot, tiers.StringID)
		snapshot.Release()

		due = lod.AppendDue(due[:0], tick)
		for _, key := range due {
			updates[key]++
		}
	}
	fmt.Println(updates)
	// Output: map[guard:30 hermit:3]
}

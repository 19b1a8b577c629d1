package tiers_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/tiers"
)

func ExampleMap() {
	const near, middle, far tiers.Tier = 0, 1, 2
	lod := tiers.New(tiers.Options{ChunkSize: 10, Periods: []int{near: 1, middle: 4, far: tiers.Never}})

	var sheep []hashgrid.Proxy
	for id, x := range []float32{5, 60, 900} {
		sheep = append(sheep, hashgrid.Proxy{ID: uint64(id), Bounds: geom.Rect(x, 0, x+1, 1), Layers: layers.Of(0)})
	}
	player := geom.Point(geom.V(0, 0, 0))
	if err := errors.Join(
		lod.AddBox(player.Grow(20), near),
		lod.AddBox(player.Grow(100), middle),
		lod.Rebuild(sheep),
	); err != nil {
		log.Fatal(err)
	}

	updates := make([]int, len(sheep))
	var due []int32
	for tick := range uint64(12) {
		due = lod.AppendDue(due[:0], tick)
		for _, i := range due {
			updates[i]++
		}
	}
	fmt.Println(updates)
	// Output: [12 3 0]
}

func ExampleMap_AddChunk() {
	var lod tiers.Map // chunks 32 wide, and three tiers
	market := chunkmap.CoordOf(geom.V(100, 0, 0), 32)
	if err := errors.Join(lod.AddChunk(market, 0), lod.Rebuild(nil)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(lod.At(geom.V(127, 0, 0)), lod.At(geom.V(128, 0, 0)))
	fmt.Println(lod.AddChunk(market, 3))
	// Output:
	// 0 2
	// tiers: unknown tier: 3 is outside 0..2
}

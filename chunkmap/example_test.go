package chunkmap_test

import (
	"fmt"
	"log"
	"runtime"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

func ExampleMap() {
	proxies := []hashgrid.Proxy{
		{Bounds: geom.Rect(1, 1, 2, 2)},
		{Bounds: geom.Rect(-5, 0, -4, 1)},
		{Bounds: geom.Rect(6, 8, 12, 9)}, // in two chunks' space, but only its center counts
	}
	var chunks chunkmap.Map
	if err := chunks.Rebuild(proxies, 10); err != nil {
		log.Fatal(err)
	}
	for chunk := range chunks.Len() {
		fmt.Println(chunks.Coord(chunk), chunks.Members(chunk))
	}
	// Output:
	// {-1 0 0} [1]
	// {0 0 0} [0 2]
}

func ExampleSuggestSize() {
	var tray []hashgrid.Proxy
	for i := range 40 * 40 {
		tray = append(tray, hashgrid.Proxy{Bounds: geom.Point(geom.V(float32(i%40), 0, float32(i/40))), Layers: layers.All()})
	}
	var chunks chunkmap.Map
	if err := chunks.Rebuild(tray, chunkmap.SuggestSize(tray, 16)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(chunks.Len(), "chunks")
	// Output: 16 chunks
}

// Heat flows along a row of touching blocks. The result depends on the order of
// the pairs, and is the same on any number of cores.
func ExampleSchedule() {
	heat := []float32{64, 0, 0, 0, 0, 0, 0, 64}
	var blocks []hashgrid.Proxy
	for i := range heat {
		blocks = append(blocks, hashgrid.Proxy{Bounds: geom.Rect(float32(i), 0, float32(i+1), 1), Layers: layers.All()})
	}
	var grid hashgrid.Grid
	if err := grid.Rebuild(blocks); err != nil {
		log.Fatal(err)
	}
	pairs := grid.AppendPairs(nil)

	var chunks chunkmap.Map
	if err := chunks.Rebuild(blocks, 2); err != nil {
		log.Fatal(err)
	}
	var schedule chunkmap.Schedule
	schedule.Rebuild(&chunks, pairs, nil)
	schedule.Run(runtime.GOMAXPROCS(0), func(_ int, batch chunkmap.Batch) {
		for _, i := range batch.Moving {
			a, b := pairs[i].A, pairs[i].B
			mean := (heat[a] + heat[b]) / 2
			heat[a], heat[b] = mean, mean
		}
	})
	fmt.Println(len(schedule.Waves()), "waves:", heat)
	// Output: 2 waves: [32 16 16 0 0 16 16 32]
}

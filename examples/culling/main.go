// Culling flies a camera through a city of 200,000 props.
//
// Each frame asks a grid what is in the camera's frustum, checks the answer against
// a plain loop, and picks the prop under the cursor. The camera's matrices come from
// mathgl (camera.go). With -png it also draws one frame (picture.go).
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/spatial/spatial/examples/internal/stopwatch"
	"github.com/spatial/spatial/layers"
)

func main() {
	picture := flag.String("png", "", "draw one frame into this `file`")
	flag.Parse()

	const blocks, frames = 100, 600
	start := time.Now()
	c, err := newCity(blocks)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d props built and indexed in %v\n", len(c.props), time.Since(start).Round(time.Millisecond))

	if *picture != "" {
		if err := writePicture(*picture, c, c.flight(0.5), 348); err != nil {
			log.Fatal(err)
		}
		return
	}
	r, err := fly(c, frames)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d frames, each with the same visible set as a plain loop\n", frames)
	fmt.Printf("visible     %d props a frame on average\n", r.visible/frames)
	fmt.Printf("picked      %d buildings, %d cars, %d trees\n", r.picked[building], r.picked[car], r.picked[trunk]+r.picked[crown])
	fmt.Printf("cull        %v\n", r.cull)
	fmt.Printf("plain loop  %v\n", r.loop)
	fmt.Printf("pick        %v\n", r.pick)
}

type report struct {
	visible          int
	picked           [kinds]int
	cull, loop, pick stopwatch.Laps
}

func fly(c *city, frames int) (r report, err error) {
	var visible, scanned []uint64
	for frame := range frames {
		cam := c.flight(float64(frame) / float64(frames))

		start := time.Now()
		frustum := cam.frustum()
		visible = c.grid.AppendOverlapping(visible[:0], frustum, layers.All())
		r.cull.Since(start)
		r.visible += len(visible)

		start = time.Now()
		scanned = scanned[:0]
		for i, p := range c.props {
			if frustum.Overlaps(p.bounds) {
				scanned = append(scanned, uint64(i))
			}
		}
		r.loop.Since(start)
		if slices.Sort(visible); !slices.Equal(visible, scanned) {
			return r, fmt.Errorf("frame %d: the grid's %d props are not the loop's %d", frame, len(visible), len(scanned))
		}

		start = time.Now()
		if hit, ok := c.pick(cam.rayThrough(0, -0.5), 1); ok {
			r.picked[c.props[hit.Index].kind]++
		}
		r.pick.Since(start)
	}
	return r, nil
}

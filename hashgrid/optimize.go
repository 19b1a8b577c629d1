package hashgrid

import (
	"slices"
	"unsafe"

	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

// Optimize spends time now so that rays, sweeps and nearest searches are faster until the next
// [Grid.Rebuild]. Use it on what is built once and queried often, such as a level's triangles.
// It changes no answer, and no order of results. Like Rebuild, it may not overlap a query.
func (g *Grid) Optimize() { g.grid.Optimize() }

// AppendClosestHits appends one Hit for each ray, in order: what [Grid.Raycast] returns, or for
// a miss a T of +Inf and an Index of -1. After [Grid.Optimize] it is faster than casting the
// rays one by one. It uses [Options.Workers].
func (g *Grid) AppendClosestHits(dst []Hit, rays []ray.Ray, maxT float32, mask layers.Mask) []Hit {
	dst = slices.Grow(dst, len(rays))[:len(dst)+len(rays)]
	added := dst[len(dst)-len(rays):]
	// The conversion compiles only while the two types of hit agree.
	g.grid.List().ClosestHits(unsafe.Slice((*index.Hit)(unsafe.SliceData(added)), len(added)), rays, maxT, mask)
	return dst
}

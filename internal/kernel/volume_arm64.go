//go:build !purego

package kernel

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/layers"
)

// wedgeLanes is an exact.Sketch as vectors. Their lanes are for the reaches along -u, +u, -v and +v.
type wedgeLanes struct {
	faces   [4]uint32 // the bytes of each lane, among a box's two corners of 16 bytes each
	apex    [4]float32
	normals [2][4]float32
	floors  [2][2]float32
	concave int32
	margin  float32
	// A box whose squared distance from the apex is at most this is never surely outside.
	atApex float32
}

// keepInConeNEON tests the sphere exactly, and then guesses at the wedge in float32.
func keepInConeNEON(found *Slots, n int, items []Item, c *geom.Cone, mask layers.Mask) int {
	n = keepInSphereNEON(found, n, items, &geom.Sphere{Center: c.Apex, Radius: c.Range}, mask)
	var s exact.Sketch
	if n == 0 || s.Set(c.Facing, c.Up, c.FOVDegrees) {
		return n
	}
	// Doubling Tiny is far more than the rounding of a squared distance needs.
	w := wedgeLanes{floors: s.Floors, concave: s.Concave, margin: exact.SketchError, atApex: float32(4 * exact.Tiny * exact.Tiny)}
	apex := [3]float32{c.Apex.X, c.Apex.Y, c.Apex.Z}
	for i, axis := range [2]int{bit(s.Up == 0), 2 - bit(s.Up == 2)} {
		const firstLane, nextLane = 0x03020100, 0x04040404
		w.faces[2*i], w.faces[2*i+1] = firstLane+nextLane*uint32(axis), firstLane+nextLane*uint32(4+axis)
		w.apex[2*i], w.apex[2*i+1] = apex[axis], apex[axis]
		for edge := range w.normals {
			w.normals[edge][2*i], w.normals[edge][2*i+1] = -s.Normals[edge][i], s.Normals[edge][i]
		}
	}
	n, doubts := guessInWedgeNEON(found, n, items, &w)
	if doubts != 0 {
		return settle(found[:n], items, c.Overlaps)
	}
	return n
}

func keepInFrustumNEON(found *Slots, n int, items []Item, f *geom.Frustum, within *geom.AABB) int {
	if n <= quickerOneByOne {
		return Portable{}.KeepInFrustum(found, n, items, f, within)
	}
	var planes [geom.MaxPlanes]geom.Plane
	for i := range f.AppendPlanes(planes[:0]) {
		if plane := &planes[i]; n > 0 && cuts(plane, within) {
			n = keepInsideNEON(found, n, items, plane)
		}
	}
	return n
}

// keepInsideNEON is keepInside for the first n slots, of which there must be at least one.
//
//go:noescape
func keepInsideNEON(found *Slots, n int, items []Item, plane *geom.Plane) (kept int)

// guessInWedgeNEON keeps each item that may be in the wedge, and sets the top bit of its slot unless
// it surely is. There must be at least one.
//
//go:noescape
func guessInWedgeNEON(found *Slots, n int, items []Item, w *wedgeLanes) (kept, doubts int)

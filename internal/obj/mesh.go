package obj

import (
	"math"

	"github.com/spatial/spatial/geom"
)

// Mesh is the vertices and faces of a file. A face is a polygon with three
// corners or more.
type Mesh struct {
	vertices [][3]float64 // as written, so that the loss in float32 can be measured
	corners  []int32      // the index of each corner's vertex, face after face
	ends     []int32      // for each face, the position in corners after its last
}

// Len returns the number of faces.
func (m *Mesh) Len() int { return len(m.ends) }

// AppendFace appends the corners of a face to dst, in the order of the file.
func (m *Mesh) AppendFace(dst []geom.Vec3, face int) []geom.Vec3 {
	for _, vertex := range m.verticesOf(face) {
		dst = append(dst, rounded(m.vertices[vertex]))
	}
	return dst
}

// Box returns the box around a face.
func (m *Mesh) Box(face int) geom.AABB {
	lo, hi := m.extent(face)
	return geom.AABB{Min: rounded(lo), Max: rounded(hi)}
}

// A side of a face's box matters if it is at least this share of the longest.
// A thinner one is often only noise in a flat face, and losing it does no harm.
const significantSide = 0.25

// Collapses reports whether rounding to float32 leaves nothing of a significant
// side of a face's box. That happens to small faces far from the origin.
func (m *Mesh) Collapses(face int) bool {
	lo, hi := m.extent(face)
	longest := max(hi[0]-lo[0], hi[1]-lo[1], hi[2]-lo[2])
	for axis := range 3 {
		side := hi[axis] - lo[axis]
		if side > 0 && side >= significantSide*longest && float32(lo[axis]) == float32(hi[axis]) {
			return true
		}
	}
	return false
}

func (m *Mesh) verticesOf(face int) []int32 {
	start := int32(0)
	if face > 0 {
		start = m.ends[face-1]
	}
	return m.corners[start:m.ends[face]]
}

// extent returns the least and the greatest coordinates of a face, as written.
func (m *Mesh) extent(face int) (lo, hi [3]float64) {
	inf := math.Inf(1)
	lo = [3]float64{inf, inf, inf}
	hi = [3]float64{-inf, -inf, -inf}
	for _, vertex := range m.verticesOf(face) {
		for axis, x := range m.vertices[vertex] {
			lo[axis] = min(lo[axis], x)
			hi[axis] = max(hi[axis], x)
		}
	}
	return lo, hi
}

func rounded(v [3]float64) geom.Vec3 { return geom.V(float32(v[0]), float32(v[1]), float32(v[2])) }

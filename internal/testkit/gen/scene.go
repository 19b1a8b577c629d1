package gen

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

// Scene is a set of proxies, and what it takes to aim queries at them.
type Scene struct {
	Proxies []hashgrid.Proxy // with distinct IDs; a few are invalid or empty
	Unit    float32          // the size of a typical box
	// Levels is optional. It lets queries run along the cells of real grids.
	Levels []hashgrid.LevelStats
}

// Scene returns n proxies. Up to 24 are all strays around the origin. More are
// a few groups, of different sizes and layouts and near or very far from each
// other, with some strays among them.
func (r Rand) Scene(n int) *Scene {
	s := &Scene{Unit: Pick[float32](r, 1, 1, 1, 1, 0.25, 0.1, 3, 7.3, 1000, 1e-20, 0x1p-138, 1e25)}
	strays := n
	if n > 24 {
		strays = Pick(r, 0, 0, 1, 4, 16)
	}
	boxes := make([]geom.AABB, 0, n)
	home := r.WholeVec(1).Scale(s.Unit * Pick[float32](r, 0, 0, 0, 100, 1e5, 1<<24))
	for groups := 1 + r.Below(4); groups > 0; groups-- {
		count := n - strays - len(boxes)
		if groups > 1 {
			count /= Pick(r, 2, 3, 20)
		}
		center := home.Add(r.WholeVec(1).Scale(s.Unit * Pick[float32](r, 0, 0, 0, 10, 1000, 1e6, 1e9)))
		boxes = r.appendGroup(boxes, count, center, s.Unit*Pick[float32](r, 1, 1, 1, 1.0/64, 12, 200))
	}
	for range strays {
		boxes = append(boxes, r.Box(s.Unit))
	}
	if r.OneIn(2) {
		for i := range boxes {
			j := i - r.Below(i+1)
			boxes[i], boxes[j] = boxes[j], boxes[i]
		}
	}
	s.Proxies = r.proxies(boxes, s.Unit)
	return s
}

// Lone returns a scene of one box, which is seldom invalid, and that box.
func (r Rand) Lone() (*Scene, geom.AABB) {
	s := r.Scene(1)
	return s, s.Proxies[0].Bounds
}

// Beside returns n proxies that lie on and around those of s.
func (r Rand) Beside(s *Scene, n int) *Scene {
	boxes := make([]geom.AABB, n)
	for i := range boxes {
		if boxes[i] = r.target(s); !r.OneIn(200) {
			size := min(s.Unit, sizeOf(boxes[i])) * Pick[float32](r, 0, 0.25, 1, 1, 3)
			boxes[i] = r.boxAt(r.Corner(boxes[i]), size)
		}
	}
	return &Scene{Proxies: r.proxies(boxes, s.Unit), Unit: s.Unit}
}

// CellSize returns a valid cell size for s, which is never 0 but may be absurd.
func (r Rand) CellSize(s *Scene) float32 {
	if r.OneIn(6) {
		return Pick[float32](r, math.SmallestNonzeroFloat32, 0x1p-126, 1e-30, 1e-3, 1, 1e9, 1e30, math.MaxFloat32)
	}
	return s.Unit * Pick[float32](r, 1, 1, 2, 4, 4, 8, 0.5, 0.3, 3, 5.7, 1.0/64, 100)
}

func (r Rand) proxies(boxes []geom.AABB, unit float32) []hashgrid.Proxy {
	proxies := make([]hashgrid.Proxy, len(boxes))
	layered, ignoring := r.OneIn(2), r.OneIn(3)
	for i, b := range boxes {
		p := hashgrid.Proxy{ID: uint64(i+1) * (1<<32 + 1), Bounds: b, Layers: layers.Of(0)}
		if layered {
			p.Layers = r.Layers()
		}
		if ignoring && r.OneIn(3) {
			p.Ignores = r.Layers()
		}
		proxies[i] = p
	}
	if len(proxies) > 0 && r.OneIn(3) {
		for range 1 + r.Below(1+len(proxies)/8) {
			switch p := &proxies[r.Below(len(proxies))]; r.Below(3) {
			case 0:
				*p = hashgrid.Proxy{}
			case 1:
				p.Bounds = r.InvalidBox(unit)
			default:
				p.Layers = layers.Mask{}
			}
		}
	}
	return proxies
}

// appendGroup appends count boxes of one size, shape and layout, spread widely
// enough that each overlaps only so many others.
func (r Rand) appendGroup(boxes []geom.AABB, count int, center geom.Vec3, size float32) []geom.AABB {
	size = max(size, longest(center)*0x1p-23)
	flat := r.OneIn(3)
	up := r.Below(3)
	side := 1
	for side*side < count && (flat || side*side*side < count) {
		side++
	}
	pitch := size * Pick[float32](r, 1, 1, 2, 4, 0.5, 30)
	place, shape := r.layout(side), r.shape(size)
	tall := flat && r.OneIn(4)
	for i := range count {
		at := place(i)
		if flat {
			at.Z = 0
		}
		at.Z, *Axis(&at, up) = *Axis(&at, up), at.Z
		b := shape(center.Add(at.Scale(pitch)))
		if tall {
			*Axis(&b.Min, up), *Axis(&b.Max, up) = -Inf, Inf
		} else if flat {
			*Axis(&b.Max, up) = *Axis(&b.Min, up)
		}
		boxes = append(boxes, b)
	}
	return boxes
}

// layout returns where each box of a group goes, in a cube of the given side.
func (r Rand) layout(side int) func(i int) geom.Vec3 {
	gas := func(int) geom.Vec3 { return Vec(r.Signed).Scale(float32(side) / 2) }
	lattice := func(i int) geom.Vec3 {
		return geom.V(float32(i%side-side/2), float32(i/side%side-side/2), float32(i/side/side-side/2))
	}
	snapped := func(int) geom.Vec3 { return Vec(func() float32 { return r.Nudge(r.Whole(side / 2)) }) }
	cored := func(i int) geom.Vec3 { return gas(i).Scale(8 * r.Fraction()) }
	heaped := func(i int) geom.Vec3 {
		if i < 150 {
			return geom.Vec3{}
		}
		return gas(i)
	}
	return Pick(r, gas, gas, lattice, snapped, cored, heaped)
}

// shape returns the box that a group puts at each of its places.
func (r Rand) shape(size float32) func(at geom.Vec3) geom.AABB {
	cube := func(at geom.Vec3) geom.AABB { return geom.AABB{Min: at, Max: at.Add(geom.V(1, 1, 1).Scale(size))} }
	varied := func(at geom.Vec3) geom.AABB { return r.boxAt(at, size) }
	rod := func(at geom.Vec3) geom.AABB {
		b := r.boxAt(at, size/8)
		*r.Component(&b.Max) += float32(size * 12)
		return b
	}
	return Pick(r, cube, varied, varied, rod, geom.Point)
}

// boxAt returns a box with one corner at p, and sides of up to size.
func (r Rand) boxAt(p geom.Vec3, size float32) geom.AABB {
	return geom.Point(p).Union(geom.Point(p.Add(Vec(r.Signed).Scale(size))))
}

func longest(v geom.Vec3) float32 { return max(v.X, -v.X, v.Y, -v.Y, v.Z, -v.Z) }

func sizeOf(b geom.AABB) float32 { return finite(longest(b.Max.Sub(b.Min))) }

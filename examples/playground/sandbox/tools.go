package sandbox

import (
	"fmt"
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// tools are the queries that the pointer can ask.
var tools = map[string]tool{
	"box":      {aim: boxQuery},
	"sphere":   {aim: sphereQuery},
	"cone":     {aim: coneQuery, anchored: true},
	"frustum":  {aim: frustumQuery, anchored: true},
	"capsule":  {aim: capsuleQuery, anchored: true},
	"oriented": {aim: orientedQuery, anchored: true},
	"ray":      {aim: rayQuery, anchored: true},
	"sweep":    {aim: sweepQuery, anchored: true},
	"nearest":  {aim: nearestQuery},
}

type tool struct {
	aim      func(aim) query
	anchored bool // it reaches from the anchor to the pointer
}

// aim is where a tool is held.
type aim struct {
	anchor, pointer geom.Vec3
	size            float32 // the size control, as a length in the world
	setting         float32 // the same as it reads, for an angle or a count
	receiver        string  // the name of the variable that is queried
}

// query is one question, in the forms that the page needs.
type query struct {
	code string // as a user would write it
	ask  func(e engine, dst []match) []match
	// test is the library's exported predicate, which defines the answer.
	test func(box geom.AABB) (measure float32, ok bool)
	most int // the most results, or 0 for all
	draw func(p *picture, bodies []body, found []match)
}

var anyDistance = float32(math.Inf(1))

func (a aim) reach() geom.Vec3 { return a.pointer.Sub(a.anchor) }

// forward is the unit vector from the anchor to the pointer, or any if they meet.
func (a aim) forward() geom.Vec3 {
	if a.reach() == (geom.Vec3{}) {
		return geom.V(1, 0, 0)
	}
	return a.reach().Normalize()
}

// volumeQuery asks what overlaps v, which the code in setup calls area.
func volumeQuery(a aim, v geom.Volume, setup string, outline []geom.Vec3) query {
	return query{
		code: fmt.Sprintf("%s\nfound = %s.AppendOverlapping(found[:0], area, layers.All())", setup, a.receiver),
		ask:  func(e engine, dst []match) []match { return e.overlapping(dst, v) },
		test: func(box geom.AABB) (float32, bool) { return 0, v.Overlaps(box) },
		draw: func(p *picture, _ []body, _ []match) { p.area(outline) },
	}
}

func boxQuery(a aim) query {
	v := flatBox(a.pointer, 3*a.size, 2*a.size)
	return volumeQuery(a, v, "area := "+goRect(v), cornersOf(v))
}

func sphereQuery(a aim) query {
	v := geom.Sphere{Center: a.pointer, Radius: a.size}
	setup := fmt.Sprintf("area := geom.Sphere{Center: %s, Radius: %s}", goVec(v.Center), goNumber(v.Radius))
	return volumeQuery(a, v, setup, arc(v.Center, geom.V(v.Radius, 0, 0), 360))
}

func coneQuery(a aim) query {
	v := geom.Cone{Apex: a.anchor, Facing: a.forward(), Range: a.reach().Length(), FOVDegrees: a.setting, Up: geom.V(0, 0, 1)}
	setup := fmt.Sprintf("area := geom.Cone{Apex: %s, Facing: %s, Range: %s, FOVDegrees: %s, Up: geom.V(0, 0, 1)}",
		goVec(v.Apex), goVec(v.Facing), goNumber(v.Range), goNumber(v.FOVDegrees))
	return volumeQuery(a, v, setup, append(arc(v.Apex, a.reach(), v.FOVDegrees), v.Apex))
}

// frustumQuery is the view of a camera at the anchor, whose far plane is at the pointer.
func frustumQuery(a aim) query {
	const nearShare = 0.2 // of the way to the far plane
	far, side := a.forward().Scale(max(a.reach().Length(), a.size/10)), leftOf(a.forward()).Scale(2*a.size)
	left, right := far.Add(side), far.Sub(side)
	corners := []geom.Vec3{a.anchor.Add(right.Scale(nearShare)), a.anchor.Add(right), a.anchor.Add(left), a.anchor.Add(left.Scale(nearShare))}
	var planes []geom.Plane
	for i, corner := range corners {
		inward := leftOf(corners[(i+1)%len(corners)].Sub(corner)).Normalize()
		planes = append(planes, geom.Plane{Normal: inward, D: -inward.Dot(corner)})
	}
	setup := "area, err := geom.NewFrustum(right, far, left, near)"
	v, err := geom.NewFrustum(planes...)
	if err != nil { // the corners are too close together for float32, and v is empty
		setup += " // " + err.Error()
	}
	return volumeQuery(a, v, setup, corners)
}

func capsuleQuery(a aim) query {
	v := geom.Capsule{A: a.anchor, B: a.pointer, Radius: a.size / 2}
	setup := fmt.Sprintf("area := geom.Capsule{A: %s, B: %s, Radius: %s}", goVec(v.A), goVec(v.B), goNumber(v.Radius))
	tip := a.forward().Scale(v.Radius)
	return volumeQuery(a, v, setup, slices.Concat(arc(v.B, tip, 180), arc(v.A, tip.Scale(-1), 180)))
}

func orientedQuery(a aim) query {
	v := geom.OrientedBox{
		Center: a.anchor.Add(a.reach().Scale(0.5)),
		Half:   geom.V(a.reach().Length()/2, a.size/2, 0),
		Axes:   [3]geom.Vec3{a.forward(), leftOf(a.forward()), geom.V(0, 0, 1)},
	}
	setup := fmt.Sprintf("area := geom.OrientedBox{Center: %s, Half: %s, Axes: axes}", goVec(v.Center), goVec(v.Half))
	side := v.Axes[1].Scale(v.Half.Y)
	return volumeQuery(a, v, setup, []geom.Vec3{a.anchor.Sub(side), a.pointer.Sub(side), a.pointer.Add(side), a.anchor.Add(side)})
}

func rayQuery(a aim) query {
	r := ray.Ray{Origin: a.anchor, Dir: a.reach()}
	return query{
		code: fmt.Sprintf("shot := ray.Ray{Origin: %s, Dir: %s}\nhits = %s.AppendRaycast(hits[:0], shot, 1, layers.All())",
			goVec(r.Origin), goVec(r.Dir), a.receiver),
		ask: func(e engine, dst []match) []match { return e.raycast(dst, r) },
		test: func(box geom.AABB) (float32, bool) {
			t, _, ok := r.Intersect(box, 1)
			return t, ok
		},
		draw: func(p *picture, _ []body, found []match) {
			p.line(queryPaint, a.anchor, a.pointer)
			if t, ok := firstAhead(found); ok {
				p.marker(r.At(t))
			}
		},
	}
}

func sweepQuery(a aim) query {
	s := shapecast.Sweep{Box: flatBox(a.anchor, a.size/2, a.size/2), Motion: a.reach()}
	return query{
		code: fmt.Sprintf("sweep := shapecast.Sweep{Box: %s, Motion: %s}\nhits = %s.AppendShapecast(hits[:0], sweep, layers.All())",
			goRect(s.Box), goVec(s.Motion), a.receiver),
		ask: func(e engine, dst []match) []match { return e.sweep(dst, s) },
		test: func(box geom.AABB) (float32, bool) {
			t, _, ok := s.Intersect(box)
			return t, ok
		},
		draw: func(p *picture, _ []body, found []match) {
			p.outline(queryPaint, cornersOf(s.Box))
			p.outline(queryPaint, cornersOf(s.Box.Translate(s.Motion)))
			for _, corner := range cornersOf(s.Box) {
				p.line(queryPaint, corner, corner.Add(s.Motion))
			}
			if t, ok := firstAhead(found); ok {
				p.area(cornersOf(s.Box.Translate(s.Motion.Scale(t))))
			}
		},
	}
}

// firstAhead returns the T of the first box that a cast does not start in.
func firstAhead(hits []match) (t float32, ok bool) {
	for _, hit := range hits {
		if hit.measure > 0 {
			return hit.measure, true
		}
	}
	return 0, false
}

func nearestQuery(a aim) query {
	const settingPerNeighbor = 5
	k := max(1, int(a.setting/settingPerNeighbor))
	return query{
		code: fmt.Sprintf("here, anywhere := %s, float32(math.Inf(1))\nnear = %s.AppendNearest(near[:0], here, %d, anywhere, layers.All())",
			goVec(a.pointer), a.receiver, k),
		ask:  func(e engine, dst []match) []match { return e.nearest(dst, a.pointer, k) },
		test: func(box geom.AABB) (float32, bool) { return box.Distance(a.pointer), a.pointer.Finite() },
		most: k,
		draw: func(p *picture, bodies []body, found []match) {
			for _, m := range found {
				p.line(queryPaint, a.pointer, bodies[m.index].box.Closest(a.pointer))
			}
			p.marker(a.pointer)
		},
	}
}

func cornersOf(b geom.AABB) []geom.Vec3 {
	return []geom.Vec3{b.Min, geom.V(b.Max.X, b.Min.Y, 0), b.Max, geom.V(b.Min.X, b.Max.Y, 0)}
}

// arc returns points on a circle, counterclockwise, with center + middle in the middle.
func arc(center, middle geom.Vec3, degrees float32) []geom.Vec3 {
	const segments = 48
	points := make([]geom.Vec3, segments+1)
	for i := range points {
		turn := heading((float64(i)/segments - 0.5) * float64(degrees) * math.Pi / 180)
		points[i] = center.Add(middle.Scale(turn.X)).Add(leftOf(middle).Scale(turn.Y))
	}
	return points
}

package sandbox

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/obj"
)

// The largest level that a page can tick and draw without stalling. Boxes at one
// spot pair as the square of their number, so the pairs need a limit of their own.
const (
	MaxFileBytes = 100 << 20
	maxFaces     = 300_000
	maxPairs     = 20_000_000
)

const tryTheCommand = "The command, cmd/spatial, takes larger levels."

// level is the user's OBJ file. Each face is a body, pressed flat along the
// level's thinnest axis.
type level struct {
	stage
	mesh    *obj.Mesh
	flatten func(geom.Vec3) geom.Vec3
	corners []geom.Vec3
}

// Load reads an OBJ file of size bytes, which becomes the scene "level" when
// that is next started. After an error, nothing has changed.
func (s *Sandbox) Load(name string, size int64, file io.Reader) error {
	if size > MaxFileBytes {
		return fmt.Errorf("%s: the file is longer than the playground's limit of %d MiB. %s", name, MaxFileBytes>>20, tryTheCommand)
	}
	mesh, err := obj.ReadMesh(name, file)
	if err != nil {
		return err
	}
	if mesh.Len() > maxFaces {
		return fmt.Errorf("%s: %s faces are more than the playground's limit of %s. %s", name, grouped(mesh.Len()), grouped(maxFaces), tryTheCommand)
	}

	l := &level{stage: stage{bounds: mesh.Box(0), engine: new(gridEngine), still: true}, mesh: mesh}
	for face := range mesh.Len() {
		l.bodies = append(l.bodies, body{box: mesh.Box(face)})
		l.bounds = l.bounds.Union(mesh.Box(face))
	}
	solidPairs, solidErr := countPairs(l.bodies)

	var along string
	along, l.flatten = viewOf(l.bounds)
	l.bounds = l.flatBox(l.bounds)
	for i := range l.bodies {
		l.bodies[i].box = l.flatBox(l.bodies[i].box)
	}
	_, err = countPairs(l.bodies)
	if err = cmp.Or(solidErr, err); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	l.about = fmt.Sprintf("%s has %s faces, whose boxes make %s pairs. Here they are pressed flat along %s, which can make more.",
		name, grouped(mesh.Len()), grouped(solidPairs), along)
	l.hint = "A query finds the box around each face."
	s.level = l
	return nil
}

// countPairs does not store the pairs, so it is safe however many there are.
func countPairs(bodies []body) (count int, err error) {
	var e gridEngine
	e.prepare(bodies)
	if err := e.grid.Rebuild(e.proxies); err != nil {
		return 0, err
	}
	for range e.grid.Pairs() {
		count++
		if count > maxPairs {
			return 0, fmt.Errorf("the faces make more than the playground's limit of %s pairs. %s", grouped(maxPairs), tryTheCommand)
		}
	}
	return count, nil
}

// viewOf returns the thinnest axis of bounds, and the projection along it. Y is
// up, except in a view from above, which is laid out as a map is.
func viewOf(bounds geom.AABB) (along string, flatten func(geom.Vec3) geom.Vec3) {
	switch size := bounds.Max.Sub(bounds.Min); {
	case size.X < size.Y && size.X < size.Z:
		return "X", func(v geom.Vec3) geom.Vec3 { return geom.V(v.Z, v.Y, 0) }
	case size.Y < size.Z:
		return "Y", func(v geom.Vec3) geom.Vec3 { return geom.V(v.X, -v.Z, 0) }
	}
	return "Z", func(v geom.Vec3) geom.Vec3 { return geom.V(v.X, v.Y, 0) }
}

func (l *level) flatBox(b geom.AABB) geom.AABB {
	return geom.Point(l.flatten(b.Min)).Union(geom.Point(l.flatten(b.Max)))
}

func (l *level) move(geom.Vec3) {}

// drawBody outlines a face, or draws its box if it is too small to have a shape.
func (l *level) drawBody(p *picture, color paint, face int) {
	if box := l.bodies[face].box; p.isSpeck(box) {
		p.box(color, box)
		return
	}
	l.corners = l.mesh.AppendFace(l.corners[:0], face)
	for i, corner := range l.corners {
		l.corners[i] = l.flatten(corner)
	}
	p.outline(color, l.corners)
}

// drawPair marks a pair with a dot, since the overlaps of a mesh cover all of it.
func (l *level) drawPair(p *picture, a, b int) { p.dot(pairPaint, l.shared(a, b).Center()) }

package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
)

const (
	fieldOfView = 45 // degrees, from top to bottom
	aspect      = 1.5
	near, far   = 2, 500
)

type camera struct{ viewProjection, inverse mgl32.Mat4 }

func lookAt(eye, target mgl32.Vec3) camera {
	projection := mgl32.Perspective(mgl32.DegToRad(fieldOfView), aspect, near, far)
	m := projection.Mul4(mgl32.LookAtV(eye, target, mgl32.Vec3{0, 1, 0}))
	return camera{m, m.Inv()}
}

// flight returns the camera at some progress, from 0 to 1, of a lap above the roofs.
func (c *city) flight(progress float64) camera {
	sin, cos := math.Sincos(2*math.Pi*progress + 0.5)
	out, ahead := mgl32.Vec3{float32(cos), 0, float32(sin)}, mgl32.Vec3{float32(-sin), 0, float32(cos)}
	below := out.Mul(c.reach / 2)
	return lookAt(below.Add(mgl32.Vec3{0, 70, 0}), below.Add(ahead.Mul(125)))
}

// frustum passes the matrix as it is. mathgl follows OpenGL, whose depth runs
// from -1 to 1.
func (c camera) frustum() geom.Frustum {
	return geom.FrustumFromMatrix(c.viewProjection, geom.DepthNegOneToOne)
}

// rayThrough returns the ray under a cursor, whose x and y run from -1 to 1 across
// the screen. It is at the near plane when t is 0, and at the far one when t is 1.
func (c camera) rayThrough(x, y float32) ray.Ray {
	from := mgl32.TransformCoordinate(mgl32.Vec3{x, y, -1}, c.inverse)
	to := mgl32.TransformCoordinate(mgl32.Vec3{x, y, 1}, c.inverse)
	return ray.Ray{Origin: geom.FromArray(from), Dir: geom.FromArray(to.Sub(from))}
}

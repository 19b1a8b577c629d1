package geom

import "github.com/spatial/spatial/internal/exact"

// Vec3 is a point or a direction.
type Vec3 struct{ X, Y, Z float32 }

// V returns the vector (x, y, z).
func V(x, y, z float32) Vec3 { return Vec3{x, y, z} }

// FromArray converts a vector as mathgl stores it.
func FromArray(a [3]float32) Vec3 { return Vec3{a[0], a[1], a[2]} }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k. The conversions keep a following Add from being
// fused with it, so the sum has the same bits on every CPU.
func (v Vec3) Scale(k float32) Vec3 {
	return Vec3{float32(v.X * k), float32(v.Y * k), float32(v.Z * k)}
}

// Dot returns the dot product of v and w, with the same bits on every CPU.
func (v Vec3) Dot(w Vec3) float32 {
	return float32(v.X*w.X) + float32(v.Y*w.Y) + float32(v.Z*w.Z)
}

// Cross returns the cross product of v and w, with the same bits on every CPU. The
// cross product of X and Y is Z.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float32(v.Y*w.Z) - float32(v.Z*w.Y),
		float32(v.Z*w.X) - float32(v.X*w.Z),
		float32(v.X*w.Y) - float32(v.Y*w.X),
	}
}

// Length returns the length of v, with the same bits on every CPU. It works in
// float64, so the squares neither overflow nor underflow.
func (v Vec3) Length() float32 { return float32(v.length()) }

// Normalize returns the vector of length 1 that points along a finite v. The
// zero vector stays zero.
func (v Vec3) Normalize() Vec3 {
	length := v.length()
	if length == 0 {
		return Vec3{}
	}
	return Vec3{float32(float64(v.X) / length), float32(float64(v.Y) / length), float32(float64(v.Z) / length)}
}

func (v Vec3) length() float64 { return exact.Length(float64(v.X), float64(v.Y), float64(v.Z)) }

// Finite reports whether no component of v is NaN or infinite.
func (v Vec3) Finite() bool {
	// A number less itself is 0 if it is finite, and otherwise NaN.
	return (v.X-v.X)+(v.Y-v.Y)+(v.Z-v.Z) == 0
}

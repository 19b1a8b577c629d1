package main

import (
	"math"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
)

// woodedTerrain returns hills that are size meters square, with pines on them. Y is up.
func woodedTerrain(size int) (triangles []triangle) {
	for i := range size * size {
		x, z := float32(i%size), float32(i/size)
		a, b, c, d := ground(x, z), ground(x, z+1), ground(x+1, z+1), ground(x+1, z)
		triangles = append(triangles, triangle{a, b, c}, triangle{a, c, d})
	}
	const areaPerPine = 100
	d := dice.New(1)
	for range size * size / areaPerPine {
		foot := ground(d.Between(0, float32(size)), d.Between(0, float32(size)))
		triangles = appendPine(triangles, foot, d.Between(3, 9))
	}
	return triangles
}

func ground(x, z float32) geom.Vec3 {
	wave := func(at, length float32) float32 { return float32(math.Sin(float64(at / length))) }
	height := float32(6*wave(x, 23)*wave(z, 31)) + wave(x+z, 7)
	return geom.V(x, height, z)
}

// appendPine appends three cones, one above the other.
func appendPine(dst []triangle, foot geom.Vec3, height float32) []triangle {
	const tiers, sides = 3, 8
	up := geom.V(0, height/(tiers+1), 0)
	for tier := range tiers {
		base, radius := foot.Add(up.Scale(float32(tier))), height/float32(4+2*tier)
		rim := func(side int) geom.Vec3 {
			sin, cos := math.Sincos(2 * math.Pi * float64(side%sides) / sides)
			return base.Add(geom.V(float32(sin), 0, float32(cos)).Scale(radius))
		}
		for side := range sides {
			dst = append(dst, triangle{rim(side), rim(side + 1), base.Add(up.Scale(2))})
		}
	}
	return dst
}

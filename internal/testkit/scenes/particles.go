package scenes

import (
	"fmt"
	"math"

	"github.com/spatial/spatial/geom"
)

// particleStep divides every coordinate of a particle, so that the squared distance
// between two that are near is an exact multiple of 2^-20 in float32.
const particleStep = 1.0 / 1024

// ParticleRadius is the distance within which particles are neighbors. Its square
// lies between two multiples of 2^-20, so every library finds the same neighbors,
// however it rounds, and whether or not it includes the radius itself.
const ParticleRadius = 1 + 1.0/(1<<22)

// Particles returns n points in random order, spread evenly through a cube, or a
// square if dimensions is 2. Away from its sides, a point has that many neighbors
// on average. Each is a box of no size, and the scene has no queries.
func Particles(n, neighbors, dimensions int) Recipe {
	name := fmt.Sprintf("points-%dd-%s-%d", dimensions, Abbreviate(n), neighbors)
	ball := 4 * math.Pi / 3
	if dimensions == 2 {
		ball = math.Pi
	}
	return Recipe{Name: name, Size: n, stream: 14, layout: func(d dice, n int) layout {
		side := math.Pow(float64(n)*ball/float64(neighbors), 1/float64(dimensions))
		points := make([]geom.AABB, n)
		for i := range points {
			var at vec
			for axis := range dimensions {
				at[axis] = math.Floor(d.between(0, side)/particleStep) * particleStep
			}
			points[i] = geom.Point(at.rounded())
		}
		return layout{faces: points}
	}}
}

// Abbreviate writes a size as the names of scenes do: 100, 10k or 1M.
func Abbreviate(n int) string {
	switch {
	case n%1_000_000 == 0:
		return fmt.Sprint(n/1_000_000, "M")
	case n%1_000 == 0:
		return fmt.Sprint(n/1_000, "k")
	}
	return fmt.Sprint(n)
}

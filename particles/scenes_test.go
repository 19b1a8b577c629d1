package particles_test

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// scene is points for a radius of 1.
type scene struct {
	name   string
	points []geom.Vec3
	period geom.Vec3
}

// cubeSide returns the side of a cube in which n points have about so many neighbors each.
func cubeSide(n int, neighbors float64) float32 {
	return float32(math.Cbrt(float64(n) * 4 / 3 * math.Pi / neighbors))
}

// squareSide is cubeSide for a plane.
func squareSide(n int, neighbors float64) float32 {
	return float32(math.Sqrt(float64(n) * math.Pi / neighbors))
}

// scatter returns n points spread evenly through a box with a corner at the origin.
func scatter(r gen.Rand, n int, size geom.Vec3) []geom.Vec3 {
	points := make([]geom.Vec3, n)
	for i := range points {
		points[i] = geom.V(size.X*r.Fraction(), size.Y*r.Fraction(), size.Z*r.Fraction())
	}
	return points
}

func cube(side float32) geom.Vec3 { return geom.V(side, side, side) }

func moved(points []geom.Vec3, move func(i int, p geom.Vec3) geom.Vec3) []geom.Vec3 {
	for i, p := range points {
		points[i] = move(i, p)
	}
	return points
}

// scenes returns an even gas of n points, and then shapes that trouble a cell list.
func scenes(n int) []scene {
	r := gen.Seeded(uint64(n))
	side, flat := cubeSide(n, 30), squareSide(n, 20)
	gas := func() []geom.Vec3 { return scatter(r, n, cube(side)) }
	lattice := func(spacing float32) []geom.Vec3 {
		across := int(math.Ceil(math.Cbrt(float64(n))))
		return moved(gas(), func(i int, _ geom.Vec3) geom.Vec3 {
			return geom.V(float32(i%across), float32(i/across%across), float32(i/across/across)).Scale(spacing)
		})
	}
	centers := scatter(r, 1+n/1000, cube(1e6))
	return []scene{
		{name: "gas", points: gas()},
		{name: "plane", points: scatter(r, n, geom.V(flat, flat, 0))},
		{name: "torus", points: gas(), period: cube(side)},
		{name: "flat torus", points: scatter(r, n, geom.V(flat, 0, flat)), period: geom.V(flat, 0, flat)},
		{name: "unwrapped", points: scatter(r, n, cube(10*side)), period: cube(side)},
		{name: "narrow period", points: scatter(r, n, geom.V(2, flat/1.5, flat/1.5)), period: geom.V(2, 0, flat/1.5)},
		{name: "across a wide seam", period: cube(1e4), points: moved(gas(), func(_ int, p geom.Vec3) geom.Vec3 {
			return p.Sub(cube(side / 2))
		})},
		{name: "splash", points: moved(gas(), func(i int, p geom.Vec3) geom.Vec3 {
			if i%5 == 0 {
				return p.Scale(1 + 100*r.Fraction())
			}
			return p
		})},
		{name: "clusters", points: moved(scatter(r, n, cube(cubeSide(n/len(centers), 30))), func(i int, p geom.Vec3) geom.Vec3 {
			return p.Add(centers[i%len(centers)])
		})},
		{name: "clusters past the horizon", points: moved(scatter(r, n, geom.V(flat/4, flat/4, 0)), func(i int, p geom.Vec3) geom.Vec3 {
			return geom.V(p.X, p.Y, 1e12*float32(i%16))
		})},
		{name: "runaway", points: append(gas()[1:], cube(1e30))},
		{name: "slanted sheet", points: moved(scatter(r, n, geom.V(flat/1.3, flat/1.3, 0.1)), func(_ int, p geom.Vec3) geom.Vec3 {
			return geom.V(p.X+p.Y+p.Z, p.X, p.Y)
		})},
		{name: "thread", points: moved(scatter(r, n, geom.V(float32(n)/20, 0, 0)), func(_ int, p geom.Vec3) geom.Vec3 {
			return cube(p.X)
		})},
		{name: "fine lattice", points: lattice(0.5)},
		{name: "lattice", points: lattice(1)},
		{name: "coarse lattice", points: lattice(1024)},
	}
}

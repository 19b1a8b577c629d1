package scenes

import (
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
)

// Surfaces returns scenes that are like real levels: the boxes around the triangles
// of surfaces in empty space, with sizes over several decades. Each comes with near
// and with far queries, as [OfFaces] describes.
func Surfaces() []Recipe {
	return slices.Concat(nearAndFar("building-100k", 100_000, 12, building), nearAndFar("terrain-100k", 100_000, 13, terrain))
}

// building is a hall 96 m wide, with three stories of rooms around an open court.
// Its walls are a few large triangles, and its props are many small ones.
func building(d dice, n int) []geom.AABB {
	const room, story, roomsAcross, stories = 8.0, 4.0, 12, 3
	var m mesh
	m.quad(vec{-20, -0.2, -20}, vec{136, 0, 0}, vec{0, 0, 136}, 2)
	m.tube(vec{48, 0, 48}, vec{0, 30, 0}, 0.3) // a mast
	var rooms []vec
	for i := range roomsAcross * roomsAcross * stories {
		x, z, y := i%roomsAcross, i/roomsAcross%roomsAcross, i/(roomsAcross*roomsAcross)
		if min(x, z) >= 3 && max(x, z) < roomsAcross-3 {
			continue // the court
		}
		corner := vec{float64(x) * room, float64(y) * story, float64(z) * room}
		rooms = append(rooms, corner)
		m.quad(corner, vec{room, 0, 0}, vec{0, 0, room}, 1+d.IntN(3))
		m.tube(corner, vec{0, story, 0}, 0.25)
		for _, wall := range []vec{{room, 0, 0}, {0, 0, room}} {
			if d.IntN(2) == 0 {
				m.quad(corner, wall.scale(0.8), vec{0, story, 0}, 1+d.IntN(2)) // the rest is a doorway
			}
		}
	}
	for len(m) < n {
		// Multiplying two draws furnishes some rooms richly, and leaves others bare.
		corner := rooms[int(d.Float64()*d.Float64()*float64(len(rooms)))]
		at := corner.add(vec{d.between(0, room), 0, d.between(0, room)})
		if d.IntN(8) == 0 {
			m.tube(at.add(vec{0, 3, 0}), d.ground(3), 0.02) // a cable
			continue
		}
		radii := d.cube(0.5, 1).scale(d.pareto(0.08, 0.9, 1.5))
		m.ellipsoid(at.add(vec{0, radii[1], 0}), radii, 4+d.IntN(10))
	}
	return m[:n]
}

// terrain is a square kilometer of hills, with groves of trees and rocks.
func terrain(d dice, n int) []geom.AABB {
	const side = 1000.0
	phase := d.cube(0, 2*math.Pi)
	onGround := func(x, z float64) vec {
		hills := 45 * math.Sin(x/130+phase[0]) * math.Cos(z/170+phase[1])
		return vec{x, hills + 6*math.Sin(x/23+z/31+phase[2]), z}
	}
	var m mesh
	steps := 1 + int(math.Sqrt(float64(n)/8)) // a quarter of the triangles
	m.patch(steps, steps, func(u, v float64) vec { return onGround(side*u, side*v) })
	for len(m) < n {
		grove := d.cube(0.05*side, 0.95*side)
		for range 1 + d.IntN(30) {
			foot := onGround(grove[0]+15*d.NormFloat64(), grove[2]+15*d.NormFloat64())
			if d.IntN(3) == 0 {
				m.ellipsoid(foot, d.cube(0.5, 1).scale(d.pareto(0.2, 1, 8)), 5)
				continue
			}
			height := d.between(4, 18)
			m.tube(foot, vec{0, height, 0}, height/40)
			for range 60 {
				leaves := foot.add(vec{0, height, 0}).add(d.heading(d.between(0.1, 0.35) * height))
				m.quad(leaves, d.heading(height/12), d.heading(height/12), 1)
			}
		}
	}
	return m[:n]
}

// mesh is the box around each of some triangles.
type mesh []geom.AABB

// patch adds a surface over the unit square of u and v, cut into columns and rows.
func (m *mesh) patch(columns, rows int, at func(u, v float64) vec) {
	corner := func(column, row int) geom.AABB {
		return geom.Point(at(float64(column)/float64(columns), float64(row)/float64(rows)).rounded())
	}
	for row := range rows {
		for column := range columns {
			diagonal := corner(column, row).Union(corner(column+1, row+1))
			*m = append(*m, diagonal.Union(corner(column+1, row)), diagonal.Union(corner(column, row+1)))
		}
	}
}

// quad adds the parallelogram with the sides a and b.
func (m *mesh) quad(corner, a, b vec, steps int) {
	m.patch(steps, steps, func(u, v float64) vec { return corner.add(a.scale(u)).add(b.scale(v)) })
}

// tube adds a six-sided cylinder that is either upright or level.
func (m *mesh) tube(from, along vec, radius float64) {
	a, b := vec{radius, 0, 0}, vec{0, 0, radius}
	if along[1] == 0 {
		a, b = vec{0, radius, 0}, vec{along[2], 0, -along[0]}.withLength(radius)
	}
	m.patch(6, 1, func(u, v float64) vec {
		sin, cos := math.Sincos(2 * math.Pi * u)
		return from.add(along.scale(v)).add(a.scale(cos)).add(b.scale(sin))
	})
}

func (m *mesh) ellipsoid(center, radii vec, steps int) {
	m.patch(steps, steps, func(u, v float64) vec {
		sin, cos := math.Sincos(2 * math.Pi * u)
		ring, height := math.Sincos(math.Pi * v)
		return center.add(vec{radii[0] * ring * cos, radii[1] * height, radii[2] * ring * sin})
	})
}

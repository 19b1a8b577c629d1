package scenes

import (
	"cmp"
	"math"
	"slices"
)

// Awkward returns layouts that are meant to hurt a grid. Each has 100,000 boxes
// unless [Recipe.WithSize] says otherwise, and a few pairs a box at any size.
func Awkward() []Recipe {
	recipes := []Recipe{
		{Name: "lattice", layout: lattice(splat(1.25))},
		{Name: "lattice-wide", layout: lattice(splat(1024))},
		{Name: "lattice-uneven", layout: lattice(vec{1, 4096, 64})},
		{Name: "shuffled", layout: shuffled},
		{Name: "sorted", layout: sorted},
		{Name: "line", layout: line(func(dice) vec { return vec{0, 0, 1} })},
		{Name: "line-diagonal", layout: line(func(dice) vec { return splat(1).withLength(1) })},
		{Name: "line-tilted", layout: line(func(d dice) vec { return d.heading(1) })},
		{Name: "sheet", layout: sheet},
		{Name: "sheet-tilted", layout: tiltedSheet},
		{Name: "shell", layout: shell},
		{Name: "clusters", layout: clusters},
		{Name: "clumps", layout: clumps(8)},
		{Name: "clumps-large", layout: clumps(50)},
		{Name: "gap", layout: gap},
		{Name: "densities", layout: densities},
		{Name: "two-sizes", layout: sizes(1, 100)},
		{Name: "five-sizes", layout: sizes(0.01, 0.1, 1, 10, 100)},
		{Name: "far-off", layout: farOff},
		{Name: "huge", layout: sizes(1e30)},
		{Name: "tiny", layout: sizes(1e-20)},
		{Name: "strays", layout: strays},
		{Name: "oversized", layout: oversized},
		{Name: "beams", layout: beams},
		{Name: "poles", layout: poles},
		{Name: "needles", layout: needles},
		{Name: "points", layout: points},
		{Name: "tall", layout: tall},
		{Name: "plates", layout: plates},
		{Name: "columns", layout: colonnade(1e6, func(d dice) vec { return d.cube(-1e7, 1e7) })},
		{Name: "columns-short", layout: colonnade(1000, func(d dice) vec { return d.ground(500).add(vec{0, d.between(1100, 3000), 0}) })},
		{Name: "pipes", layout: pipes},
		{Name: "knot", layout: knot},
		{Name: "forest", layout: forest},
	}
	for i := range recipes {
		recipes[i].Size, recipes[i].stream = 100_000, 100
	}
	return recipes
}

// lattice is equal cubes at rest, row by row, at spacings that can resonate with a hash.
func lattice(step vec) func(dice, int) layout {
	return func(_ dice, n int) layout {
		side := int(math.Ceil(math.Cbrt(float64(n))))
		return bodies(n, func(i int) body {
			x, y, z := i%side, i/side%side, i/side/side
			return body{center: vec{float64(x) * step[0], float64(y) * step[1], float64(z) * step[2]}, half: splat(0.5)}
		})
	}
}

// shuffled is a lattice in random order.
func shuffled(d dice, n int) layout {
	l := lattice(splat(1.25))(d, n)
	d.Shuffle(n, func(i, j int) { l.moving[i], l.moving[j] = l.moving[j], l.moving[i] })
	return l
}

// sorted is two sizes in order along X, so no run of the input is like the whole.
func sorted(d dice, n int) layout {
	l := sizes(1, 10)(d, n)
	slices.SortFunc(l.moving, func(a, b body) int { return cmp.Compare(a.center[0], b.center[0]) })
	return l
}

// line is crates strung along one direction.
func line(direction func(dice) vec) func(dice, int) layout {
	return func(d dice, n int) layout {
		along := direction(d).scale(float64(n))
		return bodies(n, func(int) body { return d.crate(along.scale(d.between(-0.5, 0.5))) })
	}
}

// sheet is a 2D game: rectangles with no depth at all.
func sheet(d dice, n int) layout {
	return bodies(n, func(int) body {
		b := d.crate(d.cube(-0.7, 0.7).scale(math.Sqrt(float64(n))))
		b.center[2], b.half[2], b.velocity[2] = 0, 0, 0
		return b
	})
}

// tiltedSheet is crates on a slope that the seed picks.
func tiltedSheet(d dice, n int) layout {
	slope := d.cube(0.3, 1)
	return bodies(n, func(int) body {
		at := d.ground(0.6 * math.Sqrt(float64(n)))
		at[1] = float64(slope[0]*at[0]) + float64(slope[2]*at[2])
		return d.crate(at)
	})
}

// shell is crates on a hollow sphere: a sheet at every angle.
func shell(d dice, n int) layout {
	return bodies(n, func(int) body { return d.crate(d.heading(0.4 * math.Sqrt(float64(n)))) })
}

// clusters is a hundred small gases scattered over 200 km.
func clusters(d dice, n int) layout {
	var centers [100]vec
	for i := range centers {
		centers[i] = d.cube(-1e5, 1e5)
	}
	return bodies(n, func(i int) body { return d.gas(n/len(centers) + 1).moved(centers[i%len(centers)]) })
}

// clumps is knots of a few crates each, as ragdolls are, a hundred times their size apart.
func clumps(each int) func(dice, int) layout {
	return func(d dice, n int) layout {
		var center vec
		reach := 100 * math.Cbrt(float64(n))
		return bodies(n, func(i int) body {
			if i%each == 0 {
				center = d.cube(-reach, reach)
			}
			return d.gas(each).moved(center)
		})
	}
}

// gap is two gases a million cells apart on every axis. Even indices are in the
// one at negative coordinates.
func gap(d dice, n int) layout {
	ends := [2]vec{splat(-2e6), splat(2e6)}
	return bodies(n, func(i int) body { return d.gas(n/2 + 1).moved(ends[i%2]) })
}

// densities is four nested gases of equal crates, each a thousand times thinner than the last.
func densities(d dice, n int) layout {
	return bodies(n, func(i int) body {
		b := d.gas(n/4 + 1)
		b.center = b.center.scale(math.Pow10(i % 4))
		return b
	})
}

// sizes is nested gases, one at each scale.
func sizes(scales ...float64) func(dice, int) layout {
	return func(d dice, n int) layout {
		l := bodies(n, func(i int) body { return d.gas(n/len(scales) + 1).scaled(scales[i%len(scales)]) })
		l.unit = scales[0]
		return l
	}
}

// farOff is a gas so far out that float32 has only two to eight steps to a crate.
func farOff(d dice, n int) layout {
	return bodies(n, func(int) body { return d.gas(n).moved(vec{8e6, -4e6, 2e6}) })
}

// strays is a gas from which one body in a thousand has flown off, as far as 1e30.
func strays(d dice, n int) layout {
	return bodies(n, func(i int) body {
		if i%1000 == 1 {
			return d.crate(d.heading(math.Pow10(4 + d.IntN(27))))
		}
		return d.gas(n)
	})
}

// oversized is a gas in which one box in 25 is 30 to 3,000 times the size of the rest.
func oversized(d dice, n int) layout {
	return bodies(n, func(i int) body {
		if i%25 == 1 {
			return d.gas(n).scaled(30 * math.Pow(100, d.Float64()))
		}
		return d.gas(n)
	})
}

// beams is a gas in which one box in 50 is a beam 20 km long.
func beams(d dice, n int) layout {
	return bodies(n, func(i int) body {
		b := d.gas(n)
		if i%50 == 1 {
			b.half[d.IntN(3)] = 1e4
		}
		return b
	})
}

// poles is a cloud of boxes from 1 to 30 thick, and a hundred times as long on any one axis.
func poles(d dice, n int) layout {
	spread := 50 * math.Cbrt(float64(n))
	l := bodies(n, func(int) body {
		half := splat(0.5 * math.Pow(30, d.Float64()))
		half[d.IntN(3)] *= 100
		return body{vec{d.NormFloat64(), d.NormFloat64(), d.NormFloat64()}.scale(spread), half, d.heading(0.05)}
	})
	l.unit = 5
	return l
}

// needles is a tight heap of thin boxes along any axis, amid a wide plain of huts.
func needles(d dice, n int) layout {
	l := bodies(n, func(i int) body {
		if i%2 == 0 {
			return body{d.ground(15 * math.Sqrt(float64(n))), d.cube(1, 6), d.heading(0.05)}
		}
		half := splat(0.06)
		half[d.IntN(3)] = 1.2
		return body{d.cube(-0.4, 0.4).scale(math.Cbrt(float64(n))), half, d.heading(0.005)}
	})
	l.unit = 0.12
	return l
}

// points is the stadium's centers, which differ in crowding and have no size.
func points(d dice, n int) layout {
	l := stadium(d, n)
	for i := range l.moving {
		l.moving[i].half = vec{}
	}
	l.unit = 0.02
	return l
}

// tall is a 2D game whose boxes reach to infinity up and down.
func tall(d dice, n int) layout {
	l := bodies(n, func(int) body {
		b := d.crate(d.ground(0.7 * math.Sqrt(float64(n))))
		b.half[1] = math.Inf(1)
		return b
	})
	l.flat = true
	return l
}

// plates is a stack of wide thin plates that never touch, in random order. A
// cubic cell either holds thousands of them or cuts each into thousands.
func plates(d dice, n int) layout {
	order := d.Perm(n)
	l := bodies(n, func(i int) body {
		return body{center: vec{0, 0.01 * float64(order[i]), 0}, half: vec{50, 0.002, 50}}
	})
	l.unit = 0.01
	return l
}

// colonnade is tall columns on a plain, and one small cube for each hundred of them. The
// cubes keep the columns from all overlapping on their long axis.
func colonnade(halfHeight float64, cubeAt func(dice) vec) func(dice, int) layout {
	return func(d dice, n int) layout {
		return bodies(n, func(i int) body {
			if i%101 == 100 {
				return body{center: cubeAt(d), half: splat(0.5)}
			}
			return body{center: d.ground(3.5 * math.Sqrt(float64(n))), half: vec{0.5, halfHeight, 0.5}}
		})
	}
}

// pipes is a plant of thin pipes of any length that cross on all three axes, and one small
// fitting for every four. With 200,000 boxes it is 100 wide, and a pipe is up to 50 long.
func pipes(d dice, n int) layout {
	side := 100 * math.Cbrt(float64(n)/200_000)
	l := bodies(n, func(i int) body {
		half := d.cube(0.02, 0.1)
		if i%5 != 0 {
			half = splat(0.015)
			half[d.IntN(3)] = d.between(0.015, min(25, side/4))
		}
		return body{center: d.cube(-side/2, side/2), half: half}
	})
	l.unit = 0.2
	return l
}

// knot is a thin gas around one tight knot of grains. The knot has just enough of them to
// cost more than all the rest if they share a cell, and so few that a sample sees a dozen.
func knot(d dice, n int) layout {
	every := int(math.Sqrt(float64(n)))/8 + 1
	return bodies(n, func(i int) body {
		if i%every == 1 {
			return d.gas(n/every + 1).scaled(1e-3)
		}
		return d.gas(n).spread(10)
	})
}

// forest is parallel rods whose lengths differ tenfold, at all heights. No size of cubic
// cell suits more than a few of them.
func forest(d dice, n int) layout {
	reach := 15 * math.Cbrt(float64(n))
	return bodies(n, func(int) body {
		half := vec{0.5, 250, 0.5}.scale(math.Pow(10, d.Float64()))
		return body{center: d.cube(-3*reach, 3*reach), half: half}
	})
}

// spread moves b so many times as far from the origin.
func (b body) spread(k float64) body { return body{b.center.scale(k), b.half, b.velocity} }

package scenes

import "math"

// Standard returns the twelve scenes that the speed targets are set on.
func Standard() []Recipe {
	return []Recipe{
		{"uniform-1k", 1_000, 0, uniform},
		{"uniform-10k", 10_000, 1, uniform},
		{"uniform-100k", 100_000, 2, uniform},
		{"uniform-1M", 1_000_000, 3, uniform},
		{"pile-100k", 100_000, 4, pile},
		{"crowd-100k", 100_000, 5, crowd},
		{"level-100k", 100_000, 6, level},
		{"mixed-100k", 100_000, 7, mixed},
		{"stadium-100k", 100_000, 8, stadium},
		{"galaxy-100k", 100_000, 9, galaxy},
		{"rods-100k", 100_000, 10, rods},
		{"space-100k", 100_000, 11, space},
	}
}

// Uniform returns n similar boxes that drift, spread evenly through a cube, with
// about one pair for each box.
func Uniform(n int) Recipe { return Recipe{"uniform", n, 0, uniform} }

func uniform(d dice, n int) layout {
	return bodies(n, func(int) body { return d.gas(n) })
}

// pile is a resting stack of crates, in shuffled order, on a floor two kilometers wide.
func pile(d dice, n int) layout {
	order := d.Perm(n)
	l := bodies(n, func(i int) body {
		i = order[i]
		at := vec{float64(i%100) - 50, float64(i/10_000) + 0.5, float64(i/100%100) - 50}
		return body{at.add(d.cube(-0.05, 0.05)), splat(0.51), d.heading(0.002)}
	})
	l.static, l.rayLift = []body{{center: vec{0, -0.5, 0}, half: vec{1000, 0.5, 1000}}}, 14
	return l
}

// crowd is people on an 8 km plain, nine in ten of them gathered in towns.
func crowd(d dice, n int) layout {
	towns, spread := make([]vec, 60), make([]float64, 60)
	for i := range towns {
		towns[i], spread[i] = d.ground(4000), d.between(8, 43)
	}
	l := bodies(n, func(i int) body {
		at := d.ground(4000)
		if i%10 != 0 {
			t := d.IntN(len(towns))
			at = towns[t].add(vec{d.NormFloat64(), 0, d.NormFloat64()}.scale(spread[t]))
		}
		return d.walker(at)
	})
	l.flat = true
	return l
}

// level is a game map: fixed props from pebbles to buildings, and a tenth people.
func level(d dice, n int) layout {
	props := make([]body, n*9/10)
	for i := range props {
		half := d.cube(0.5, 1).scale(d.pareto(0.4, 2, 30))
		props[i] = body{center: d.ground(500).add(vec{0, half[1], 0}), half: half}
	}
	l := bodies(n-len(props), func(int) body { return d.walker(d.ground(500)) })
	l.static, l.flat = props, true
	return l
}

// mixed is debris whose sizes follow a power law over three orders of magnitude.
func mixed(d dice, n int) layout {
	return bodies(n, func(int) body {
		half := d.cube(0.5, 1).scale(d.pareto(0.1, 1.8, 60))
		return body{d.cube(-75, 75), half, d.heading(0.05)}
	})
}

// stadium is a tight cloud of grains in the middle of 10 km of scattered buildings.
func stadium(d dice, n int) layout {
	l := bodies(n, func(i int) body {
		if i%2 == 0 {
			return body{d.cube(-0.6, 0.6), d.cube(0.005, 0.015), d.heading(0.001)}
		}
		return body{d.ground(5000), d.cube(4, 12), d.heading(0.5)}
	})
	l.unit = 0
	return l
}

// galaxy is equal boxes in a Plummer sphere: a dense core and a halo with no edge.
func galaxy(d dice, n int) layout {
	return bodies(n, func(int) body {
		radius := 30 / math.Sqrt(math.Pow(d.between(1e-9, 1-1e-9), -2.0/3)-1)
		return body{d.heading(radius), splat(0.5), d.heading(0.05)}
	})
}

// rods is boxes a hundred times longer than they are thick, along any of the three axes.
func rods(d dice, n int) layout {
	return bodies(n, func(int) body {
		half := splat(0.1)
		half[d.IntN(3)] = 10
		return body{d.cube(-100, 100), half, d.heading(0.05)}
	})
}

// space is asteroids so far apart that almost nothing touches, and long rays mostly miss.
func space(d dice, n int) layout {
	l := bodies(n, func(int) body { return body{d.cube(-2000, 2000), d.cube(0.5, 4), d.heading(1)} })
	l.unit = 40
	return l
}

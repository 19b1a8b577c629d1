package scenes

import (
	"math"

	"github.com/spatial/spatial/layers"
)

// Masked returns layouts in which most overlaps are between boxes that ignore each other.
// Each has 100,000 boxes unless [Recipe.WithSize] says otherwise, and few pairs. Their masks
// are lost by [Scene.Encode].
func Masked() []Recipe {
	recipes := []Recipe{
		{Name: "bullets", layout: bullets(0)},
		{Name: "bullets-ring", layout: bullets(10)},
		{Name: "crossfire", layout: crossfire},
		{Name: "parked", layout: parked},
		{Name: "copies", layout: copies},
		{Name: "ragdolls", layout: ragdolls},
		{Name: "zones", layout: zones},
	}
	for i := range recipes {
		recipes[i].Size, recipes[i].stream = 100_000, 100
	}
	return recipes
}

// masker returns the layers that the box at an index is on, and those that it ignores.
type masker func(index int) (on, ignores layers.Mask)

func (l layout) withMasks(m masker) layout {
	l.masks = m
	return l
}

// bullets have just been fired in all directions from one spot, and ignore each other.
func bullets(radius float64) func(dice, int) layout {
	return func(d dice, n int) layout {
		return bodies(n, func(i int) body {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			return body{center: vec{cos, 0, sin}.scale(radius), half: splat(0.25)}
		}).withMasks(func(int) (on, ignores layers.Mask) { return layers.Of(1), layers.Of(1) })
	}
}

// crossfire is a heap of bullets around three targets, which they pair with. Each bullet also
// ignores some other layers, in thousands of different ways.
func crossfire(d dice, n int) layout {
	const targets = 3
	return bodies(n, func(int) body { return d.crate(d.cube(-0.5, 0.5)) }).withMasks(func(i int) (on, ignores layers.Mask) {
		if i < targets {
			return layers.Of(0), layers.Mask{}
		}
		return layers.Of(1), layers.Of(1).Union(layers.FromBits(uint32(i) << 2))
	})
}

// parked is a gas of which one body in ten is not in use. Those wait at the origin, on their
// usual layer, and ignore everything.
func parked(d dice, n int) layout {
	idle := func(i int) bool { return i%10 == 1 }
	return bodies(n, func(i int) body {
		if idle(i) {
			return body{half: splat(0.5)}
		}
		return d.gas(n)
	}).withMasks(func(i int) (on, ignores layers.Mask) {
		if idle(i) {
			ignores = layers.All()
		}
		return layers.Of(0), ignores
	})
}

// copies is 32 copies of one gas in the same place, each on a layer of its own.
func copies(d dice, n int) layout {
	const count = 32
	var original body
	return bodies(n, func(i int) body {
		if i%count == 0 {
			original = d.gas(n/count + 1)
		}
		return original
	}).withMasks(func(i int) (on, ignores layers.Mask) {
		on = layers.Of(i % count)
		return on, layers.All().Without(on)
	})
}

// ragdolls is scattered knots of 40 parts, which all overlap and ignore each other. The first
// part of each is a hull, which pairs only with other hulls.
func ragdolls(d dice, n int) layout {
	const parts = 40
	var center vec
	return bodies(n, func(i int) body {
		if i%parts == 0 {
			center = d.gas(n).spread(3).center
		}
		return d.crate(center.add(d.cube(-0.2, 0.2)))
	}).withMasks(func(i int) (on, ignores layers.Mask) {
		if i%parts == 0 {
			return layers.Of(0), layers.Of(1)
		}
		return layers.Of(1), layers.Of(1)
	})
}

// zones is a gas under hundreds of wide triggers, which pair only with one body in a thousand.
// It is the gas that ignores the triggers, so a search from a trigger meets all of it.
func zones(d dice, n int) layout {
	zone := func(i int) bool { return i%250 == 1 }
	return bodies(n, func(i int) body {
		b := d.gas(n)
		if zone(i) {
			b.half = splat(math.Cbrt(float64(n)))
		}
		return b
	}).withMasks(func(i int) (on, ignores layers.Mask) {
		switch {
		case zone(i):
			return layers.Of(1), layers.Of(1)
		case i%1000 == 0:
			return layers.Of(0), layers.Mask{}
		}
		return layers.Of(0), layers.Of(1)
	})
}

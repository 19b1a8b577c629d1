package scenes

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
)

// Mixture is a random scene of two or three kinds of box, which differ in size, shape,
// density, arrangement, distance and masks. A search through many of them finds scenes
// that nobody thought of. Some have far too many pairs to be worth a tick.
type Mixture struct {
	Seed  uint64
	Size  int // the number of boxes
	kinds []kind
}

// kind is boxes that are drawn alike.
type kind struct {
	count   int
	size    float64 // the thickness of the smallest
	variety float64 // the largest size over the smallest
	shape   shape
	aspect  float64 // the long side of a rod or a plate, over its thickness
	axis    int     // along a rod, or across a plate or a sheet
	place   place
	room    float64 // the width of the place
	center  vec
	manners manners
}

type (
	shape   string
	place   string
	manners string // what a kind ignores
)

const (
	cubes     shape = "cubes"
	dots      shape = "points"
	columns   shape = "parallel rods"
	sticks    shape = "rods on any axis"
	pipeworks shape = "rods of any length and axis"
	floors    shape = "parallel plates"
	panels    shape = "plates on any axis"

	inCube   place = "a cube"
	inCloud  place = "a cloud"
	onSheet  place = "a sheet"
	onLine   place = "a line"
	onShell  place = "a shell"
	inClumps place = "clumps"

	ignoresNone   manners = "nothing"
	ignoresItself manners = "itself"
	ignoresNext   manners = "the next kind"
	ignoresBoth   manners = "itself and the next kind"
	ignoresAll    manners = "everything"
	ignoresTeams  manners = "all but its own of 24 teams"
	ignoresRandom manners = "itself and random teams"
)

// The kinds are on the first layers, and teams on the rest.
const firstTeam, teams = 8, 24

// NewMixture returns the mixture that a seed picks.
func NewMixture(seed uint64) Mixture {
	d := dice{rand.New(rand.NewPCG(seed, mixtureStream))}
	m := Mixture{Seed: seed, Size: oneOf(d, 1000, 4000, 4000, 16_000, 16_000, 16_000, 64_000), kinds: make([]kind, 2+d.IntN(2))}
	weights, total := make([]float64, len(m.kinds)), 0.0
	for i := range weights {
		weights[i] = d.anyScale(1, oneOf(d, 10.0, 1000))
		total += weights[i]
	}
	masked, left := d.IntN(2) == 0, m.Size
	for i := range m.kinds {
		count := left
		if i+1 < len(m.kinds) {
			count = int(float64(m.Size) * weights[i] / total)
		}
		m.kinds[i], left = d.kind(count, masked), left-count
	}
	return m
}

const mixtureStream = 200

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// anyScale returns a number between lo and hi, and favors no order of magnitude.
func (d dice) anyScale(lo, hi float64) float64 { return lo * math.Pow(hi/lo, d.Float64()) }

func (d dice) kind(count int, masked bool) kind {
	k := kind{
		count:   count,
		size:    d.anyScale(0.01, 100),
		variety: oneOf(d, 1.0, 2, 2, 10, 100),
		shape:   oneOf(d, cubes, cubes, cubes, dots, columns, columns, sticks, pipeworks, floors, panels),
		aspect:  d.anyScale(3, 2000),
		axis:    d.IntN(3),
		place:   oneOf(d, inCube, inCube, inCloud, onSheet, onSheet, onLine, onShell, inClumps),
		manners: ignoresNone,
	}
	if k.shape == columns && d.IntN(3) == 0 {
		k.aspect = d.anyScale(2000, 1e7)
	}
	if masked {
		k.manners = oneOf(d, ignoresNone, ignoresItself, ignoresItself, ignoresNext, ignoresBoth, ignoresAll, ignoresTeams, ignoresRandom)
	}
	// A kind that ignores itself can be far denser, and still have few pairs.
	mostOverlaps := 10.0
	if k.manners != ignoresNone && k.manners != ignoresNext {
		mostOverlaps = oneOf(d, 300, float64(count+1))
	}
	k.room = k.roomFor(d, d.anyScale(oneOf(d, 1e-6, 0.1, 0.1), mostOverlaps))
	k.center = d.heading(oneOf(d, 0, 0, k.room*d.Float64(), k.size*d.anyScale(10, 1e6)))
	return k
}

// roomFor returns about how wide the place must be for each box to overlap so many others.
// It bisects, with the chance that two boxes overlap taken as even across the room.
func (k kind) roomFor(d dice, overlaps float64) float64 {
	var reaches [32]vec
	for i := range reaches {
		reaches[i] = k.half(d).add(k.half(d)).add(splat(k.size / 100)).scale(2)
	}
	lo, hi := k.size/100, k.size*1e9
	for range 20 {
		room, chance := math.Sqrt(lo*hi), 0.0
		for _, reach := range reaches {
			product := 1.0
			for a, side := range reach {
				if k.spreadsAlong(a) {
					product *= min(side/room, 1)
				}
			}
			chance += product / float64(len(reaches))
		}
		if chance*float64(k.count) > overlaps {
			lo = room
		} else {
			hi = room
		}
	}
	return hi
}

func (k kind) spreadsAlong(axis int) bool {
	switch k.place {
	case onSheet:
		return axis != k.axis
	case onLine:
		return axis == (k.axis+1)%3
	}
	return true
}

// half draws half the size of a box.
func (k kind) half(d dice) vec {
	half, axis, aspect := splat(k.size/2*d.anyScale(1, k.variety)), k.axis, k.aspect
	if k.shape == sticks || k.shape == pipeworks || k.shape == panels {
		axis = d.IntN(3)
	}
	switch k.shape {
	case dots:
		return vec{}
	case pipeworks:
		half[axis] *= d.between(1, aspect)
	case columns, sticks:
		half[axis] *= aspect
	case floors, panels:
		half[(axis+1)%3] *= aspect
		half[(axis+2)%3] *= aspect
	}
	return half
}

// clumpSize is how many boxes in a row share a clump. That is a large ragdoll.
const clumpSize = 50

// appendBodies appends the boxes of the kind.
func (k kind) appendBodies(dst []body, d dice) []body {
	var clump vec
	for i := range k.count {
		at := d.cube(-0.5, 0.5)
		switch k.place {
		case inCloud:
			at = vec{d.NormFloat64(), d.NormFloat64(), d.NormFloat64()}.scale(0.3)
		case onShell:
			at = d.heading(1)
		case inClumps:
			if i%clumpSize == 0 {
				clump = d.cube(-10, 10)
			}
			at = clump.add(at.scale(math.Cbrt(clumpSize / float64(k.count))))
		}
		for a := range at {
			if !k.spreadsAlong(a) {
				at[a] = 0
			}
		}
		dst = append(dst, body{center: k.center.add(at.scale(k.room)), half: k.half(d)})
	}
	return dst
}

// masks draws the masks of a box of the kind that is on a layer.
func (k kind) masks(d dice, layer, nextLayer int) (on, ignores layers.Mask) {
	on = layers.Of(layer)
	switch k.manners {
	case ignoresItself:
		ignores = on
	case ignoresNext:
		ignores = layers.Of(nextLayer)
	case ignoresBoth:
		ignores = layers.Of(layer, nextLayer)
	case ignoresAll:
		ignores = layers.All()
	case ignoresTeams:
		on = layers.Of(firstTeam + d.IntN(teams))
		ignores = layers.FromBits((1<<teams - 1) << firstTeam).Without(on)
	case ignoresRandom:
		ignores = on.Union(layers.FromBits(d.Uint32() << firstTeam))
	}
	return on, ignores
}

// AppendProxies appends the boxes of the mixture. Half of all mixtures shuffle them, and
// the rest have one kind after another.
func (m Mixture) AppendProxies(dst []hashgrid.Proxy) []hashgrid.Proxy {
	d, first := dice{rand.New(rand.NewPCG(m.Seed, mixtureStream+1))}, len(dst)
	var bodies []body
	for layer, k := range m.kinds {
		bodies = k.appendBodies(bodies[:0], d)
		for _, b := range bodies {
			on, ignores := k.masks(d, layer, (layer+1)%len(m.kinds))
			dst = append(dst, hashgrid.Proxy{ID: uint64(len(dst) - first), Bounds: box(b.center, b.half), Layers: on, Ignores: ignores})
		}
	}
	if added := dst[first:]; d.IntN(2) == 0 {
		d.Shuffle(len(added), func(i, j int) { added[i], added[j] = added[j], added[i] })
	}
	return dst
}

// String describes each kind on a line of its own.
func (m Mixture) String() string {
	var lines []string
	for _, k := range m.kinds {
		line := fmt.Sprintf("%d %s of size %.2g to %.2g", k.count, k.shape, k.size, k.size*k.variety)
		if k.shape != cubes && k.shape != dots {
			line += fmt.Sprintf(", aspect %.3g", k.aspect)
		}
		line += fmt.Sprintf(", axis %d, in %s %.2g wide at %.2g", k.axis, k.place, k.room, k.center)
		if k.manners != ignoresNone {
			line += fmt.Sprintf(", ignoring %s", k.manners)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

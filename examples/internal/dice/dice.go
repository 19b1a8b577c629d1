// Package dice gives the examples random numbers that repeat from run to run.
// See [New].
package dice

import (
	"math/rand/v2"

	"github.com/spatial/spatial/geom"
)

// Dice is a seeded generator, for one goroutine.
type Dice struct{ *rand.Rand }

// New returns dice whose rolls follow from seed.
func New(seed uint64) Dice { return Dice{rand.New(rand.NewPCG(seed, 0))} }

// Between returns a number from lo to hi.
func (d Dice) Between(lo, hi float32) float32 { return lo + float32(d.Float32()*(hi-lo)) }

// OneIn is true about once in n calls.
func (d Dice) OneIn(n int) bool { return d.IntN(n) == 0 }

// Offset returns a level vector whose X and Z are within reach of 0.
func (d Dice) Offset(reach float32) geom.Vec3 {
	return geom.V(d.Between(-reach, reach), 0, d.Between(-reach, reach))
}

package kernel

import (
	"math"

	"github.com/spatial/spatial/geom"
)

const (
	// Group is how many sample boxes are compared with the others at once.
	Group = 8
	// Shares is how many near neighbors Gaps finds for each box.
	Shares = 4
)

// Boxes is a group of valid boxes, coordinate by coordinate.
type Boxes struct{ Min, Max [3][Group]float32 }

// Set stores b as box i of the group.
func (g *Boxes) Set(i int, b *geom.AABB) {
	lo, hi := corners(b)
	for a := range 3 {
		g.Min[a][i], g.Max[a][i] = lo[a], hi[a]
	}
}

// Gaps measures how close each box of g comes to the others. The gap between two
// boxes is the widest on any axis. Box i of each other group is in share
// i%Shares, and out[share][j] is the least positive gap from box j to that
// share, as the bits of a float32, less one. Without any, its top bit is set.
func (Portable) Gaps(out *[Shares][Group]uint32, g *Boxes, others []Boxes) {
	for j := range Group {
		for share := range out {
			out[share][j] = g.leastGap(j, others, share)
		}
	}
}

func (g *Boxes) leastGap(j int, others []Boxes, share int) uint32 {
	least := uint32(math.MaxUint32)
	x0, y0, z0, x1, y1, z1 := g.Min[0][j], g.Min[1][j], g.Min[2][j], g.Max[0][j], g.Max[1][j], g.Max[2][j]
	for k := range others {
		o := &others[k]
		for i := uint(share); i < Group; i += Shares {
			// As integers, positive floats keep their order and beat negative ones.
			gap := max(0, order(o.Min[0][i]-x1), order(x0-o.Max[0][i]), order(o.Min[1][i]-y1),
				order(y0-o.Max[1][i]), order(o.Min[2][i]-z1), order(z0-o.Max[2][i]))
			least = min(least, uint32(gap)-1)
		}
	}
	return least
}

func order(x float32) int32 { return int32(math.Float32bits(x)) }

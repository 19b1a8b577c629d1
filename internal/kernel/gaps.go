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
	for share := range out {
		least := &out[share]
		for j := range least {
			least[j] = math.MaxUint32
		}
		for k := range others {
			for i := share; i < Group; i += Shares {
				g.approach(least, &others[k], i)
			}
		}
	}
}

// approach lowers least to the gaps between each box of g and box i of o.
func (g *Boxes) approach(least *[Group]uint32, o *Boxes, i int) {
	x0, y0, z0, x1, y1, z1 := o.Min[0][i], o.Min[1][i], o.Min[2][i], o.Max[0][i], o.Max[1][i], o.Max[2][i]
	for j := range least {
		// As integers, positive floats keep their order and beat negative ones.
		gap := max(0, order(x0-g.Max[0][j]), order(g.Min[0][j]-x1), order(y0-g.Max[1][j]),
			order(g.Min[1][j]-y1), order(z0-g.Max[2][j]), order(g.Min[2][j]-z1))
		least[j] = min(least[j], uint32(gap)-1)
	}
}

func order(x float32) int32 { return int32(math.Float32bits(x)) }

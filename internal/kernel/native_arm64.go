//go:build !purego

package kernel

import "github.com/spatial/spatial/internal/cell"

// Name returns the name of the passes in Best. Every arm64 CPU has NEON.
func Name() string { return "neon" }

// The assembly sees only this package's names, so these bring in those of cell.
type (
	cellAxes   cell.Axes
	cellBox    cell.Box
	cellFrame  cell.Frame
	cellLayout cell.Layout
	cellTable  cell.Table
)

const (
	cellBits     = cell.Bits
	cellEarlier  = cell.Earlier
	cellFailures = cell.Failures
	cellHorizon  = cell.Horizon
	cellMaxSpan  = cell.MaxSpan
	cellQuanta   = cell.Quanta
)

// packing has the tables that move some chosen lanes, out of up to eight of four bytes each,
// to the front of a vector. NEON has no instruction for that, nor one that makes a bit mask.
type packing struct {
	// orders[mask] lists the bytes of the lanes in mask.
	orders [1 << 8][8 * 4]uint8
	// Adding up the weights of the chosen lanes gives their mask in the low byte, and their
	// size in bytes above it. In weights[n], only the first n lanes have any weight.
	weights [8 + 1][8]uint16
}

var pack packing

func init() {
	for mask := range pack.orders {
		order := pack.orders[mask][:0]
		for b := range uint8(8 * 4) {
			if mask>>(b/4)&1 != 0 {
				order = append(order, b)
			}
		}
	}
	for n := range pack.weights {
		for lane := range n {
			pack.weights[n][lane] = 4<<8 | 1<<lane
		}
	}
}

// The assembly sees only those constants that are integers, so it reads the others from these.
var (
	cutLimits     = [4]float32{BinShortfall, MaxBinScale, MaxSide, Girth}
	capsuleLimits = [4]float32{ObliqueError, LeastMargin, LargestSize, 0.5}
	beamLimits    = [3][4]float64{
		{0.5, Pad, ExactError, MaxHalf},
		{Still, MinPulses, StoredError, 1.0 / cell.Quanta},
		{cell.Quanta, cell.Quanta / 2, MaxPulses, MaxWeight},
	}
)

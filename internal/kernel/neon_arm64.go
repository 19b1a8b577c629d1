//go:build !purego

package kernel

import "github.com/spatial/spatial/internal/cell"

// The assembly sees only this package's names, so these bring in those of cell.
type (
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

// packing has the tables that move the chosen lanes of up to eight, of four bytes
// each, to the front. NEON has no instruction for that, nor one to make a bit mask.
type packing struct {
	// orders[mask] lists the bytes of the lanes in mask.
	orders [1 << 8][8 * 4]uint8
	// The weights of the chosen lanes add up to their mask, and above it their size
	// in bytes. In weights[n], only the first n lanes count.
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

//go:noescape
func classifyNEON(blocks []Block, proxies []Proxy, s *Classifier)

//go:noescape
func scatterNEON(items []Item, proxies []Proxy, first int, places, binOf []int32, bins []Bin)

//go:noescape
func locateNEON(r *Records, wide []int32, at *Located, items []Item, from, to int, l *cell.Layout)

//go:noescape
func expandNEON(r *Records, from, to int, t *cell.Table)

//go:noescape
func joinNEON(out *Candidates, at *Cursor, e *Entries, starts []uint32) (n int)

//go:noescape
func crossNEON(out *Candidates, at *Cursor, e *Entries, starts []uint32, t *cell.Table, r *Records, count int) (n int)

//go:noescape
func matchNEON(out *Slots, e *Entries, runs []Run) (n, done int)

//go:noescape
func verifyNEON(out []Pair, a, b []int32, itemsA, itemsB []Item, lowFirst bool) (n int)

//go:noescape
func filterNEON(slots []int32, items []Item, r *Region) (n int)

//go:noescape
func scanNEON(out []int32, items []Item, from, to int, r *Region) (n int)

//go:noescape
func gapsNEON(out *[Shares][Group]uint32, group *Boxes, others []Boxes)

//go:noescape
func cellsNEON(out *Runs, r *Region, l *cell.Layout, starts []uint32, skip *[3]int32) (n int, more bool)

//go:noescape
func matchBeamNEON(out *[CastBatch]int32, e *Entries, stops []BeamCell, b *Beam) (n, done int)

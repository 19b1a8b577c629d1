package index

import (
	"math"

	"github.com/spatial/spatial/internal/kernel"
)

// Part is a grid, less the proxies that have died since it was built.
type Part struct {
	Grid *Grid
	Dead *Tombstones // nil if there are none
}

// List is the unit of every search: up to MaxParts parts, searched as one. A hashgrid.Grid is
// a list of one, and so is a region of a grid64.Grid. A snapshot of a world is a longer list.
//
// A proxy's position in a list is the number of its part and then its index in that part's
// grid. The lower position wins a tie.
type List []Part

const (
	// indexBits leaves room in a uint32 for the entries of a level, which are up to 8 a proxy.
	indexBits = 26
	// MaxParts is the longest list whose positions fit in an int32.
	MaxParts = 1 << (31 - indexBits)
	// noKey is larger than the key of any result.
	noKey = math.MaxUint64
)

// Split returns the two halves of a position. In part 0, a position equals its index.
func Split(position int) (part, index int) { return position >> indexBits, position & (MaxProxies - 1) }

// keyBase returns what to add to a kernel's key, which ends in an index, so that it ends in a
// position.
func keyBase(part int) uint64 { return uint64(part) << indexBits }

func position(r kernel.Ranked) int { return int(int32(r.Key)) }

func (l List) item(r kernel.Ranked) *kernel.Item {
	part, _ := Split(position(r))
	return &l[part].Grid.items[r.Slot]
}

// Len returns the number of proxies in the grids of l, the dead included.
func (l List) Len() (n int) {
	for _, part := range l {
		n += part.Grid.Len()
	}
	return n
}

// largest returns the part with the most proxies. A search for the best results begins there,
// because the bound that it finds spares most of the work in the others.
func (l List) largest() (part int) {
	for i := 1; i < len(l); i++ {
		if l[i].Grid.Len() > l[part].Grid.Len() {
			part = i
		}
	}
	return part
}

// after returns the next part, and the first after the last.
func (l List) after(part int) int {
	if part+1 == len(l) {
		return 0
	}
	return part + 1
}

// finestCell returns the size of the cells in the first level of the largest part, or
// math.MaxFloat32 if that has no cells.
func (l List) finestCell() float32 {
	if len(l) > 0 {
		if levels := l[l.largest()].Grid.levels; len(levels) > 0 && levels[0].hasCells() {
			return levels[0].cellSize
		}
	}
	return math.MaxFloat32
}

// adopt turns what a kernel found in p into results for a ranking: it drops the dead, and
// adds the base to the keys of the rest.
func (p Part) adopt(found []kernel.Ranked, base uint64) []kernel.Ranked {
	if p.Dead == nil && base == 0 {
		return found
	}
	n := 0
	for _, r := range found {
		dead := p.Dead.bit(int32(r.Key))
		r.Key += base
		found[n] = r
		n += 1 - dead
	}
	return found[:n]
}

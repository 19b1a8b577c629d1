package spatial

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/spatial/spatial/hashgrid"
)

// scratch takes the answers of a grid or a tier map on their way to becoming keys.
type scratch struct {
	ids       []uint64
	slots     []int32
	pairs     []hashgrid.Pair
	hits      [2][]hashgrid.Hit
	neighbors [2][]hashgrid.Neighbor
	home      *sync.Pool
}

// Worlds of very different sizes use different pools, so that the queries of a
// small one do not keep alive the buffers of a big one that is gone.
var scratchPools [16]sync.Pool

func borrowScratch(bodies int) *scratch {
	home := &scratchPools[bits.Len(uint(bodies))/2]
	if s, ok := home.Get().(*scratch); ok {
		return s
	}
	return &scratch{home: home}
}

func (s *scratch) giveBack() { s.home.Put(s) }

// extend makes dst n longer, and returns it and its new part.
func extend[T any](dst []T, n int) (all, added []T) {
	all = slices.Grow(dst, n)[:len(dst)+n]
	return all, all[len(dst):]
}

package spatial

import (
	"slices"

	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/reuse"
)

// scratch takes the answers of a grid or a tier map on their way to becoming keys.
type scratch struct {
	ids    []uint64
	slots  []int32
	pairs  []index.Pair
	bodies int // that it was borrowed for
}

var scratches reuse.Pool[scratch]

func borrowScratch(bodies int) *scratch {
	s := scratches.Get(bodies)
	s.bodies = bodies
	return s
}

func (s *scratch) giveBack() { scratches.Put(s.bodies, s) }

// extend makes dst n longer, and returns it and its new part.
func extend[T any](dst []T, n int) (all, added []T) {
	all = slices.Grow(dst, n)[:len(dst)+n]
	return all, all[len(dst):]
}

package grid64

import (
	"math/bits"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/reuse"
)

// stock keeps the float32 grids from one rebuild to the next. It hands them out by
// size, because regions change places as proxies move: a cluster that got the grid
// of a smaller one would have to grow it, and leave its own idle.
type stock struct {
	shelves []shelf // by the bit length of the number of proxies
	lease   reuse.Lease
}

type shelf struct {
	grids []*hashgrid.Grid
	taken int
}

// reset takes every grid back.
func (s *stock) reset() {
	for i := range s.shelves {
		s.shelves[i].taken = 0
	}
}

// take returns a grid for so many proxies.
func (s *stock) take(proxies int, o Options) *hashgrid.Grid {
	size := bits.Len(uint(proxies))
	s.shelves = reuse.Resize(s.shelves, max(len(s.shelves), size+1))
	h := &s.shelves[size]
	if h.taken == len(h.grids) {
		h.grids = append(h.grids, hashgrid.New(hashgrid.Options{Workers: o.Workers}))
	}
	h.taken++
	return h.grids[h.taken-1]
}

// releaseIfIdle lets the spare grids go once there have long been far too many.
func (s *stock) releaseIfIdle() {
	const bytesPerGrid, bytesPerProxy = 256, 64
	needed, held := 0, 0
	for size, h := range s.shelves {
		bytes := bytesPerGrid + bytesPerProxy<<size/2
		needed, held = needed+h.taken*bytes, held+len(h.grids)*bytes
	}
	if s.lease.Expired(needed, held) {
		for i, h := range s.shelves {
			s.shelves[i].grids = append([]*hashgrid.Grid(nil), h.grids[:h.taken]...)
		}
	}
}

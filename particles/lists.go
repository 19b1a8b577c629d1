package particles

import (
	"sync"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// Lists holds the neighbors of each point of a cloud. It owns its memory, so it stays
// valid when the cloud is rebuilt. The zero Lists is ready to be filled, and must not be
// copied afterwards.
type Lists struct {
	lists reuse.Of[kernel.ParticleList]
	pages pages
}

// Of returns the indexes of the neighbors of a point, without the point itself. The caller
// may reorder or overwrite them, and they last until l is next filled. Like a slice, Of
// panics on an index that is out of range.
func (l *Lists) Of(point int) []int32 {
	list := l.lists.S[point]
	return l.pages.all[list.Page][list.From:list.To:list.To]
}

// Fill replaces the contents of l with the neighbors of each point. At a steady size it
// allocates nothing.
func (c *Cloud) Fill(l *Lists) {
	l.pages.reset()
	s := c.beginSearch(listAll, &l.pages)
	defer s.end()
	s.byIndex = l.lists.Resize(c.points)
	s.eachBatch((*search).fillBatch)
	for _, index := range c.sorted.Index[c.kept:c.points] {
		s.byIndex[index] = kernel.ParticleList{}
	}
}

// fillBatch finds the lists of one batch, and then files them by index. Those writes miss the
// cache, so they have a loop of their own, in which the misses overlap.
func (s *search) fillBatch(worker, batch int) {
	s.searchBatch(worker, batch)
	b := s.batches.S[batch]
	byIndex, lists := s.byIndex, s.bySlot.S[b.from:b.to]
	for i, index := range s.cloud.sorted.Index[b.from:b.to] {
		byIndex[index] = lists[i]
	}
}

// pages is the memory of lists. Their total length is unknown until they are found, so each
// worker claims a page at a time, and nothing is ever moved.
type pages struct {
	mutex       sync.Mutex
	all         [][]int32 // the first stays empty, and is the page of the zero list
	front, back int       // the free pages are from front up to back
	lease       reuse.Lease

	held, needed int // in indexes
}

// reset makes every page free, and lets them all go if they have long been far too much.
func (p *pages) reset() {
	if p.lease.Expired(4*p.needed, 4*p.held) || p.all == nil {
		p.all, p.held = make([][]int32, 1), 0
	}
	p.front, p.back, p.needed = 1, len(p.all), 0
}

// claim returns a free page of at least the given size, and its number. Workers take pages from
// opposite ends, for the reason given at share.
func (p *pages) claim(worker, size int) (page []int32, number uint32) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	n := p.front
	switch {
	case p.front == p.back:
		n, p.all = len(p.all), append(p.all, nil)
	case worker%2 == 0:
		p.front++
	default:
		p.back--
		n = p.back
	}
	if old := len(p.all[n]); old < size {
		p.all[n] = make([]int32, size)
		p.held += size - old
	}
	p.needed += size
	return p.all[n], uint32(n)
}

package contacts

import (
	"math/bits"
	"slices"

	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/radix"
	"github.com/spatial/spatial/internal/reuse"
)

// word is a contact as a number: its lower body, then its higher one, and last a bit that is
// set if the higher one is A.
type word = uint64

// packing is the position of the lower body in a word. Sorting takes time for each bit, so a
// body gets no more than it needs.
type packing uint

func packingFor(bodies int) packing { return packing(1 + bits.Len(uint(bodies))) }

// unordered returns the word of two bodies, with its last bit clear.
func (k packing) unordered(a, b Body) word { return word(min(a, b))<<(k%64) | word(max(a, b))<<1 }

func (k packing) word(p Pair) word {
	if p.A > p.B {
		return k.unordered(p.A, p.B) | 1
	}
	return k.unordered(p.A, p.B)
}

func (k packing) pair(w word) Pair {
	low, high := Body(w>>(k%64)), Body(w&(1<<(k%64)-1)>>1)
	if w&1 != 0 {
		return Pair{high, low}
	}
	return Pair{low, high}
}

func (k packing) sort(s *radix.Sorter, words []word) []word {
	return sortWords(s, words, 1, 2*int(k)-1)
}

// scratch is the memory that grows with the pairs of an update.
type scratch struct {
	lease reuse.Lease
	peak  int

	// The changed bodies of a part that is not whole.
	proxies []kernel.Proxy
	subset  []Body
	grid    *index.Grid

	pairs        []index.Pair
	found, woken []word
	repeats      bool // found may have a pair twice
	sorter       radix.Sorter
	bodies       []Body // that have changed, unless everything has
	ends         []int32

	begunAt      []int32 // positions in the active list
	began, ended []Pair
	order        order
}

// restart begins an update, and lets the memory go if it has long been far too big.
func (s *scratch) restart() {
	const bytesEach = 32 // roughly, over all the slices
	used := (len(s.found) + len(s.woken) + len(s.ended) + len(s.bodies)) * bytesEach
	s.peak = max(s.peak, used)
	if s.lease.Expired(used, s.peak) {
		*s = scratch{}
	}
	s.found, s.woken, s.bodies, s.repeats = s.found[:0], s.woken[:0], s.bodies[:0], false
	s.begunAt, s.began, s.ended = s.begunAt[:0], s.began[:0], s.ended[:0]
}

// findPairs fills t.scratch.found with the pairs that have a changed body.
func (t *Tracker[K]) findPairs(v *generations.Version[K]) {
	s, c := &t.scratch, &t.changes
	t.repack()
	for n := range v.Parts {
		p := &v.Parts[n]
		whole := c.whole[p.Number]
		if len(c.changed[p.Number]) == 0 {
			continue
		}
		probe, bodies := v.List[n], t.seen[p.Number].bodies
		if !whole {
			probe, bodies = t.indexChanged(p)
		}
		others := v.List
		if p.Static() {
			others = others[:v.Moving]
		}
		for k, other := range others {
			number := v.Parts[k].Number
			switch {
			case whole && k == n:
				s.pairs = probe.AppendPairs(s.pairs[:0])
			case c.whole[number] && (!whole || k < n):
				continue // the other part finds these
			default:
				s.pairs = probe.AppendPairsWith(s.pairs[:0], other)
			}
			s.add(t.packing, bodies, t.seen[number].bodies)
		}
	}
}

// indexChanged returns a grid of the changed bodies of p, and the body at each of its indices.
func (t *Tracker[K]) indexChanged(p *generations.Part[K]) (index.Part, []Body) {
	s := &t.scratch
	s.proxies, s.subset = s.proxies[:0], s.subset[:0]
	for _, i := range t.changes.changed[p.Number] {
		s.proxies = append(s.proxies, *p.Proxy(i))
		s.subset = append(s.subset, t.seen[p.Number].bodies[i])
	}
	s.repeats = true
	if s.grid == nil {
		s.grid = new(index.Grid)
	}
	s.grid.Rebuild(s.proxies, index.Options{})
	return index.Part{Grid: s.grid}, s.subset
}

// repack makes room in a word for the bodies that have been added.
func (t *Tracker[K]) repack() {
	if wider := packingFor(len(t.keys)); wider != t.packing {
		for i, w := range t.active {
			t.active[i] = wider.word(t.packing.pair(w))
		}
		t.packing = wider
	}
}

// add adds s.pairs to s.found, given the bodies at the indices of each side.
func (s *scratch) add(k packing, a, b []Body) {
	var added []word
	s.found, added = reuse.Extend(s.found, len(s.pairs))
	for i, p := range s.pairs {
		added[i] = k.unordered(a[p.A], b[p.B])
	}
}

// wake makes the resting contacts of the changed bodies active.
func (t *Tracker[K]) wake() {
	s, g := &t.scratch, &t.resting
	s.ends = s.ends[:0]
	if !t.changes.everything {
		s.bodies = t.appendChanged(s.bodies)
		s.ends = g.appendEnds(s.ends, s.bodies)
	}
	for e := 2; t.changes.everything && g.contacts > 0 && e < len(g.ends); e += 2 {
		s.ends = append(s.ends, int32(e))
	}
	for _, e := range s.ends {
		if p := g.pair(e); p.A != 0 { // or it was reached from its other end first
			s.woken = append(s.woken, t.packing.word(p))
			g.unlink(e)
		}
	}
	if len(s.woken) > 0 {
		t.active = mergeInto(t.active, t.packing.sort(&s.order.sorter, s.woken))
	}
}

// mergeInto merges more into words. Both are sorted.
func mergeInto(words, more []word) []word {
	old := len(words)
	words, _ = reuse.Extend(words, len(more))
	for len(more) > 0 {
		last := old + len(more) - 1
		if old > 0 && words[old-1] > more[len(more)-1] {
			words[last] = words[old-1]
			old--
		} else {
			words[last] = more[len(more)-1]
			more = more[:len(more)-1]
		}
	}
	return words
}

// match compares the pairs that were found with the active contacts, and replaces those.
func (t *Tracker[K]) match() {
	s := &t.scratch
	found := t.packing.sort(&s.sorter, s.found)
	if s.repeats { // a grid of some bodies of a part finds each of them there too
		found = slices.DeleteFunc(slices.Compact(found), func(w word) bool {
			p := t.packing.pair(w)
			return p.A == p.B
		})
	}

	// The contacts that were not found gather at the start of the old list.
	old, missing, i := t.active, 0, 0
	for n, w := range found {
		for ; i < len(old) && old[i] < w; i++ {
			old[missing] = old[i]
			missing++
		}
		if i < len(old) && old[i]&^1 == w {
			found[n] = old[i]
			i++
		} else {
			s.begunAt = append(s.begunAt, int32(n))
		}
	}
	missing += copy(old[missing:], old[i:])
	t.endOrRest(old[:missing])
	t.active = append(t.active[:0], found...)
}

// endOrRest ends those of some contacts that have a changed body. The pairs of the others were
// not looked for, so they come to rest.
func (t *Tracker[K]) endOrRest(missing []word) {
	s, nodes := &t.scratch, t.resting.nodes
	for _, b := range s.bodies {
		nodes[b].changed = true
	}
	for _, w := range missing {
		if p := t.packing.pair(w); t.changes.everything || nodes[p.A].changed || nodes[p.B].changed {
			s.ended = append(s.ended, p)
		} else {
			t.resting.link(p)
		}
	}
	for _, b := range s.bodies {
		nodes[b].changed = false
	}
}

// orient lists the pairs that have begun, and makes the body with the earlier place A in each.
// That one moves, since scenery has the later places.
func (t *Tracker[K]) orient() {
	s := &t.scratch
	for _, n := range s.begunAt {
		if p := t.packing.pair(t.active[n]); t.places[p.A] > t.places[p.B] {
			t.active[n] |= 1
		}
		s.began = append(s.began, t.packing.pair(t.active[n]))
	}
}

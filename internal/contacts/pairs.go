package contacts

import (
	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/hashtable"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// matcher is the scratch memory that grows with the pairs of an update.
type matcher struct {
	lease reuse.Lease
	peak  int

	// The changed bodies of a part that is not whole.
	proxies []kernel.Proxy
	numbers []Body
	grid    *index.Grid

	pairs   []index.Pair
	found   []uint64
	set     hashtable.Table[uint64]
	claimed []bool
	bodies  []Body
	ends    []int32

	began, ended []Pair
	order        order
}

func word(a, b Body) uint64 { return uint64(min(a, b))<<32 | uint64(max(a, b)) }

// findPairs fills t.matcher.found with the pairs that have a changed body.
func (t *Tracker[K]) findPairs(v *generations.Version[K]) {
	m, c := &t.matcher, &t.changes
	m.restart()
	for n := range v.Parts {
		p := &v.Parts[n]
		whole := c.whole[p.Number]
		if len(c.changed[p.Number]) == 0 {
			continue
		}
		probe, numbers := v.List[n], t.seen[p.Number].bodies
		if !whole {
			probe, numbers = t.indexChanged(p)
		}
		others := v.List
		if p.Static() {
			others = others[:v.Moving]
		}
		for k, other := range others {
			number := v.Parts[k].Number
			switch {
			case whole && k == n:
				m.pairs = probe.AppendPairs(m.pairs[:0])
			case c.whole[number] && (!whole || k < n):
				continue // the other part finds these
			default:
				m.pairs = probe.AppendPairsWith(m.pairs[:0], other)
			}
			m.add(numbers, t.seen[number].bodies)
		}
	}
}

// indexChanged returns a grid of the changed bodies of p, and the body at each of its indices.
func (t *Tracker[K]) indexChanged(p *generations.Part[K]) (index.Part, []Body) {
	m := &t.matcher
	m.proxies, m.numbers = m.proxies[:0], m.numbers[:0]
	for _, i := range t.changes.changed[p.Number] {
		m.proxies = append(m.proxies, *p.Proxy(i))
		m.numbers = append(m.numbers, t.seen[p.Number].bodies[i])
	}
	if m.grid == nil {
		m.grid = new(index.Grid)
	}
	m.grid.Rebuild(m.proxies, index.Options{})
	return index.Part{Grid: m.grid}, m.numbers
}

// restart begins an update, and lets the memory go if it has long been far too big.
func (m *matcher) restart() {
	const bytesPerPair = 64 // roughly, over all the slices
	used := (len(m.found) + len(m.ended) + len(m.bodies)) * bytesPerPair
	m.peak = max(m.peak, used)
	if m.lease.Expired(used, m.peak) {
		*m = matcher{}
	}
	m.found, m.bodies, m.began, m.ended = m.found[:0], m.bodies[:0], m.began[:0], m.ended[:0]
}

// add adds m.pairs to m.found, given the bodies at the indices of each side.
func (m *matcher) add(a, b []Body) {
	for _, p := range m.pairs {
		if a[p.A] != b[p.B] {
			m.found = append(m.found, word(a[p.A], b[p.B]))
		}
	}
}

func (m *matcher) match(g *graph, everything bool, changed func([]Body) []Body) {
	m.set.Drop()
	m.set.Expect(len(m.found))
	for _, w := range m.found {
		if hash := hashtable.Hash(w); m.set.Find(w, hash) < 0 {
			m.set.Add(w, hash)
		}
	}
	m.claimed = reuse.Resize(m.claimed[:0], m.set.Len())
	clear(m.claimed)
	m.ends = m.ends[:0]
	if everything {
		for e := 2; e < len(g.ends); e += 2 {
			m.ends = append(m.ends, int32(e))
		}
	} else {
		m.bodies = changed(m.bodies)
		m.ends = g.appendEnds(m.ends, m.bodies)
	}
	for _, e := range m.ends {
		p := g.pair(e)
		if p.A == 0 {
			continue
		}
		w := word(p.A, p.B)
		if n := m.set.Find(w, hashtable.Hash(w)); n >= 0 {
			m.claimed[n] = true
		} else {
			m.ended = append(m.ended, p)
			g.unlink(e)
		}
	}
	for n, w := range m.set.Keys() {
		if !m.claimed[n] {
			m.began = append(m.began, Pair{Body(w >> 32), Body(w)})
		}
	}
}

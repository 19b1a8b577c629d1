package contacts

// graph holds the resting contacts, and for each body a doubly linked list of its own. Adding or
// removing one takes constant time, even for a floor that has thousands.
type graph struct {
	// A contact is two ends, at an even position and the next, for A and for B. So the other
	// end of e is e^1. The first two ends are no contact: 0 stands for none, and may be written to.
	ends     []end
	nodes    []node // by Body
	free     int32  // an unused contact, whose next is another
	contacts int
}

type node struct {
	first   int32 // of its ends
	changed bool  // only while an update is matching
}

type end struct {
	body           Body // 0 if the contact is unused
	next, previous int32
}

func (g *graph) addBody() { g.nodes = append(g.nodes, node{}) }

// pair returns the contact that has an end.
func (g *graph) pair(e int32) Pair { return Pair{g.ends[e&^1].body, g.ends[e|1].body} }

// link adds a contact.
func (g *graph) link(p Pair) {
	if len(g.ends) == 0 {
		g.ends = append(g.ends, end{}, end{})
	}
	e := g.free
	if e != 0 {
		g.free = g.ends[e].next
	} else {
		e = int32(len(g.ends))
		g.ends = append(g.ends, end{}, end{})
	}
	g.push(e, p.A)
	g.push(e+1, p.B)
	g.contacts++
}

func (g *graph) push(e int32, b Body) {
	next := g.nodes[b].first
	g.ends[e] = end{body: b, next: next}
	g.ends[next].previous = e
	g.nodes[b].first = e
}

// unlink removes the contact that has an end.
func (g *graph) unlink(e int32) {
	e &^= 1
	g.pull(e)
	g.pull(e + 1)
	g.ends[e].next = g.free
	g.free = e
	g.contacts--
}

func (g *graph) pull(e int32) {
	old := g.ends[e]
	g.ends[e] = end{}
	g.ends[old.next].previous = old.previous
	if old.previous == 0 {
		g.nodes[old.body].first = old.next
	} else {
		g.ends[old.previous].next = old.next
	}
}

// appendAll appends every contact.
func (g *graph) appendAll(dst []Pair) []Pair {
	for e := 2; e < len(g.ends); e += 2 {
		if p := g.pair(int32(e)); p.A != 0 {
			dst = append(dst, p)
		}
	}
	return dst
}

// appendEnds appends the ends that some bodies have. It takes a step along each list in turn,
// so that their cache misses overlap.
func (g *graph) appendEnds(dst []int32, bodies []Body) []int32 {
	at := len(dst)
	for _, b := range bodies {
		if e := g.nodes[b].first; e != 0 {
			dst = append(dst, e)
		}
	}
	for ; at < len(dst); at++ {
		if e := g.ends[dst[at]].next; e != 0 {
			dst = append(dst, e)
		}
	}
	return dst
}

package contacts

import (
	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/reuse"
)

// body is what the tracker remembers of a key.
type body[K comparable] struct {
	key   K
	stamp generations.Stamp
	place generations.Place // in the old version, until the pairs that ended have been sorted
}

// seenPart is what the tracker remembers of a part.
type seenPart struct {
	id     generations.Stamp
	bodies []Body // by index
	dead   index.SeenTombstones
}

// changes is how a version differs from the last one.
type changes struct {
	changed [partNumbers][]int32 // the indices of the new and the edited bodies, in each part
	removed []Body
	moved   []move

	// In a part that has mostly changed, all the bodies count as changed, because its own grid
	// then serves to find their pairs.
	whole      [partNumbers]bool
	everything bool // every moving part is whole, so every contact has a changed body

	// While comparing: the bodies that are not where they were, the places that have a body
	// that was not there, and the indices whose tombstones differ.
	departed []Body
	arrived  []generations.Place
	marked   []int32
}

type move struct {
	body Body
	to   generations.Place
}

// compare makes t.seen describe v, and fills t.changes.
func (t *Tracker[K]) compare(v *generations.Version[K]) {
	c := &t.changes
	c.departed, c.arrived, c.moved = c.departed[:0], c.arrived[:0], c.moved[:0]
	var parts [partNumbers]*generations.Part[K]
	for i := range v.Parts {
		parts[v.Parts[i].Number] = &v.Parts[i]
	}
	for number, p := range parts {
		c.changed[number] = c.changed[number][:0]
		t.comparePart(&t.seen[number], p)
	}
	t.follow(v)
	for _, place := range c.arrived {
		number, i := place.Split()
		if b := &t.seen[number].bodies[i]; *b == 0 {
			*b = t.add(body[K]{parts[number].Keys[i], parts[number].Stamps()[i], place})
			c.changed[number] = append(c.changed[number], i)
		}
	}
	c.everything = true
	for number, p := range parts {
		c.whole[number] = p != nil && mostlyChanged(len(c.changed[number]), p.Live)
		if p != nil && !p.Static() && !c.whole[number] {
			c.everything = false
		}
	}
}

// mostlyChanged decides whether a part counts as whole. That finds the pairs of its unchanged
// bodies again, and one may be a floor. A large part that is partly idle is soon split by the
// world, but a small one never is, and costs little to index anew.
func mostlyChanged(changed, live int) bool {
	return changed == live || live > generations.FewBodies && 2*changed > live
}

// comparePart compares p, which may be nil, with the part that had its number.
func (t *Tracker[K]) comparePart(seen *seenPart, p *generations.Part[K]) {
	c := &t.changes
	if p == nil {
		t.truncate(seen, 0)
		seen.id = 0
		return
	}
	c.marked = seen.dead.Update(c.marked[:0], p.Dead())
	if seen.id == p.ID() {
		for _, i := range c.marked {
			t.compareIndices(seen, p, int(i), int(i)+1)
		}
		return
	}
	seen.id = p.ID()
	kept := min(len(seen.bodies), len(p.Keys))
	t.truncate(seen, kept)
	seen.bodies = reuse.Resize(seen.bodies, len(p.Keys))
	clear(seen.bodies[kept:])
	t.compareIndices(seen, p, 0, len(p.Keys))
}

// truncate shortens seen to n indices. The bodies of the others have departed.
func (t *Tracker[K]) truncate(seen *seenPart, n int) {
	for _, b := range seen.bodies[n:] {
		if b != 0 {
			t.changes.departed = append(t.changes.departed, b)
		}
	}
	seen.bodies = seen.bodies[:n]
}

// compareIndices compares the bodies at some indices of p with those that were there.
func (t *Tracker[K]) compareIndices(seen *seenPart, p *generations.Part[K], from, to int) {
	c := &t.changes
	changed, dead := c.changed[p.Number], p.Dead()
	keys, stamps, numbers := p.Keys[:to], p.Stamps()[:to], seen.bodies[:to]
	for i := from; i < to; i++ {
		alive := !stamps[i].Hole() && (dead == nil || !dead.Has(int32(i)))
		if number := numbers[i]; number != 0 {
			if b := &t.bodies[number]; alive && b.key == keys[i] {
				if b.stamp != stamps[i] {
					b.stamp = stamps[i]
					changed = append(changed, int32(i))
				}
				continue
			}
			c.departed = append(c.departed, number)
			numbers[i] = 0
		}
		if alive {
			c.arrived = append(c.arrived, generations.PlaceOf(p.Number, int32(i)))
		}
	}
	c.changed[p.Number] = changed
}

// follow finds where each departed body has gone, if anywhere. A merge keeps bodies in order,
// so it first looks just after the last one.
func (t *Tracker[K]) follow(v *generations.Version[K]) {
	c := &t.changes
	var last *generations.Part[K]
	var next int32
	for _, number := range c.departed {
		b := &t.bodies[number]
		p, i := last, next
		if p == nil || int(i) >= len(p.Keys) || p.Keys[i] != b.key || !p.Alive(i) {
			p, i = v.Find(b.key)
		}
		if p == nil {
			c.removed = append(c.removed, number)
			continue
		}
		last, next = p, i+1
		t.seen[p.Number].bodies[i] = number
		c.moved = append(c.moved, move{number, generations.PlaceOf(p.Number, i)})
		if stamp := p.Stamps()[i]; stamp != b.stamp {
			b.stamp = stamp
			c.changed[p.Number] = append(c.changed[p.Number], i)
		}
	}
}

// changedBodies appends the bodies that have changed or been removed. It may append 0 too.
func (t *Tracker[K]) changedBodies(dst []Body) []Body {
	c := &t.changes
	for number := range t.seen {
		if c.whole[number] {
			dst = append(dst, t.seen[number].bodies...)
			continue
		}
		for _, i := range c.changed[number] {
			dst = append(dst, t.seen[number].bodies[i])
		}
	}
	return append(dst, c.removed...)
}

// add gives a body a number.
func (t *Tracker[K]) add(b body[K]) Body {
	if last := len(t.free) - 1; last >= 0 {
		number := t.free[last]
		t.free = t.free[:last]
		t.bodies[number] = b
		return number
	}
	if len(t.bodies) == 0 {
		t.bodies = append(t.bodies, body[K]{})
		t.graph.addBody()
	}
	t.bodies = append(t.bodies, b)
	t.graph.addBody()
	return Body(len(t.bodies) - 1)
}

// forgetRemoved frees the numbers of the bodies that the last update found removed. Its events
// needed their keys until now.
func (t *Tracker[K]) forgetRemoved() {
	for _, number := range t.changes.removed {
		t.bodies[number] = body[K]{}
	}
	t.free = append(t.free, t.changes.removed...)
	t.changes.removed = t.changes.removed[:0]
}

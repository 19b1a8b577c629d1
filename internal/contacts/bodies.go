package contacts

import (
	"github.com/spatial/spatial/internal/generations"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/reuse"
)

// seenPart is what the tracker remembers of a part.
type seenPart[K comparable] struct {
	id   generations.Stamp
	dead index.SeenTombstones

	// By index.
	keys   []K
	stamps []generations.Stamp
	bodies []Body // 0 where there is none
}

// changes is how a version differs from the last one.
type changes[K comparable] struct {
	changed  [partNumbers][]int32 // the indices of the new and the edited bodies, in each part
	removed  []Body
	departed []departure[K]

	// In a part that has mostly changed, all the bodies count as changed, because its own grid
	// then serves to find their pairs.
	whole      [partNumbers]bool
	everything bool // every moving part is whole, so every contact has a changed body

	// While comparing: the places that have a body that was not there, and the indices whose
	// tombstones differ.
	arrived []generations.Place
	marked  []int32
}

// departure is a body that is not where it was.
type departure[K comparable] struct {
	key   K
	stamp generations.Stamp
	body  Body
	to    generations.Place // unless it was removed
}

func (c *changes[K]) any() bool {
	n := len(c.removed)
	for _, changed := range &c.changed {
		n += len(changed)
	}
	return n > 0
}

// compare makes t.seen describe v, and fills t.changes. It leaves t.places as they were.
func (t *Tracker[K]) compare(v *generations.Version[K]) {
	c := &t.changes
	var parts [partNumbers]*generations.Part[K]
	for i := range v.Parts {
		parts[v.Parts[i].Number] = &v.Parts[i]
	}
	c.arrived = c.arrived[:0]
	for number, p := range parts {
		c.changed[number] = c.changed[number][:0]
		t.comparePart(&t.seen[number], p)
	}
	t.follow(v)
	for _, place := range c.arrived {
		number, i := place.Split()
		if b := &t.seen[number].bodies[i]; *b == 0 {
			*b = t.add(parts[number].Keys[i], place)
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
func (t *Tracker[K]) comparePart(seen *seenPart[K], p *generations.Part[K]) {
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
	kept := min(len(seen.bodies), len(p.Keys))
	t.truncate(seen, kept)
	seen.id = p.ID()
	seen.keys = append(seen.keys, p.Keys[kept:]...)
	seen.stamps = append(seen.stamps, p.Stamps()[kept:]...)
	seen.bodies = reuse.Resize(seen.bodies, len(p.Keys))
	clear(seen.bodies[kept:])
	t.compareIndices(seen, p, 0, len(p.Keys))
}

// truncate shortens seen to n indices. The bodies of the others have departed.
func (t *Tracker[K]) truncate(seen *seenPart[K], n int) {
	for i := n; i < len(seen.bodies); i++ {
		t.depart(seen, i)
	}
	clear(seen.keys[n:])
	seen.keys, seen.stamps, seen.bodies = seen.keys[:n], seen.stamps[:n], seen.bodies[:n]
}

func (t *Tracker[K]) depart(seen *seenPart[K], i int) {
	if b := seen.bodies[i]; b != 0 {
		t.changes.departed = append(t.changes.departed, departure[K]{key: seen.keys[i], stamp: seen.stamps[i], body: b})
		seen.bodies[i] = 0
	}
}

// compareIndices compares the bodies at some indices of p with those that were there.
func (t *Tracker[K]) compareIndices(seen *seenPart[K], p *generations.Part[K], from, to int) {
	c := &t.changes
	changed, dead := c.changed[p.Number], p.Dead()
	keys, stamps := p.Keys[:to], p.Stamps()[:to]
	oldKeys, oldStamps, bodies := seen.keys[:to], seen.stamps[:to], seen.bodies[:to]
	for i := from; i < to; i++ {
		alive := !stamps[i].Hole() && (dead == nil || !dead.Has(int32(i)))
		if alive && bodies[i] != 0 && oldKeys[i] == keys[i] {
			if oldStamps[i] != stamps[i] {
				oldStamps[i] = stamps[i]
				changed = append(changed, int32(i))
			}
			continue
		}
		t.depart(seen, i)
		oldKeys[i], oldStamps[i] = keys[i], stamps[i]
		if alive {
			c.arrived = append(c.arrived, generations.PlaceOf(p.Number, int32(i)))
		}
	}
	c.changed[p.Number] = changed
}

// follow finds where each departed body has gone, if anywhere.
func (t *Tracker[K]) follow(v *generations.Version[K]) {
	c := &t.changes
	var last *generations.Part[K]
	var next int32
	for n := range c.departed {
		d := &c.departed[n]
		p, i := last, next
		// A merge keeps bodies in order, so this one is likely to be just after the last.
		if p == nil || int(i) >= len(p.Keys) || p.Keys[i] != d.key || !p.Alive(i) {
			p, i = v.Find(last, d.key)
		}
		if p == nil {
			c.removed = append(c.removed, d.body)
			continue
		}
		last, next = p, i+1
		t.seen[p.Number].bodies[i] = d.body
		d.to = generations.PlaceOf(p.Number, i)
		if p.Stamps()[i] != d.stamp {
			c.changed[p.Number] = append(c.changed[p.Number], i)
		}
	}
}

// move gives the departed bodies their new places.
func (t *Tracker[K]) move() {
	c := &t.changes
	for n := range c.departed {
		t.places[c.departed[n].body] = c.departed[n].to
	}
	clear(c.departed)
	c.departed = c.departed[:0]
}

// appendChanged appends the bodies that have changed or been removed. It may append 0 too.
func (t *Tracker[K]) appendChanged(dst []Body) []Body {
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
func (t *Tracker[K]) add(key K, place generations.Place) Body {
	for len(t.free) == 0 {
		if len(t.keys) > 0 { // 0 is no body
			t.free = append(t.free, Body(len(t.keys)))
		}
		t.keys = append(t.keys, *new(K))
		t.places = append(t.places, 0)
		t.resting.addBody()
	}
	b := t.free[len(t.free)-1]
	t.free = t.free[:len(t.free)-1]
	t.keys[b], t.places[b] = key, place
	return b
}

// forgetRemoved frees the numbers of the bodies that the last update found removed. Its events
// needed their keys until now.
func (t *Tracker[K]) forgetRemoved() {
	for _, b := range t.changes.removed {
		t.keys[b] = *new(K)
	}
	t.free = append(t.free, t.changes.removed...)
	t.changes.removed = t.changes.removed[:0]
}

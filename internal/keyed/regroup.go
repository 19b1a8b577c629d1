package keyed

const (
	// A directory of fewer keys stays in cache, in whatever order it is visited.
	regroupFrom = 1024
	// Regrouping costs about as much as this many jumps for each key. Waiting
	// for that many keeps the total within twice the least possible.
	regroupCost = 3
)

// Regroup gives the keys new slots in the order that they are visited, if visits
// in a steady order have been jumping about in memory for long enough to pay
// for that. It reports whether it did, and calls swap to keep other slices in step.
func (d *Directory[K]) Regroup(swap func(i, j int)) bool {
	n := len(d.keys)
	if n < regroupFrom || d.jumps < regroupCost*uint64(n) {
		return false
	}

	// Each link that is followed is replaced by the complement of a new slot.
	next, ranked := d.next, int32(0)
	follow := func(slot int32) {
		for uint(slot) < uint(n) && next[slot] >= 0 {
			slot, next[slot] = next[slot], ^ranked
			ranked++
		}
	}
	follow(d.guess)
	lastOfRound := max(ranked-1, 0)
	for slot := range next {
		follow(int32(slot))
	}

	for i, c := range d.cells {
		if c.tag != 0 {
			d.cells[i].tag = ^next[c.tag-1] + 1
		}
	}
	for i := range next {
		for j := int(^next[i]); j != i; j = int(^next[i]) {
			next[i], next[j] = next[j], next[i]
			d.keys[i], d.keys[j] = d.keys[j], d.keys[i]
			swap(i, j)
		}
		next[i] = int32(i + 1)
	}
	d.last, d.guess, next[lastOfRound], d.jumps = lastOfRound, 0, 0, 0
	return true
}

// Regroup is [Directory.Regroup].
func (m *Map[K, V]) Regroup() {
	m.keys.Regroup(func(i, j int) { m.values[i], m.values[j] = m.values[j], m.values[i] })
}

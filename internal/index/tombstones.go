package index

import "github.com/spatial/spatial/internal/kernel"

// Tombstones marks the dead proxies of a grid, by index. A nil pointer marks none.
type Tombstones struct{ words []uint64 }

// NewTombstones returns room for the marks of a grid with so many proxies.
func NewTombstones(proxies int) *Tombstones { return &Tombstones{make([]uint64, (proxies+63)/64)} }

// Add marks the proxy at index.
func (t *Tombstones) Add(index int32) { t.words[index/64] |= 1 << (index % 64) }

// bit is 1 if the proxy at index is dead, and otherwise 0, so that a filter needs no branch.
func (t *Tombstones) bit(index int32) int {
	if t == nil {
		return 0
	}
	return int(t.words[uint32(index)/64] >> (uint32(index) % 64) & 1)
}

// liveSlots moves the slots of the items that are not dead to the front, and returns them.
func liveSlots(slots []int32, items []kernel.Item, dead *Tombstones) []int32 {
	n := 0
	for _, slot := range slots {
		slots[n] = slot
		n += 1 - dead.bit(items[slot].Index)
	}
	return slots[:n]
}

// livePairs moves the pairs that have no dead end to the front, and returns them.
func livePairs(pairs []Pair, deadA, deadB *Tombstones) []Pair {
	if deadA == nil && deadB == nil {
		return pairs
	}
	n := 0
	for _, p := range pairs {
		pairs[n] = p
		n += 1 - (deadA.bit(p.A) | deadB.bit(p.B))
	}
	return pairs[:n]
}

package keyed

import "github.com/spatial/spatial/internal/reuse"

// Map is a [Directory] with a value for each key. The zero Map is empty.
type Map[K comparable, V any] struct {
	keys   Directory[K]
	values []V
	lease  reuse.Lease
}

// Len returns the number of keys.
func (m *Map[K, V]) Len() int { return len(m.values) }

// Keys returns the key of each slot, as a read-only view.
func (m *Map[K, V]) Keys() []K { return m.keys.Keys() }

// Values returns the value of each slot.
func (m *Map[K, V]) Values() []V { return m.values }

// Find returns the value of key, or nil, and writes nothing. The pointer lasts
// until the next change of keys.
func (m *Map[K, V]) Find(key K) *V { return m.at(m.keys.Find(key)) }

// Visit is [Map.Find] that learns the order of its keys.
func (m *Map[K, V]) Visit(key K) *V { return m.at(m.keys.Visit(key)) }

func (m *Map[K, V]) at(slot int, ok bool) *V {
	if !ok {
		return nil
	}
	return &m.values[slot]
}

// Add adds key, which must be new and equal to itself.
func (m *Map[K, V]) Add(key K, value V) {
	m.keys.Add(key)
	m.values = append(m.values, value)
}

// Remove removes key and returns its value.
func (m *Map[K, V]) Remove(key K) (value V, ok bool) {
	slot, ok := m.keys.Find(key)
	if ok {
		value = m.values[slot]
		m.RemoveAt(slot)
	}
	return value, ok
}

// RemoveAt is [Directory.Remove].
func (m *Map[K, V]) RemoveAt(slot int) {
	m.keys.Remove(slot)
	m.values = SwapRemove(m.values, slot)
}

// Age ends a round of work, and lets go of memory that has long been far too big.
func (m *Map[K, V]) Age() {
	if m.keys.Expired(&m.lease) {
		m.keys.Shrink()
		m.values = append([]V(nil), m.values...)
	}
}

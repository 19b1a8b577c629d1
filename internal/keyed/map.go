package keyed

// Map is a [Directory] with a value for each key. The zero Map is empty.
type Map[K comparable, V any] struct {
	keys   Directory[K]
	values []V

	stayedSlack bool
}

// Len returns the number of keys.
func (m *Map[K, V]) Len() int { return len(m.values) }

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
	m.stayedSlack = m.stayedSlack && m.keys.Slack()
}

// Remove removes key and returns its value.
func (m *Map[K, V]) Remove(key K) (value V, ok bool) {
	slot, ok := m.keys.Find(key)
	if ok {
		value = m.values[slot]
		m.keys.Remove(slot)
		m.values = SwapRemove(m.values, slot)
	}
	return value, ok
}

// Age lets go of m's spare memory if it has been [Directory.Slack] ever since
// the last call.
func (m *Map[K, V]) Age() {
	if m.stayedSlack {
		m.keys.Shrink()
		m.values = append([]V(nil), m.values...)
	}
	m.stayedSlack = m.keys.Slack()
}

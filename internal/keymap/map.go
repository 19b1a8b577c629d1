// Package keymap handles the keys that users choose: it hashes them, packs the small
// ones into a proxy's ID, and keeps values by key in a [Map]. No order here ever
// depends on a hash, which differs between runs.
package keymap

import (
	"hash/maphash"
	"reflect"

	"github.com/spatial/spatial/internal/hashtable"
	"github.com/spatial/spatial/internal/reuse"
)

var (
	seed = maphash.MakeSeed()
	salt = maphash.String(seed, "salt")
)

// Hash returns a hash of key that lasts for one run of the program.
func Hash[K comparable](key K) uint32 {
	// Most keys are integers, whose bits can be mixed in a third of the time.
	if kind := reflect.TypeFor[K]().Kind(); kind >= reflect.Int && kind <= reflect.Uintptr {
		return hashtable.Hash(Pack(key) ^ salt)
	}
	return hashComparable(key)
}

// Map numbers its keys densely, and has a value for each. It also learns the order in
// which they are visited: a program walks its objects the same way at every tick, and
// checking a guess costs far less than hashing. The zero Map is empty.
type Map[K comparable, V any] struct {
	keys   hashtable.Table[K]
	values []V
	next   []int32 // for each number, the one that was visited after it
	last   int32   // the number of the last visit; like those in next, it may be out of range
	guess  int32   // next[last]
	lease  reuse.Lease
}

// Len returns the number of keys.
func (m *Map[K, V]) Len() int { return len(m.values) }

// Keys returns the keys by number, as a read-only view.
func (m *Map[K, V]) Keys() []K { return m.keys.Keys() }

// Values returns the values by number.
func (m *Map[K, V]) Values() []V { return m.values }

func (m *Map[K, V]) expects(key K) bool {
	keys := m.keys.Keys()
	return int(m.guess) < len(keys) && keys[m.guess] == key
}

// number returns the number of key, or -1.
func (m *Map[K, V]) number(key K) int32 {
	if m.expects(key) {
		return m.guess
	}
	return m.keys.Find(key, Hash(key))
}

// Find returns the value of key, or nil, and writes nothing. The pointer lasts
// until a key is added or removed.
func (m *Map[K, V]) Find(key K) *V {
	if number := m.number(key); number >= 0 {
		return &m.values[number]
	}
	return nil
}

// Visit is [Map.Find] that learns the order of its keys.
func (m *Map[K, V]) Visit(key K) *V {
	if m.expects(key) {
		m.last, m.guess = m.guess, m.next[m.guess]
		return &m.values[m.last]
	}
	number := m.keys.Find(key, Hash(key))
	if number < 0 {
		return nil
	}
	if number != m.last {
		m.learn(number)
	}
	return &m.values[number]
}

func (m *Map[K, V]) learn(number int32) {
	if int(m.last) < len(m.next) {
		m.next[m.last] = number
	}
	m.last, m.guess = number, m.next[number]
}

// Add gives key, which must be new and equal to itself, the number after the last.
func (m *Map[K, V]) Add(key K, value V) {
	m.keys.Dense = true
	m.values = append(m.values, value)
	m.next = append(m.next, 0)
	m.learn(m.keys.Add(key, Hash(key)))
}

// Remove removes key and returns its value.
func (m *Map[K, V]) Remove(key K) (value V, ok bool) {
	number := m.number(key)
	if number < 0 {
		return value, false
	}
	value = m.values[number]
	m.RemoveAt(int(number))
	return value, true
}

// RemoveAt removes the key that has a number, and gives that number to the last key.
func (m *Map[K, V]) RemoveAt(number int) {
	m.keys.Remove(int32(number))
	m.values = reuse.SwapRemove(m.values, number)
	m.next = reuse.SwapRemove(m.next, number)
}

// Age ends a round of work, and lets go of memory that has long been far too big.
func (m *Map[K, V]) Age() {
	const bytesPerKey = 32 // roughly, with its place in the hash table
	if !m.lease.Expired(len(m.next)*bytesPerKey, cap(m.next)*bytesPerKey) {
		return
	}
	keys := hashtable.Table[K]{Dense: true}
	for number, key := range m.keys.Keys() {
		keys.Add(key, m.keys.HashOf(number))
	}
	m.keys, m.values, m.next = keys, reuse.Clone(m.values), reuse.Clone(m.next)
}

// Package hashtrie holds a map whose old versions stay readable while it changes.
// Realms use it to publish which realm each body is in, and what each realm holds.
package hashtrie

import (
	"github.com/spatial/spatial/internal/keymap"
	"github.com/spatial/spatial/internal/refcount"
	"github.com/spatial/spatial/internal/reuse"
)

// A node splits by branchBits of the hash when it has more than leafSize entries.
// Both are small because a change copies a whole node at each depth.
const (
	branchBits = 2
	branches   = 1 << branchBits
	leafSize   = 16

	// nodeBytes is roughly the size of a node with its entries.
	nodeBytes = 512
)

// Holder is a value that must know how many nodes refer to it.
type Holder interface {
	Retain()
	Release()
}

// Map is the writer's side of a hash trie. A change copies the nodes on its path
// that a [Version] still holds, so it costs the logarithm of the size, and a new
// version costs nothing more. The zero Map is empty.
type Map[K comparable, V Holder] struct {
	root  *refcount.Shared[node[K, V]]
	nodes refcount.Pool[node[K, V]]
}

// Version is a [Map] as it was. The zero Version is empty.
type Version[K comparable, V Holder] struct{ root *refcount.Shared[node[K, V]] }

// A node has either children or entries, and is never empty.
type node[K comparable, V Holder] struct {
	size     int // of the subtree
	children [branches]*refcount.Shared[node[K, V]]
	entries  []entry[K, V]
}

type entry[K comparable, V Holder] struct {
	key   K
	value V
}

func (n *node[K, V]) isLeaf() bool { return len(n.entries) == n.size }

func (n *node[K, V]) find(key K) int {
	for i := range n.entries {
		if n.entries[i].key == key {
			return i
		}
	}
	return -1
}

func (n *node[K, V]) reset() {
	for _, child := range n.children {
		release(child)
	}
	for _, e := range n.entries {
		e.value.Release()
	}
	clear(n.entries)
	*n = node[K, V]{entries: n.entries[:0]}
}

func release[K comparable, V Holder](s *refcount.Shared[node[K, V]]) { s.Release((*node[K, V]).reset) }

// Version returns a new hold on m as it is now.
func (m *Map[K, V]) Version() Version[K, V] { return Version[K, V]{m.root.Retain()} }

// Release ends the hold.
func (v Version[K, V]) Release() { release(v.root) }

// Len returns the number of keys.
func (v Version[K, V]) Len() int {
	if v.root == nil {
		return 0
	}
	return v.root.Value.size
}

// Get returns the value of key.
func (v Version[K, V]) Get(key K) (value V, ok bool) {
	for s, hash := v.root, keymap.Hash(key); s != nil; s, hash = s.Value.children[hash%branches], hash>>branchBits {
		if i := s.Value.find(key); i >= 0 {
			return s.Value.entries[i].value, true
		}
	}
	return value, false
}

// Put adds key or replaces its value, and takes over the caller's hold on value.
func (m *Map[K, V]) Put(key K, value V) { m.put(&m.root, entry[K, V]{key, value}, keymap.Hash(key), 0) }

// put returns the number of keys that it added.
func (m *Map[K, V]) put(at **refcount.Shared[node[K, V]], e entry[K, V], hash uint32, shift uint) (added int) {
	n := m.own(at)
	if i := n.find(e.key); i >= 0 {
		n.entries[i].value.Release()
		n.entries[i] = e
		return 0
	}
	if n.isLeaf() && (n.size < leafSize || shift >= 32) {
		n.entries = append(n.entries, e)
		n.size++
		return 1
	}
	for _, old := range n.entries {
		hash := keymap.Hash(old.key)
		m.put(&n.children[hash>>shift%branches], old, hash, shift+branchBits)
	}
	if len(n.entries) > 0 {
		n.entries = nil // most nodes are never copied again, so it would be idle for good
	}
	added = m.put(&n.children[hash>>shift%branches], e, hash, shift+branchBits)
	n.size += added
	return added
}

// Delete removes key, which must be in m.
func (m *Map[K, V]) Delete(key K) {
	for at, hash := &m.root, keymap.Hash(key); ; hash >>= branchBits {
		if (*at).Value.size == 1 {
			release(*at)
			*at = nil
			return
		}
		n := m.own(at)
		if !n.isLeaf() && n.size <= leafSize/2 {
			n.flatten()
		}
		n.size--
		if i := n.find(key); i >= 0 {
			n.entries[i].value.Release()
			n.entries = reuse.SwapRemove(n.entries, i)
			return
		}
		at = &n.children[hash%branches]
	}
}

// flatten makes n a leaf, so that depth follows the size down as well as up.
func (n *node[K, V]) flatten() {
	n.entries = n.appendRetained(n.entries)
	for i, child := range n.children {
		release(child)
		n.children[i] = nil
	}
}

// appendRetained appends the entries of n's subtree, with a new hold on each.
func (n *node[K, V]) appendRetained(dst []entry[K, V]) []entry[K, V] {
	for _, e := range n.entries {
		e.value.Retain()
	}
	dst = append(dst, n.entries...)
	for _, child := range n.children {
		if child != nil {
			dst = child.Value.appendRetained(dst)
		}
	}
	return dst
}

// own makes *at a node that no version can see, and returns it. The nodes above
// must be owned already.
func (m *Map[K, V]) own(at **refcount.Shared[node[K, V]]) *node[K, V] {
	old := *at
	if old.Exclusive() {
		return &old.Value
	}
	*at = m.nodes.Take(nodeBytes)
	n := &(*at).Value
	if n.entries == nil {
		n.entries = make([]entry[K, V], 0, leafSize)
	}
	if old == nil {
		return n
	}
	if n.size = old.Value.size; old.Value.isLeaf() {
		n.entries = old.Value.appendRetained(n.entries)
	}
	for i, child := range old.Value.children {
		n.children[i] = child.Retain()
	}
	release(old)
	return n
}

// Age ends a round of work, and lets go of spare nodes that have long been too many.
// How many are in use wavers as keys come and go, by a few dozen and a share of the size.
func (m *Map[K, V]) Age() { m.nodes.Age(nodeBytes * (32 + Version[K, V]{m.root}.Len()/128)) }

package chunkmap

import (
	"github.com/spatial/spatial/internal/radix"
	"github.com/spatial/spatial/internal/reuse"
)

// groups is a counting sort. For each value of a small key, it lists the indices at which
// a slice has that key.
type groups struct {
	starts  reuse.Of[int32] // of each key's run in indices, and then the end of the last
	indices reuse.Of[int32]
}

// rebuild sorts keys, all of which are below n.
func (g *groups) rebuild(keys []int32, n int) {
	g.reserve(len(keys), n)
	g.fill(keys)
}

// reserve is the first half of rebuild, for so many keys.
func (g *groups) reserve(keys, n int) {
	g.starts.Resize(n + 1)
	g.indices.Resize(keys)
}

// fill is the second half of rebuild.
func (g *groups) fill(keys []int32) {
	// The cursor of a key is kept in the start of the next key, which is where it ends up.
	clear(g.starts.S)
	cursors, indices := g.starts.S[1:], g.indices.S
	for _, key := range keys {
		cursors[key]++
	}
	radix.CountsToStarts(cursors)
	for i, key := range keys {
		at := cursors[key]
		indices[at] = int32(i)
		cursors[key] = at + 1
	}
}

func (g *groups) count(key int) int32 { return g.starts.S[key+1] - g.starts.S[key] }

// of returns the indices that have key, ascending, or nil. An append to it copies.
func (g *groups) of(key int) []int32 {
	start, end := g.starts.S[key], g.starts.S[key+1]
	if start == end {
		return nil
	}
	return g.indices.S[start:end:end]
}

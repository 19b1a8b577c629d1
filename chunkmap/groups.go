package chunkmap

import (
	"github.com/spatial/spatial/internal/radix"
	"github.com/spatial/spatial/internal/reuse"
)

// groups lists the indices of a slice of small keys, key by key.
type groups struct {
	starts  reuse.Of[int32]
	indices reuse.Of[int32]
}

// rebuild counts, then fills. Every key must be below n.
func (g *groups) rebuild(keys []int32, n int) {
	// Each key's cursor is one place after its start, and so ends as the next key's start.
	starts := g.starts.Resize(n + 1)
	clear(starts)
	cursors := starts[1:]
	for _, key := range keys {
		cursors[key]++
	}
	radix.CountsToStarts(cursors)
	indices := g.indices.Resize(len(keys))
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

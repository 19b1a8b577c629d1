package index

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// Stats has the fields of hashgrid.Stats, which describes them. The type of a level is a
// parameter so that the one struct converts to the other.
type Stats[L ~levelStats] struct {
	Kernel      string
	Proxies     int
	Levels      []L
	Entries     int
	Oversized   int
	FullestCell int
	Bytes       int
}

type levelStats = struct {
	CellSize float32
	Origin   geom.Vec3
	Proxies  int
	Entries  int
	Sides    geom.Vec3
}

// Describe sums up the grids of a list, dead proxies included.
func Describe[L ~levelStats](list List) Stats[L] {
	s := Stats[L]{Kernel: kernel.Name()}
	for _, part := range list {
		g := part.Grid
		s.Proxies += g.kept
		s.Bytes += g.bytes()
		s.FullestCell = max(s.FullestCell, g.FullestBucket())
		for i := range g.levels {
			l := &g.levels[i]
			if !l.hasCells() {
				if !g.scanned() {
					s.Oversized += l.root().Len()
				}
				continue
			}
			s.Levels = append(s.Levels, L{l.cellSize, geom.FromArray(l.Origin), l.root().Len(), l.entries(), l.sides})
			s.Entries += l.entries()
		}
	}
	return s
}

// FullestBucket returns the most entries in one bucket.
func (g *Grid) FullestBucket() (entries int) {
	for i := range g.levels {
		entries = max(entries, int(g.levels[i].fullest))
	}
	return entries
}

// LevelOf returns the level that holds the proxy at index, if one with cells does.
func (g *Grid) LevelOf(index int) (level int, ok bool) {
	if index < 0 || index >= g.Len() {
		return 0, false
	}
	for i := range g.levels {
		if l := &g.levels[i]; l.hasCells() && g.slots[index] < l.root().To {
			return i, true
		}
	}
	return 0, false
}

func (s *storage) bytes() int {
	total := reuse.Bytes(s.items) + reuse.Bytes(s.slots) + reuse.Bytes(s.levels) + reuse.Bytes(s.nodes) + reuse.Bytes(s.runLayers) +
		reuse.Bytes(s.entries.Words) + reuse.Bytes(s.entries.Slots)
	for _, l := range s.levels[:cap(s.levels)] {
		total += reuse.Bytes(l.starts) + reuse.Bytes(l.tree) + l.groups.bytes()
	}
	if s.builder != nil {
		total += s.builder.bytes()
	}
	return total
}

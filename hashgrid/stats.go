package hashgrid

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

// Stats describes how a grid holds its proxies.
type Stats struct {
	Kernel      string       // "avx2", "neon" or "portable"
	Proxies     int          // proxies that Rebuild kept
	Levels      []LevelStats // none if the proxies are so few that they are scanned
	Entries     int          // one for each cell of each proxy
	Oversized   int          // proxies too large or too remote for any level, which every query tests
	FullestCell int          // the most entries in one bucket
	Bytes       int          // memory held, scratch included
}

// LevelStats describes the proxies that share one cell size.
type LevelStats struct {
	CellSize float32
	Origin   geom.Vec3 // a corner of a cell
	Proxies  int
	Entries  int
}

// Stats describes the last rebuild. It reads every bucket, and allocates Levels.
func (g *Grid) Stats() Stats {
	s := Stats{Kernel: kernel.Name(), Proxies: g.kept, Bytes: g.bytes()}
	for i := range g.levels {
		l := &g.levels[i]
		if !l.hasCells() {
			if !g.scanned() {
				s.Oversized = l.root().Len()
			}
			continue
		}
		s.Levels = append(s.Levels, LevelStats{l.cellSize, geom.FromArray(l.Origin), l.root().Len(), l.entries()})
		s.Entries += l.entries()
		for bucket, end := range l.starts[1:] {
			s.FullestCell = max(s.FullestCell, int(end-l.starts[bucket]))
		}
	}
	return s
}

// LevelOf returns the position in Stats.Levels of the level that holds the
// proxy at index. It returns false if the proxy is oversized, scanned or left out.
func (g *Grid) LevelOf(index int) (level int, ok bool) {
	for i := range g.levels {
		if l := &g.levels[i]; l.hasCells() && g.slots[index] < l.root().To {
			return i, true
		}
	}
	return 0, false
}

func (s *storage) bytes() int {
	total := reuse.Bytes(s.items) + reuse.Bytes(s.slots) + reuse.Bytes(s.levels) +
		reuse.Bytes(s.entries.Words) + reuse.Bytes(s.entries.Slots)
	for _, l := range s.levels[:cap(s.levels)] {
		total += reuse.Bytes(l.starts) + reuse.Bytes(l.tree)
	}
	if s.builder != nil {
		total += s.builder.bytes()
	}
	return total
}

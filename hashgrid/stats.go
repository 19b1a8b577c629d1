package hashgrid

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/index"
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
	CellSize float32   // the shortest side of a cell
	Origin   geom.Vec3 // a corner of a cell
	Proxies  int
	Entries  int
	// Sides is the size of a cell on each axis. It is over CellSize on an axis along which the
	// boxes are long or all overlap, and may be infinite there.
	Sides geom.Vec3
}

// Stats describes the last rebuild. It allocates Levels.
func (g *Grid) Stats() Stats { return Stats(index.Describe[LevelStats](index.List{g.part()})) }

// LevelOf returns the position in Stats.Levels of the level that holds the proxy at index.
// It returns false if the proxy is oversized, scanned or left out, or if there is none.
func (g *Grid) LevelOf(index int) (level int, ok bool) { return g.grid.LevelOf(index) }

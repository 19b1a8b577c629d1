// Package occupancy finds which cubic [Chunks] hold the center of a proxy. It is
// the part of a chunk map that tiers need too: it lists no chunk's members.
package occupancy

import "github.com/spatial/spatial/hashgrid"

// Chunks is a set of occupied chunks. Each has two numbers from 0: its sight, in
// the order that the proxies reach them, and its rank, by Z, then Y, then X.
type Chunks struct {
	coords []Coord  // the finder's, by sight
	sights []uint64 // the sorter's, by rank

	finder finder
	sorter sorter
}

// Rebuild finds the chunks of proxies, and fills sights with that of each proxy.
// The size must be positive and finite.
func (c *Chunks) Rebuild(sights []int32, proxies []hashgrid.Proxy, size float32) {
	c.coords = c.finder.find(sights, proxies, size)
	c.sights = c.sorter.sort(c.coords)
}

// Len returns the number of chunks.
func (c *Chunks) Len() int { return len(c.coords) }

// Sight returns the sight of the chunk that has a rank.
func (c *Chunks) Sight(rank int) int { return int(c.sights[rank]) }

// Coord returns the position of the chunk that has a rank.
func (c *Chunks) Coord(rank int) Coord { return c.coords[c.sights[rank]] }

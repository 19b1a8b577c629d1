package grid64

import (
	"fmt"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

// Proxy stands for one object. Two proxies pair when their boxes overlap and each
// is on some layer that the other does not ignore. The zero Proxy is a
// placeholder that keeps indices stable, and is skipped.
type Proxy struct {
	ID      uint64 // the caller's number; never interpreted, and need not be unique
	Bounds  AABB
	Layers  layers.Mask // the layers it is on
	Ignores layers.Mask // the layers it does not pair with
}

// Check returns nil if p can be indexed, and otherwise an error that wraps
// [hashgrid.ErrInvalidProxy] and names the fault.
func (p Proxy) Check() error {
	b, fault := p.Bounds, "lies wholly at infinity"
	switch {
	case p.indexable():
		return nil
	case b.Valid():
		fault = "is on no layer"
	case b != p.Bounds:
		fault = "has a NaN"
	case !b.meets(&b):
		fault = "is inverted"
	}
	return fmt.Errorf("%w: its box %v %s", hashgrid.ErrInvalidProxy, b, fault)
}

func (p *Proxy) indexable() bool { return p.Layers != layers.Mask{} && p.Bounds.valid() }

// sees returns the layers that p does not ignore.
func (p *Proxy) sees() layers.Mask { return layers.All().Without(p.Ignores) }

// pairs reports whether two valid proxies pair.
func (p *Proxy) pairs(q *Proxy) bool {
	return p.Bounds.meets(&q.Bounds) && p.Layers.Overlaps(q.sees()) && q.Layers.Overlaps(p.sees())
}

// Options configures a grid. No option changes a result or its order.
type Options struct {
	// Workers is [hashgrid.Options.Workers] for the grid of each cluster. It
	// applies to Rebuild and AppendPairs.
	Workers int
}

// Grid indexes the proxies of its last rebuild. Between rebuilds, any number of
// goroutines may query it. The zero Grid is empty, and must not be copied.
//
// If a query's own loop or callback rebuilds the grid, the query panics when it resumes.
type Grid struct {
	_        reuse.NoCopy
	rebuilds reuse.Rebuilds
	options  Options
	proxies  reuse.Of[Proxy]
	regions  reuse.Of[region] // each after the one that holds it
	standIns reuse.Of[Proxy]  // each inner region has a run of these
	builder  builder
}

// New returns an empty grid.
func New(o Options) *Grid { return &Grid{options: o} }

// Len returns the length of the slice that was given to Rebuild.
func (g *Grid) Len() int { return len(g.proxies.S) }

// Proxy returns the proxy that was given to Rebuild at index, even one that it
// left out.
func (g *Grid) Proxy(index int) Proxy { return g.proxies.S[index] }

// Rebuild replaces the grid's proxies. It copies them, so the caller may reuse
// the slice, and for a steady scene it allocates nothing.
//
// A proxy whose box is invalid, or that is on no layer, is left out. Rebuild
// indexes all the rest, and then returns an error that wraps
// [hashgrid.ErrInvalidProxy]. The zero Proxy is left out without an error. More
// than [hashgrid.MaxProxies] is an error that leaves the grid as it was.
func (g *Grid) Rebuild(proxies []Proxy) error {
	if len(proxies) > hashgrid.MaxProxies {
		return fmt.Errorf("grid64: %d proxies are more than the limit of %d", len(proxies), hashgrid.MaxProxies)
	}
	invalid, first := g.build(proxies)
	if invalid == 0 {
		return nil
	}
	return fmt.Errorf("grid64: left out %d of %d proxies; the first is index %d (ID %d): %w",
		invalid, len(proxies), first, proxies[first].ID, proxies[first].Check())
}

package particles

import (
	"errors"
	"fmt"
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/reuse"
)

const (
	// MaxPoints is the most points that one cloud takes.
	MaxPoints = 1 << 26
	// MaxNeighbors is the greatest total length of a cloud's lists, which is twice its
	// number of pairs. Either form of that many results takes 8 GiB.
	MaxNeighbors = math.MaxInt32
)

// ErrInvalidPoint is wrapped by the error for a point that is not finite.
var ErrInvalidPoint = errors.New("invalid point")

// Options configures a cloud.
type Options struct {
	// Period is the size at which each axis wraps around. The default, 0, leaves it open.
	Period geom.Vec3
	// Workers is the most goroutines that rebuild or search the cloud, the caller's
	// included. Results have the same order at any count, and a small input starts none.
	Workers int
}

// Cloud indexes the points of its last rebuild. The zero Cloud is empty, and has a
// radius of 0 in open space. A Cloud must not be copied.
//
// Any number of goroutines may use a cloud at once, except during Rebuild.
type Cloud struct {
	_       reuse.NoCopy
	options Options
	radius  float32
	table   table

	// The points are wrapped into the period and sorted by bucket. The position of a point
	// in that order is its slot. Those that are not finite come last.
	sorted   columns
	starts   reuse.Of[uint32] // the first slot of each bucket, and the end of the last
	points   int              // as given to Rebuild
	kept     int              // the points that are in buckets
	crowding int64            // the sum of the squares of the buckets' sizes

	sorter sorter
}

// New returns an empty cloud. It panics if a period is negative, NaN or infinite.
func New(o Options) *Cloud {
	if p := o.Period; !p.Finite() || min(p.X, p.Y, p.Z) < 0 {
		panic(fmt.Sprintf("particles: Period is %v, but must be finite and not negative; 0 leaves an axis open", p))
	}
	return &Cloud{options: o}
}

// Rebuild replaces the cloud's points and its radius. It copies the points, which may
// lie anywhere, outside the period too. At a steady size it allocates nothing.
//
// A point that is not finite is left out, and has no neighbors. Rebuild indexes all the
// rest, and then returns an error that wraps [ErrInvalidPoint].
//
// A radius of 0 pairs equal points. One that is negative, NaN or over half a period is
// an error that leaves the cloud as it was, and so is more than [MaxPoints]. More than
// [MaxNeighbors] is an error after which no point has any neighbor.
func (c *Cloud) Rebuild(points []geom.Vec3, radius float32) error {
	if len(points) > MaxPoints {
		return fmt.Errorf("particles: %d points are more than the limit of %d", len(points), MaxPoints)
	}
	if err := c.checkRadius(radius); err != nil {
		return err
	}
	c.radius = radius
	c.sort(points)

	if c.exceeds(MaxNeighbors) {
		c.kept, c.crowding = 0, 0
		return fmt.Errorf("particles: within a radius of %v, the %d points have more than the limit of %d neighbors in all",
			radius, len(points), MaxNeighbors)
	}
	if c.kept < c.points {
		first := c.sorted.Index[c.kept]
		return fmt.Errorf("particles: left out %d of %d points; the first is index %d: %w: %v is not finite",
			c.points-c.kept, c.points, first, ErrInvalidPoint, points[first])
	}
	return nil
}

func (c *Cloud) checkRadius(radius float32) error {
	if !(radius >= 0) {
		return fmt.Errorf("particles: the radius is %v, but must be 0 or more", radius)
	}
	for axis, period := range components(c.options.Period) {
		if period > 0 && 2*radius > period {
			return fmt.Errorf("particles: the radius %v is over half the period of %v on %c", radius, period, "XYZ"[axis])
		}
	}
	return nil
}

func components(v geom.Vec3) [3]float32 { return [3]float32{v.X, v.Y, v.Z} }

// columns is reusable storage for points.
type columns struct {
	kernel.Particles
	lease reuse.Lease
}

// hold makes room for n points. What the columns then contain is unspecified.
func (c *columns) hold(n int) {
	n += kernel.Padding
	if c.lease.Expired(4*n, reuse.Bytes(c.X)) {
		c.Particles = kernel.Particles{}
	}
	c.X = reuse.Resize(c.X[:0], n)
	c.Y = reuse.Resize(c.Y[:0], n)
	c.Z = reuse.Resize(c.Z[:0], n)
	c.Index = reuse.Resize(c.Index[:0], n)
}

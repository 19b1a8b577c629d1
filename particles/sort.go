package particles

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/reuse"
)

// noBounds is the box around no points.
var noBounds = geom.AABB{Min: geom.V(infinity, infinity, infinity), Max: geom.V(-infinity, -infinity, -infinity)}

// sorter is the scratch of a rebuild.
type sorter struct {
	given   []geom.Vec3 // the caller's points
	points  []geom.Vec3 // the same slice, or in periodic space the wrapped copy
	wrapped reuse.Of[geom.Vec3]
	bounds  reuse.Of[geom.AABB] // of each part
	buckets reuse.Of[uint32]    // of each point
}

// sort is a counting sort of the points by bucket. It moves only their indexes, and then
// fetches the coordinates, so that no two workers write to the same cache line.
func (c *Cloud) sort(points []geom.Vec3) {
	s, n, parts := &c.sorter, len(points), partsOf(len(points))
	c.points = n
	c.sorted.hold(n)
	s.buckets.Resize(n)
	s.bounds.Resize(parts)
	s.given, s.points = points, points
	if c.periodic() {
		s.points = s.wrapped.Resize(n)
	}
	team := startTeam(parallel.Limit(min(c.options.Workers, n/pointsPerWorker)))
	defer stopTeam(team)

	share(team, parts, c, (*Cloud).bound)
	bounds := noBounds
	for _, b := range s.bounds.S {
		bounds = bounds.Union(b)
	}
	c.table.layOut(bounds, n, c.radius, c.options.Period)
	share(team, parts, c, (*Cloud).locate)
	c.orderIndexes()
	share(team, parts, c, (*Cloud).fetch)
	s.given, s.points = nil, nil
}

func (c *Cloud) periodic() bool { return c.options.Period != geom.Vec3{} }

// bound wraps one part of the points, and finds the box around it.
func (c *Cloud) bound(_, part int) {
	from, to := rangeOf(part, c.points)
	s := &c.sorter
	points := s.points[from:to]
	if c.periodic() {
		period := c.options.Period
		for i, p := range s.given[from:to] {
			points[i] = wrapPoint(p, period)
		}
	}
	s.bounds.S[part] = noBounds
	kernel.Best.BoundParticles(&s.bounds.S[part], points)
}

// locate finds the buckets of one part of the points.
func (c *Cloud) locate(_, part int) {
	from, to := rangeOf(part, c.points)
	kernel.Best.LocateParticles(c.sorter.buckets.S[from:to], c.sorter.points[from:to], &c.table.ParticleTable)
}

// orderIndexes gives each point its slot, and each bucket its start.
func (c *Cloud) orderIndexes() {
	// One more bucket holds the points that are not finite.
	starts := c.starts.Resize(int(c.table.Buckets) + 2)
	clear(starts)
	// The cursor of a bucket ends where the next bucket starts.
	buckets, cursors := c.sorter.buckets.S, starts[1:]
	for _, bucket := range buckets {
		cursors[bucket]++
	}
	slot, crowding := uint32(0), int64(0)
	for bucket, count := range cursors[:c.table.Buckets] {
		cursors[bucket] = slot
		slot += count
		crowding += int64(count) * int64(count)
	}
	cursors[c.table.Buckets] = slot
	c.kept, c.crowding = int(slot), crowding

	indexes := c.sorted.Index
	for index, bucket := range buckets {
		slot := cursors[bucket]
		cursors[bucket] = slot + 1
		indexes[slot] = int32(index)
	}
}

// fetch copies the coordinates of one part of the slots.
func (c *Cloud) fetch(_, part int) {
	from, to := rangeOf(part, c.points)
	points, indexes := c.sorter.points, c.sorted.Index[from:to]
	x, y, z := c.sorted.X[from:to], c.sorted.Y[from:to], c.sorted.Z[from:to]
	for i, index := range indexes {
		p := &points[index]
		x[i], y[i], z[i] = p.X, p.Y, p.Z
	}
}

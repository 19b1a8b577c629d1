package main

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

// paddingShare of a level's largest coordinate is added around each triangle's
// box. The triangle's test and the box's round differently, so without it a
// grazing hit might never be offered. It is 8 to 16 steps of a float32.
const paddingShare = 1.0 / (1 << 20)

var anyDistance = float32(math.Inf(1))

// level is triangles, and a grid that has the box of each at the same index.
type level struct {
	triangles []triangle
	bounds    geom.AABB
	grid      hashgrid.Grid
	hits      []hashgrid.Hit
}

// newLevel needs at least one triangle.
func newLevel(triangles []triangle) (*level, error) {
	l := &level{triangles: triangles, bounds: triangles[0].bounds()}
	for _, t := range triangles {
		l.bounds = l.bounds.Union(t.bounds())
	}
	lo, hi := l.bounds.Min, l.bounds.Max
	padding := paddingShare * max(-lo.X, -lo.Y, -lo.Z, hi.X, hi.Y, hi.Z)
	proxies := make([]hashgrid.Proxy, len(triangles))
	for i, t := range triangles {
		proxies[i] = hashgrid.Proxy{ID: uint64(i), Bounds: t.bounds().Grow(padding), Layers: layers.Of(0)}
	}
	return l, l.grid.Rebuild(proxies)
}

// pick returns the first triangle that r meets.
func (l *level) pick(r ray.Ray) (hashgrid.Hit, bool) {
	hit, ok := l.grid.RaycastFunc(r, anyDistance, layers.All(), func(h hashgrid.Hit) (hashgrid.Hit, bool) {
		var meets bool
		h.T, meets = l.triangles[h.Index].raycast(r)
		return h, meets
	})
	if ok {
		hit.Normal = l.triangles[hit.Index].normal()
	}
	return hit, ok
}

// appendClear appends, for each ray, whether nothing lies between its origin and
// the end of its Dir.
//
// One batch finds the first box on every ray. That settles a ray that meets no
// box, and one that the triangle in its first box stops. The rest go on singly.
func (l *level) appendClear(dst []bool, sights []ray.Ray) []bool {
	l.hits = l.grid.AppendClosestHits(l.hits[:0], sights, 1, layers.All())
	for i, first := range l.hits {
		blocked := first.Index >= 0 && (l.blocks(first, sights[i]) || l.anyBlocks(sights[i]))
		dst = append(dst, !blocked)
	}
	return dst
}

func (l *level) anyBlocks(sight ray.Ray) bool {
	for hit := range l.grid.RayHits(sight, 1, layers.All()) {
		if l.blocks(hit, sight) {
			return true
		}
	}
	return false
}

func (l *level) blocks(box hashgrid.Hit, sight ray.Ray) bool {
	t, meets := l.triangles[box.Index].raycast(sight)
	return meets && t <= 1
}

// closestPoint returns the point of the surface that is nearest to p. The boxes
// come nearest first, and no triangle is nearer than its box, so the search ends
// at the first box that is farther than the best point.
func (l *level) closestPoint(p geom.Vec3) (closest geom.Vec3) {
	least := anyDistance
	for box := range l.grid.Neighbors(p, anyDistance, layers.All()) {
		if box.Distance >= least {
			break
		}
		point := l.triangles[box.Index].closest(p)
		if distance := point.Sub(p).Length(); distance < least {
			closest, least = point, distance
		}
	}
	return closest
}

// Package grid64 is the broad phase for worlds that outgrow float32, such as a
// solar system with centimeter objects.
//
// Give a [Grid] its proxies with [Grid.Rebuild], and then ask for
//
//   - pairs: [Grid.AppendPairs], [Grid.AppendPairsWith] and [Grid.Pairs]
//   - what is in a box or a sphere: [Grid.AppendOverlapping]
//   - casts: [Grid.Raycast], [Grid.Shapecast], [Grid.RayHits] and [Grid.SweepHits]
//   - neighbors: [Grid.Nearest], [Grid.AppendNearest] and [Grid.Neighbors]
//
// Every answer is what a scan gives with [AABB.Overlaps], [Sphere.Overlaps],
// [Ray.Intersect], [Sweep.Intersect] or [AABB.Distance], bit for bit. Names and
// rules are those of [hashgrid.Grid], whose engine does the searching: each
// cluster of proxies gets a float32 grid around an origin of its own.
package grid64

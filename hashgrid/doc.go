// Package hashgrid is the broad phase: a flat hash grid that is rebuilt from
// every object's box each tick, and then answers questions about them.
//
//   - Index a slice of [Proxy] values with [Grid.Rebuild].
//   - Find what overlaps with [Grid.AppendPairs], or between two grids with
//     [Grid.AppendPairsWith]. Carry solver state from tick to tick with
//     [SortPairs] and [AppendMatches].
//   - Search a box, sphere, capsule, oriented box, cone or frustum with
//     [Grid.AppendOverlapping].
//   - Cast a ray with [Grid.Raycast], and a box with [Grid.Shapecast].
//   - Move a character with [Grid.AppendSlide].
//   - Find what is closest with [Grid.Nearest] and [Grid.AppendNearest].
//   - Loop over results in order, with a test of your own, using [Grid.RayHits],
//     [Grid.SweepHits] and [Grid.Neighbors].
//   - Speed up a level that does not change with [Grid.Optimize], and cast many
//     rays at once with [Grid.AppendClosestHits].
//   - See how a scene is held with [Grid.Stats].
//
// Every answer is exactly what a scan of the proxies gives with the exported
// predicate. Where no order is stated, it depends only on the proxies and
// [Options.CellSize], and may change between releases.
//
// Queries write nothing shared and allocate only to grow their result. Any
// number may run at once, and a callback may query again, but none may overlap
// a rebuild of the same grid.
package hashgrid

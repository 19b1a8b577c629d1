// Package index is the engine: it builds a [Grid], and searches a [List] of them. The public
// packages check arguments, give results their own types, and call it.
//
// # Files
//
// Each job reads from the top of the file that is named for it: build.go, pairs.go,
// volume.go, cast.go and nearest.go. Files that begin with the same word hold its details.
// grid.go and list.go have the types that they share, plan.go chooses the cells for a build,
// tree.go builds the trees that searches go down, and ranking.go puts results in order. The loops
// over arrays are in package kernel, in files with the same names. docs/grid.md explains the design.
//
// # Glossary
//
//   - A proxy is an object's box, layers and ID. Its index is its place in the caller's slice.
//   - An item is the grid's copy of a proxy. Its slot is its place among the grid's items.
//   - A level is the items that share one cell size. The last may have no cells, and is
//     then the oversized list, or all of a grid that is too small to need cells.
//   - A quantum is 1/128 of a cell's side, and the unit of coordinates within a level. A cell is
//     usually a cube, but is longer on an axis along which the level's boxes are long.
//   - An entry says that an item covers a cell. It is the item's slot and a word, which is
//     the item's box clipped to that cell, in quanta, packed into 64 bits.
//   - A bucket is a run of entries: those of one cell, or of the cells that hash alike.
//     A word's tag tells those cells apart.
//   - A group is the entries of a crowded bucket that have like masks. See build_groups.go.
//   - A band is up to 64 consecutive entries of a bucket, with which an earlier one is compared.
//   - A join finds the pairs within one level, or between two.
//   - A record is an entry that is not yet in its bucket.
//   - A probe is a query's box, packed so that one addition compares it with a word.
//   - A block is a cube of cells. Items are stored block by block, and the level's tree
//     groups the blocks so that a search can skip empty space.
//     A leaf of it holds one block or a few, and a tally is a block and its number of items.
//   - A wide tree has up to eight children in a node, each in a lane of a vector, so that one test
//     covers them all. Each level has a wide copy of its tree.
//   - The optimized tree is a wide tree over the whole grid, in which each item is a leaf.
//   - A batch is some items, cells or rays that go through the kernels together.
//   - A share is one worker's consecutive part of a job.
//   - A part is a grid and its tombstones, which mark the proxies that have died since it
//     was built. A list is some parts, and a position is a part's number and an index.
//   - A cast is a ray or a moving box. A beam is a cast in the quanta of one level, and a
//     pulse is the beam's integer unit of time.
//   - A walk follows a beam from cell to cell. A descent goes down a wide tree. A ring is the cells
//     just outside those that a nearest search has visited.
//   - A route is one of the two ways to search a grid: by its levels, or by its optimized tree.
//   - A heap is a great many boxes at one spot, and a rare layer is one that few items are on.
//   - A measure is a hit's T or a neighbor's distance. A result's key is its measure and its position
//     in one integer, so that comparing keys gives the order of results.
//   - A ranking keeps the results with the least keys. Its bound is the largest measure
//     that could still get in, and falls as it fills. A limit is a bound in the units of some kernel.
//     Bounds, in the plural, are always a box.
//   - A round is one search for the next few results, when a caller takes them one by one.
//
// # A rebuild
//
// [Grid.Rebuild] plans a cell size from a sample, and copies the proxies that suit it into slots,
// block by block. It makes a record for each cell of each item, counts the records by bucket,
// and moves them there as entries. If the counts show a crowd that the sample missed, it
// makes the level again for that crowd. The proxies that are left get the next level.
//
// # Pairs
//
// [Part.AppendPairs] joins each level with itself and with each other. A join adds probes to the
// words of a bucket, and tests the real boxes of the few that pass. Two boxes can share many cells,
// but their words pass only in the first of them, so no pair is found twice. A join skips the
// levels and groups whose layers rule out any pair.
//
// # A volume
//
// [List.AppendIDs] does the same with the volume's bounding box, and then tests its exact shape.
// A volume that covers too many cells goes down the level's tree.
//
// # A ray
//
// [List.ClosestHit] goes through the parts, and in each through the levels. In a level, it aims
// a beam and walks from cell to cell along it. The kernel lists the entries whose words the beam
// passes through, and their items get the exact slab test. Each hit lowers the bound, and the walk
// ends at the first cell that lies beyond it. A walk that has not ended after 32 cell widths goes on
// down the level's wide tree, nearer children first, and walks or scans the leaves that it meets.
//
// An optimized grid may skip all that and go down its optimized tree, whose leaves get the same
// exact test. A sweep is a ray with a box for its origin. To find every hit, or hits in order,
// the search offers them to a ranking in place of keeping the closest.
//
// # The nearest
//
// [List.RankNearest] also goes through parts and levels. In a level it visits the cells next to
// the point. The fuller the point's cell, the less far it looks. It estimates each entry's
// distance from its word. Only the items with the least estimates are read, measured exactly and
// offered to the ranking. Once the ranking is full, its bound says which further cells could matter.
// They are visited ring by ring, or, if they are many or empty, found through the wide tree. Its leaves
// are scanned eight items at a time. Again, an optimized grid may take its own tree instead.
//
// An item can be met in several cells and by several routes. The ranking keeps it once, so a
// search may repeat an item, but must never skip one that is within the bound.
package index

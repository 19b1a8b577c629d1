// Package index is the engine: it builds a [Grid], and searches a [List] of them. The public
// packages check arguments, give results their own types, and call it.
//
// # Files
//
// Each job reads from the top of the file that is named for it: build.go, pairs.go,
// volume.go, cast.go and nearest.go. Files that begin with the same word hold its details.
// plan.go chooses the cells for a build, and tree.go is the way across empty space. The loops
// over arrays are in package kernel, in files with the same names. docs/grid.md explains the design.
//
// # Glossary
//
//   - A proxy is an object's box, layers and ID. Its index is its place in the caller's slice.
//   - An item is the grid's copy of a proxy. Its slot is its place among the grid's items.
//   - A level is the items that share one cell size. The last may have no cells, and is
//     then the oversized list, or all of a grid that is too small to need cells.
//   - A quantum is 1/128 of a cell's side. Positions within a level are whole quanta.
//   - An entry says that an item covers a cell. It is the item's slot and a word, which is
//     the item's box clipped to that cell, in quanta, packed into 64 bits.
//   - A bucket is a run of entries: those of one cell, or of the cells that hash alike.
//     A word's tag tells those cells apart.
//   - A record is an entry that is not yet in its bucket.
//   - A probe is a box in the form that is added to a word, to compare the two.
//   - A block is a cube of cells. Items are stored block by block, and the level's tree
//     groups the blocks so that a search can skip empty space.
//   - A wide tree has up to eight children in a node, which one vector test covers. Each level
//     has a wide copy of its tree. Optimize adds the optimized tree, whose leaves are items.
//   - A batch is the items that go through a chain of kernels together.
//   - A share is one worker's consecutive part of a job.
//   - A part is a grid and its tombstones, which mark the proxies that have died since it
//     was built. A list is some parts, and a position is a part's number and an index.
//   - A cast is a ray or a moving box. A beam is a cast in the quanta of one level, and a
//     pulse is the beam's integer unit of time.
//   - A measure is a hit's T or a neighbor's distance. A key is a measure and a position in
//     one integer, so that comparing keys gives the order of results.
//   - A ranking keeps the results with the least keys. Its bound is the largest measure
//     that could still get in, and falls as it fills.
//
// # A rebuild
//
// [Grid.Rebuild] plans a cell size from a sample, and copies the proxies that suit it into slots,
// block by block. It makes a record for each cell of each item, counts the records by bucket,
// and moves them there as entries. The proxies that are left get the next level.
//
// # Pairs
//
// [Part.AppendPairs] joins each level with itself and with each other. A join adds probes to the
// words of a bucket, and tests the real boxes of the few that pass. Two boxes can share many cells,
// but their words pass only in the first of them, so no pair is found twice.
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
// ends at the first cell that lies beyond it. A walk that has not ended after 32 cells goes on
// down the level's wide tree, nearer children first, and walks or scans the leaves that it meets.
//
// An optimized grid may skip all that and go down its optimized tree, whose leaves get the same
// exact test. A sweep is a ray with a box for its origin. To find every hit, or hits in order,
// the search offers them to a ranking in place of keeping the closest.
//
// # The nearest
//
// [List.RankNearest] also goes through parts and levels. In a level it visits the cells next to
// the point, and estimates each entry's distance from its word. Only the items with the least
// estimates are read, measured exactly and offered to the ranking. Once the ranking is full, its
// bound says which further cells could matter. They are visited ring by ring, or, if they are many
// or empty, found through the wide tree. Again, an optimized grid may take its own tree instead.
//
// An item can be met in several cells and by several routes. The ranking keeps it once, so a
// search may repeat an item, but must never skip one that is within the bound.
package index

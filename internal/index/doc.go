// Package index is the engine: it builds a [Grid], and searches a [List] of them. The public
// packages check arguments, give results their own types, and call it.
//
// # Files
//
// Each job reads from the top of the file that is named for it: build.go, pairs.go,
// volume.go, cast.go and nearest.go. Files that begin with the same word hold its details,
// and plan.go chooses the cells for a build. The loops over arrays are in package kernel,
// in files with the same five names. docs/grid.md explains the design.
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
package index

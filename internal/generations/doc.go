// Package generations holds a world's bodies so that a tick costs what was edited,
// although a grid can only be built whole.
//
// A generation is a grid, with the keys of its bodies. It never changes once it is built.
// A world is two short lists of generations, one of moving bodies and one of scenery, each
// from the oldest to the newest. Those are its two halves, and they work alike.
//
// # A tick
//
// The bodies that were edited lately are in the half's table, which is plain slices that the
// [Writer] changes in place. A tick that follows an edit builds the newest generation, the
// hot one, from the table. Editing a body of an older generation wakes it: it is copied to
// the table, and gets a tombstone where it was.
//
// A body that is no longer edited stays in the table for a few ticks. When there are enough
// of those, the hot generation is retired: it becomes an ordinary one, and the table keeps
// only the bodies of this tick. Small generations are then merged into larger ones, so that a
// query has few grids to search. So a world in which everything moves has only its hot
// generation, and one with a steady set of awake bodies has that and one more.
//
// The tick ends by publishing a [Version], which lists each generation with its tombstones, as
// a [Part]. Versions share the generations and the pages of tombstones that they have in common.
//
// # Files
//
// visit.go finds a body by its key, and edit.go changes it. merge.go decides what a tick builds,
// and builds it. version.go is what readers see, and memory.go recycles what they release.
//
// # Order
//
// Every order and tie follows from the parts of a version. Those in turn follow from the
// version before and the edits, and from nothing else, which is what lets [Writer.Restore]
// replay a tick. Pools, stamps and the learned order of visits must therefore never decide what
// is built.
package generations

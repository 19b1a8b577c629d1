//go:build !purego

package kernel

import "github.com/spatial/spatial/internal/cell"

// native needs no check of the CPU, because every arm64 has NEON.
type native struct{ Portable }

// Name returns the name of the passes in Best.
func Name() string { return "neon" }

func (native) Classify(blocks []Block, proxies []Proxy, s *Classifier) {
	classifyNEON(blocks, proxies, s)
}

func (native) Scatter(items []Item, proxies []Proxy, first int, places, binOf []int32, bins []Bin) {
	scatterNEON(items, proxies, first, places, binOf, bins)
}

func (native) Locate(r *Records, wide []int32, at *Located, items []Item, from, to int, l *cell.Layout) {
	locateNEON(r, wide, at, items, from, to, l)
}

func (native) Expand(r *Records, from, to int, t *cell.Table) { expandNEON(r, from, to, t) }

func (native) Join(out *Candidates, at *Cursor, e *Entries, starts []uint32) int {
	return joinNEON(out, at, e, starts)
}

func (native) Cross(out *Candidates, at *Cursor, e *Entries, starts []uint32, t *cell.Table, r *Records, count int) int {
	return crossNEON(out, at, e, starts, t, r, count)
}

func (native) Match(out *Slots, e *Entries, runs []Run) (n, done int) { return matchNEON(out, e, runs) }

func (native) Verify(out []Pair, a, b []int32, itemsA, itemsB []Item, lowFirst bool) int {
	return verifyNEON(out, a, b, itemsA, itemsB, lowFirst)
}

func (native) Filter(slots []int32, items []Item, r *Region) int { return filterNEON(slots, items, r) }

func (native) Scan(out []int32, items []Item, from, to int, r *Region) int {
	return scanNEON(out, items, from, to, r)
}

func (native) Gaps(out *[Shares][Group]uint32, g *Boxes, others []Boxes) { gapsNEON(out, g, others) }

func (native) Cells(out *Runs, r *Region, l *cell.Layout, starts []uint32, skip *[3]int32) (n int, more bool) {
	return cellsNEON(out, r, l, starts, skip)
}

func (native) MatchBeam(out *[CastBatch]int32, e *Entries, stops []BeamCell, b *Beam) (n, done int) {
	return matchBeamNEON(out, e, stops, b)
}

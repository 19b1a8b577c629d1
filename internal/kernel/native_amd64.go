//go:build !purego

package kernel

import (
	"golang.org/x/sys/cpu"

	"github.com/spatial/spatial/internal/cell"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// lanes is how many boxes a vector pass takes at once. What is left over goes
// to the portable pass.
const lanes = 8

// native calls each pass directly, because a function variable would force its
// arguments onto the heap.
type native struct{ Portable }

// Name returns the name of the passes in Best.
func Name() string {
	if hasAVX2 {
		return "avx2"
	}
	return "portable"
}

func (k native) Classify(blocks []Block, proxies []Proxy, s *Classifier) {
	whole := 0
	if hasAVX2 {
		whole = len(proxies) &^ (lanes - 1)
		classifyAVX2(blocks[:whole], proxies, s)
	}
	k.Portable.Classify(blocks[whole:], proxies[whole:], s)
}

func (k native) Tally(ids []int32, blocks []Block, d *BlockTable) int {
	if hasAVX2 {
		return tallyAVX2(ids, blocks, d)
	}
	return k.Portable.Tally(ids, blocks, d)
}

func (k native) Scatter(items []Item, proxies []Proxy, first int, places, binOf []int32, bins []Bin) {
	if hasAVX2 {
		scatterAVX2(items, proxies, first, places, binOf, bins)
		return
	}
	k.Portable.Scatter(items, proxies, first, places, binOf, bins)
}

func (k native) Locate(r *Records, wide []int32, at *Located, items []Item, from, to int, l *cell.Layout) {
	whole := from
	if hasAVX2 {
		whole += (to - from) &^ (lanes - 1)
		locateAVX2(r, wide, at, items, from, whole, l)
	}
	k.Portable.Locate(r, wide, at, items, whole, to, l)
}

func (k native) Expand(r *Records, from, to int, t *cell.Table) {
	if hasAVX2 {
		expandAVX2(r, from, to, t)
		return
	}
	k.Portable.Expand(r, from, to, t)
}

func (k native) Count(counts, keys []uint32, t *cell.Table) {
	if hasAVX2 {
		countAVX2(counts, keys, t)
		return
	}
	k.Portable.Count(counts, keys, t)
}

func (k native) Distribute(e *Entries, cursors []uint32, r *Records, count int, t *cell.Table) {
	if hasAVX2 {
		distributeAVX2(e, cursors, r, count, t)
		return
	}
	k.Portable.Distribute(e, cursors, r, count, t)
}

func (k native) Join(out *Candidates, at *Cursor, e *Entries, starts []uint32) int {
	if hasAVX2 {
		return joinAVX2(out, at, e, starts)
	}
	return k.Portable.Join(out, at, e, starts)
}

func (k native) Cross(out *Candidates, at *Cursor, e *Entries, starts []uint32, t *cell.Table, r *Records, count int) int {
	if hasAVX2 {
		return crossAVX2(out, at, e, starts, t, r, count)
	}
	return k.Portable.Cross(out, at, e, starts, t, r, count)
}

func (k native) Cells(out *Runs, r *Region, l *cell.Layout, starts []uint32, skip *[3]int32) (n int, more bool) {
	if hasAVX2 {
		return cellsAVX2(out, r, l, starts, skip)
	}
	return k.Portable.Cells(out, r, l, starts, skip)
}

func (k native) Match(out *Slots, e *Entries, runs []Run) (n, done int) {
	if hasAVX2 {
		return matchAVX2(out, e, runs)
	}
	return k.Portable.Match(out, e, runs)
}

func (k native) Verify(out []Pair, a, b []int32, itemsA, itemsB []Item, lowFirst bool) int {
	if hasAVX2 {
		return verifyAVX2(out, a, b, itemsA, itemsB, lowFirst)
	}
	return k.Portable.Verify(out, a, b, itemsA, itemsB, lowFirst)
}

func (k native) Filter(slots []int32, items []Item, r *Region) int {
	if hasAVX2 {
		return filterAVX2(slots, items, r)
	}
	return k.Portable.Filter(slots, items, r)
}

func (k native) Scan(out []int32, items []Item, from, to int, r *Region) int {
	if hasAVX2 {
		return scanAVX2(out, items, from, to, r)
	}
	return k.Portable.Scan(out, items, from, to, r)
}

func (k native) Gaps(out *[Shares][Group]uint32, g *Boxes, others []Boxes) {
	if hasAVX2 {
		gapsAVX2(out, g, others)
		return
	}
	k.Portable.Gaps(out, g, others)
}

func (k native) Aim(b *Beam, c *Cast, l *cell.Layout, from float64) bool {
	if hasAVX2 {
		return aimAVX2(b, c, l, from)
	}
	return k.Portable.Aim(b, c, l, from)
}

func (k native) MatchBeam(out *[CastBatch]int32, e *Entries, stops []BeamCell, b *Beam) (n, done int) {
	if hasAVX2 {
		return matchBeamAVX2(out, e, stops, b)
	}
	return k.Portable.MatchBeam(out, e, stops, b)
}

func (k native) Intersect(out []Ranked, slots []int32, items []Item, c *Cast, maxT float32) (n, closest int) {
	if hasAVX2 {
		return intersectAVX2(out, slots, items, c, maxT)
	}
	return k.Portable.Intersect(out, slots, items, c, maxT)
}

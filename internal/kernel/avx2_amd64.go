//go:build !purego

package kernel

import "github.com/spatial/spatial/internal/cell"

//go:noescape
func classifyAVX2(blocks []Block, proxies []Proxy, s *Classifier)

//go:noescape
func tallyAVX2(ids []int32, blocks []Block, d *BlockTable) (done int)

//go:noescape
func scatterAVX2(items []Item, proxies []Proxy, first int, places, binOf []int32, bins []Bin)

//go:noescape
func locateAVX2(r *Records, wide []int32, at *Located, items []Item, from, to int, l *cell.Layout)

//go:noescape
func expandAVX2(r *Records, from, to int, t *cell.Table)

//go:noescape
func countAVX2(counts, keys []uint32, t *cell.Table)

//go:noescape
func distributeAVX2(e *Entries, cursors []uint32, r *Records, count int, t *cell.Table)

//go:noescape
func joinAVX2(out *Candidates, at *Cursor, e *Entries, starts []uint32) (n int)

//go:noescape
func crossAVX2(out *Candidates, at *Cursor, e *Entries, starts []uint32, t *cell.Table, r *Records, count int) (n int)

//go:noescape
func cellsAVX2(out *Runs, r *Region, l *cell.Layout, starts []uint32, skip *[3]int32) (n int, more bool)

//go:noescape
func matchAVX2(out *Slots, e *Entries, runs []Run) (n, done int)

//go:noescape
func verifyAVX2(out []Pair, a, b []int32, itemsA, itemsB []Item, lowFirst bool) (n int)

//go:noescape
func filterAVX2(slots []int32, items []Item, r *Region) (n int)

//go:noescape
func scanAVX2(out []int32, items []Item, from, to int, r *Region) (n int)

//go:noescape
func gapsAVX2(out *[Shares][Group]uint32, group *Boxes, others []Boxes)

//go:noescape
func aimAVX2(b *Beam, c *Cast, l *cell.Layout, from float64) (ok bool)

//go:noescape
func matchBeamAVX2(out *[CastBatch]int32, e *Entries, stops []BeamCell, b *Beam) (n, done int)

//go:noescape
func intersectAVX2(out []Ranked, slots []int32, items []Item, c *Cast, maxT float32) (n, closest int)

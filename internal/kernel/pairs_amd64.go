//go:build !purego

package kernel

// joinAVX2 gives a long bucket to assembly of its own. The other assembly stops when it comes to one.
func joinAVX2(out *Candidates, at *Cursor, e *Entries, starts []uint32) (n int) {
	if len(e.Words) < MinLongBucket || at.Step >= len(starts)-1 {
		return joinBucketsAVX2(out, at, e, starts)
	}
	from, end := max(at.Entry, int(starts[at.Step])), int(starts[at.Step+1])
	if end-from < MinLongBucket || end-from > MaxLongBucket || end+LongStep > len(e.Words) {
		return joinBucketsAVX2(out, at, e, starts)
	}
	at.Entry, at.Other = from, max(at.Other, from+1)
	n = joinLongAVX2(out, at, e, end)
	if at.Entry == end-1 {
		at.Step++
	}
	return n
}

//go:noescape
func joinBucketsAVX2(out *Candidates, at *Cursor, e *Entries, starts []uint32) (n int)

// joinLongAVX2 goes on with the bucket that ends at end. It may read LongStep entries past that.
//
//go:noescape
func joinLongAVX2(out *Candidates, at *Cursor, e *Entries, end int) (n int)

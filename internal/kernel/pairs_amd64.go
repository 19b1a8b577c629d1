//go:build !purego

package kernel

import "github.com/spatial/spatial/internal/cell"

// joinAVX2 takes up to MaxOwners consecutive entries at a time as its owners: either some whole short
// buckets, or part of a long one. It compares each owner with one band, and then lists what they met.
// If that fills the output, the next call lists the rest.
func joinAVX2(out *Candidates, at *Cursor, e *Entries, starts []uint32) (n int) {
	m := &out.Meetings
	for range MaxElements / MaxOwners {
		if at.Step >= len(starts)-1 || n > enoughCandidates {
			break
		}
		if at.Listed == 0 {
			m.compare(*at, e, starts)
		}
		n, at.Listed = listMeetingsAVX2(out, n, at.Listed, e.Slots[m.First:], m.Skip)
		if at.Listed < m.Count {
			break
		}
		*at = m.Next
	}
	return n
}

// enoughCandidates is how many make a call return. Verify is quicker with many, since it waits for its
// first items to come from memory.
const enoughCandidates = PairBatch * 3 / 4

// compare fills m for the owners that begin at a cursor.
func (m *Meetings) compare(at Cursor, e *Entries, starts []uint32) {
	buckets := countLaterAVX2(&m.Later, starts[at.Step:], &countdown[len(countdown)-Band])
	start, end := int(starts[at.Step]), int(starts[at.Step+max(buckets, 1)])
	m.First, m.Skip = at.resume(start)
	var owners int
	var later *uint8
	if buckets > 0 {
		owners, later = end-start, &m.Later[0]
		m.Next = Cursor{Step: at.Step + buckets}
	} else {
		left := end - m.First - m.Skip - 1
		owners, later = min(left, MaxOwners), &countdown[max(len(countdown)-Band-1-left, 0)]
		m.Next = at.after(m.First+owners, m.Skip, start, end)
	}
	words := e.Words[m.First:end]
	meetAVX2(m, words[:owners], words[m.Skip:min(m.Skip+owners+Band, len(words))], later)
}

// countdown is Band, …, Band, Band-1, …, 1, 0, and then Band more zeros. The part of it that ends at the
// first 0 gives the size of each entry's band, in a bucket of any length.
var countdown = func() (later [MaxOwners + 2*Band]uint8) {
	for i := range later {
		later[i] = uint8(min(max(len(later)-Band-1-i, 0), Band))
	}
	return later
}()

// countLaterAVX2 takes buckets until it comes to a long one or has MaxOwners entries, and returns
// how many it took. For each of their entries, it sets an element of later to the number that follow
// in the same bucket. It copies those numbers from the countdown, and end points just past its first 0.
//
//go:noescape
func countLaterAVX2(later *[MaxOwners + Band]uint8, starts []uint32, end *uint8) (buckets int)

// meetAVX2 compares owners[i] with the later[i] words that follow others[i], and notes in m what it
// met. The elements of later after those must be 0, up to a multiple of 32.
//
//go:noescape
func meetAVX2(m *Meetings, owners, others []cell.Word, later *uint8)

// listMeetingsAVX2 adds candidates to the n in out, from a note on and until it is full. The slots
// begin with the first owner's. It returns the new count, and the first note that is left.
//
//go:noescape
func listMeetingsAVX2(out *Candidates, n, note int, slots []int32, skip int) (count, next int)

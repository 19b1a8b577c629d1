package kernel

import "github.com/spatial/spatial/internal/cell"

// Runs is the runs of up to two cells on each axis, which is all that most
// queries cover.
type Runs [8]Run

// Cells lists the buckets that are not empty among the cells of l that r covers,
// two on each axis after skipping some, X changing fastest. It also reports whether
// r goes on past them on any axis.
func (Portable) Cells(out *Runs, r *Region, l *cell.Layout, starts []uint32, skip *[3]int32) (n int, more bool) {
	var q cell.Box
	if l.Cover(&q, &r.Box); !q.Clip(&l.Bounds) {
		return 0, false
	}
	var first, last [3]int32
	for a := range first {
		first[a], last[a] = q.Min[a]>>cell.Bits+skip[a], q.Max[a]>>cell.Bits
		more = more || last[a] > first[a]+1
		last[a] = min(last[a], first[a]+1)
	}
	for z := first[2]; z <= last[2]; z++ {
		for y := first[1]; y <= last[1]; y++ {
			row := q.AxisProbe(2, z) + q.AxisProbe(1, y)
			for x := first[0]; x <= last[0]; x++ {
				key := l.Key(x, y, z)
				bucket := l.Bucket(key)
				out[n] = Run{row + q.AxisProbe(0, x) + cell.TagProbe(l.Tag(key)), starts[bucket], starts[bucket+1]}
				n += bit(out[n].From != out[n].To)
			}
		}
	}
	return n, more
}

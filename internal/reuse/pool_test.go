package reuse

import (
	"math"
	"testing"
)

func TestAPoolNeverLendsAValueToAJobFourTimesLargerOrSmaller(t *testing.T) {
	for _, size := range []int{1, 2, 3, 7, 8, 1000, math.MaxInt / 4} {
		for _, sizes := range [][2]int{{size, 4 * size}, {4 * size, size}} {
			var p Pool[bool]
			used := true
			p.Put(sizes[0], &used)
			if *p.Get(sizes[1]) {
				t.Errorf("a job of %d got the value of a job of %d", sizes[1], sizes[0])
			}
		}
	}
}

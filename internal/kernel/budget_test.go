package kernel_test

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

// A fruitless search finds nothing, so a full output never makes it return. Each call of
// step goes on with it, and returns how much of its work is done and whether that is all.
type fruitless struct {
	pass, input string
	work, limit int // in all, and for one call
	step        func() (done int, finished bool)
}

// fruitlessSearches returns the longest calls that each pass that resumes can be given,
// in a level of n entries or buckets.
func fruitlessSearches(t testing.TB, n int) []fruitless {
	// This word is a point that began in an earlier cell, so it does not meet even itself.
	const lonely = cell.Earlier | cell.Quanta - 1
	const perCall = kernel.MaxSteps * kernel.Padding
	e := &kernel.Entries{Words: slices.Repeat([]cell.Word{lonely}, n+kernel.Padding), Slots: make([]int32, n+kernel.Padding)}
	none := func(found int) {
		if found != 0 {
			t.Fatalf("a search found %d entries", found)
		}
	}

	var pairs kernel.Candidates
	var emptyAt, crowdedAt, lookupsAt, crossAt kernel.Cursor
	empty, crowd := make([]uint32, n+1), min(n, 5000)
	records := &kernel.Records{}
	records.Reserve(n)
	records.Low[0] = lonely

	runs := []kernel.Run{{Probe: cell.Word(lonely).Probe(), To: uint32(n)}}
	emptyRuns := make([]kernel.Run, n)
	nearCells := []kernel.NearCell{{Point: lonely, To: uint32(n)}}
	beamCells := []kernel.BeamCell{{Offsets: 1 << kernel.TagShift, To: uint32(n)}}
	var l cell.Layout
	var beam kernel.Beam
	l.Frame = cell.NewFrame([3]float32{}, [3]float32{1, 1, 1})
	l.Enclose(&geom.AABB{Max: geom.V(1, 1, 1)})
	kernel.Best.Aim(&beam, &kernel.Cast{Motion: geom.V(1, 1, 1)}, &l, 0)
	var found kernel.Slots
	var estimates kernel.Estimates
	progress := func(from uint32, done int) (int, bool) { return max(int(from), done*n), done == 1 }

	return []fruitless{
		{"Join", "empty buckets", n, kernel.MaxElements, func() (int, bool) {
			none(kernel.Best.Join(&pairs, &emptyAt, e, empty))
			return emptyAt.Step, emptyAt.Step == n
		}},
		{"Join", "one bucket", crowd * (crowd - 1) / 2, kernel.MaxElements * kernel.Band, func() (int, bool) {
			none(kernel.Best.Join(&pairs, &crowdedAt, e, []uint32{0, uint32(crowd)}))
			if crowdedAt.Step == 1 {
				return crowd * (crowd - 1) / 2, true
			}
			// The earlier bands are done, and in this one the earlier entries.
			i, compared := crowdedAt.Entry, crowdedAt.Other-crowdedAt.Entry-1
			skip := compared / kernel.Band * kernel.Band
			done := skip*(2*crowd-skip-1)/2 + compared - skip
			for earlier := range i {
				done += min(crowd-earlier-1-skip, kernel.Band)
			}
			return done, false
		}},
		{"Cross", "empty buckets", n, kernel.MaxElements, func() (int, bool) {
			none(kernel.Best.Cross(&pairs, &lookupsAt, e, empty, &cell.Table{}, records, n))
			return lookupsAt.Step, lookupsAt.Step == n
		}},
		{"Cross", "one bucket", n, perCall, func() (int, bool) {
			none(kernel.Best.Cross(&pairs, &crossAt, e, []uint32{0, uint32(n)}, &cell.Table{}, records, 1))
			return progress(uint32(crossAt.Other), crossAt.Step)
		}},
		{"Match", "empty runs", n, kernel.MaxElements, func() (int, bool) {
			count, done := kernel.Best.Match(&found, e, emptyRuns)
			none(count)
			emptyRuns = emptyRuns[done:]
			return n - len(emptyRuns), len(emptyRuns) == 0
		}},
		{"Match", "one bucket", n, perCall, func() (int, bool) {
			count, done := kernel.Best.Match(&found, e, runs)
			none(count)
			return progress(runs[0].From, done)
		}},
		{"MatchBeam", "one bucket", n, perCall, func() (int, bool) {
			count, done := kernel.Best.MatchBeam((*[kernel.CastBatch]int32)(found[:]), e, beamCells, &beam)
			none(count)
			return progress(beamCells[0].From, done)
		}},
		{"Estimate", "one bucket", n, perCall, func() (int, bool) {
			done := kernel.Best.Estimate(&estimates, e, nearCells, kernel.Endless)
			none(estimates.Len)
			return progress(nearCells[0].From, done)
		}},
	}
}

func TestOneCallOfAssemblyDoesBoundedWork(t *testing.T) {
	for _, search := range fruitlessSearches(t, 200_000) {
		_, assembly := kernel.VectorPasses[kernel.Name()][search.pass]
		done := 0
		for finished := false; !finished; {
			before := done
			done, finished = search.step()
			if done <= before || assembly && done-before > search.limit {
				t.Fatalf("%s on %s went from %d to %d in one call, with a limit of %d", search.pass, search.input, before, done, search.limit)
			}
		}
		if done != search.work {
			t.Errorf("%s on %s finished after %d of %d", search.pass, search.input, done, search.work)
		}
	}
}

// BenchmarkFruitlessSearch reports the mean time of one call, in the longest searches.
func BenchmarkFruitlessSearch(b *testing.B) {
	const n = 2_000_000
	for i, search := range fruitlessSearches(b, 1) {
		b.Run("pass="+search.pass+"/input="+search.input, func(b *testing.B) {
			calls := 0
			for range b.N {
				b.StopTimer()
				step := fruitlessSearches(b, n)[i].step
				b.StartTimer()
				for finished := false; !finished; calls++ {
					_, finished = step()
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(calls), "ns/call")
		})
	}
}

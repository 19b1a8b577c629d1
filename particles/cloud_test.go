package particles_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/parallel"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/particles"
)

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got the error %v, want one with %q", err, words)
	}
}

func TestTheZeroCloudIsEmpty(t *testing.T) {
	var c particles.Cloud
	checkAgainstScan(t, &c, new(particles.Lists), nil)
	if !c.Near(cube(1), cube(1)) || c.Near(cube(1), cube(2)) {
		t.Error("its radius is not 0")
	}
}

func TestAppendPairsKeepsWhatIsAroundItsPairs(t *testing.T) {
	var c particles.Cloud
	rebuild(t, &c, scenes(500)[0].points, 1)
	pairs, mark := c.AppendPairs(nil), hashgrid.Pair{A: -1, B: -2}
	buffer := slices.Repeat([]hashgrid.Pair{mark}, len(pairs)+2)
	want := slices.Concat(buffer[:1], pairs, buffer[:1])
	if got := c.AppendPairs(buffer[:1]); len(got) != 1+len(pairs) || !slices.Equal(buffer, want) {
		t.Error("the buffer is not the mark, the pairs and the mark")
	}
}

func TestABadPeriodPanics(t *testing.T) {
	for _, period := range []geom.Vec3{{X: -1}, {Y: gen.NaN}, {Z: gen.Inf}} {
		func() {
			defer func() { wantError(t, fmt.Errorf("%v", recover()), fmt.Sprint("Period is ", period)) }()
			particles.New(particles.Options{Period: period})
		}()
	}
}

func TestARefusedRebuildLeavesTheCloudAsItWas(t *testing.T) {
	points := []geom.Vec3{{Y: 0.25}, {Y: 3.5}, {Y: 2}}
	c := particles.New(particles.Options{Period: geom.V(0, 4, 10)})
	rebuild(t, c, points, 1)
	wantError(t, c.Rebuild(nil, -1), "radius is -1")
	wantError(t, c.Rebuild(nil, gen.NaN), "radius is NaN")
	wantError(t, c.Rebuild(nil, 2.001), "over half the period of 4 on Y")
	wantError(t, c.Rebuild(nil, gen.Inf), "over half the period")
	if !testing.Short() {
		wantError(t, c.Rebuild(make([]geom.Vec3, particles.MaxPoints+1), 2), "limit of 67108864")
	}
	if got := c.AppendPairs(nil); !slices.Equal(got, []hashgrid.Pair{{A: 0, B: 1}}) {
		t.Errorf("the pairs are now %v", got)
	}
	checkAgainstScan(t, c, new(particles.Lists), points)
}

func TestAPointThatIsNotFiniteIsNamedAndLeftOut(t *testing.T) {
	points := []geom.Vec3{{}, {X: gen.Inf}, {}, {Y: gen.NaN}, {X: gen.Inf}}
	c := particles.New(particles.Options{Period: geom.V(5, 0, 0)})
	err := c.Rebuild(points, 1)
	wantError(t, err, "left out 3 of 5 points; the first is index 1: invalid point: {+Inf 0 0}")
	if !errors.Is(err, particles.ErrInvalidPoint) {
		t.Errorf("%v does not wrap ErrInvalidPoint", err)
	}
	checkAgainstScan(t, c, new(particles.Lists), points)
}

func TestTheLimitOnNeighborsIsExact(t *testing.T) {
	for _, s := range scenes(1000) {
		c := particles.New(particles.Options{Period: s.period})
		rebuild(t, c, s.points, 1)
		if total := 2 * len(c.AppendPairs(nil)); c.Exceeds(total) || total > 0 && !c.Exceeds(total-1) {
			t.Errorf("%s: the limit does not fall at its %d neighbors", s.name, total)
		}
	}
}

// results is the pairs and the lists of a cloud, in their own order.
type results struct {
	pairs []hashgrid.Pair
	lists []int32 // each followed by -1
}

func resultsOf(c *particles.Cloud, points int) (r results) {
	var lists particles.Lists
	c.Fill(&lists)
	for i := range points {
		r.lists = append(append(r.lists, lists.Of(i)...), -1)
	}
	r.pairs = c.AppendPairs(nil)
	return r
}

func (r results) equal(other results) bool {
	return slices.Equal(r.pairs, other.pairs) && slices.Equal(r.lists, other.lists)
}

func TestNeitherWorkersNorHistoryChangeAnOrder(t *testing.T) {
	defer parallel.PretendCores(8)()
	for i, s := range scenes(33_000) {
		if i%3 != 1 || testing.Short() && i > 1 {
			continue
		}
		alone := particles.New(particles.Options{Period: s.period})
		rebuild(t, alone, s.points, 1)
		shared := particles.New(particles.Options{Period: s.period, Workers: 1 + i})
		rebuild(t, shared, s.points[:5000], 0.7)
		rebuild(t, shared, s.points, 1)
		if !resultsOf(shared, len(s.points)).equal(resultsOf(alone, len(s.points))) {
			t.Errorf("%s: the results differ with %d workers", s.name, 1+i)
		}
	}
}

func TestSearchesMayRunAtOnce(t *testing.T) {
	points := scenes(5000)[0].points
	c := particles.New(particles.Options{Workers: 2})
	rebuild(t, c, points, 1)
	want := resultsOf(c, len(points))
	var group sync.WaitGroup
	for range 4 {
		group.Add(1)
		go func() {
			defer group.Done()
			if !resultsOf(c, len(points)).equal(want) {
				t.Error("the results differ")
			}
		}()
	}
	group.Wait()
}

// An even gas tests about 13 candidates for each point and pair, and a point with no neighbors
// a few dozen of other cells. A shape that defeated the table would test thousands.
func TestNoShapeTestsFarMoreCandidatesThanAGas(t *testing.T) {
	for _, n := range []int{1000, 2500, 6000, 20_000} {
		for _, s := range scenes(n) {
			c := particles.New(particles.Options{Period: s.period})
			rebuild(t, c, s.points, 1)
			if each := c.Candidates() / (n + len(c.AppendPairs(nil))); each > 4*13 {
				t.Errorf("%s of %d points tests %d candidates for each point and pair", s.name, n, each)
			}
		}
	}
}

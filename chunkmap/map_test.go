package chunkmap_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
)

func mustMap(t rapid.TB, proxies []hashgrid.Proxy, size float32) *chunkmap.Map {
	t.Helper()
	m := new(chunkmap.Map)
	if err := m.Rebuild(proxies, size); err != nil {
		t.Fatal(err)
	}
	return m
}

// cubes returns boxes that touch when their centers are 1 apart.
func cubes(centers ...geom.Vec3) []hashgrid.Proxy {
	proxies := make([]hashgrid.Proxy, len(centers))
	for i, center := range centers {
		proxies[i] = hashgrid.Proxy{ID: uint64(i), Bounds: geom.Box(center, geom.V(0.5, 0.5, 0.5)), Layers: layers.Of(0)}
	}
	return proxies
}

// lattice returns a stack of touching cubes with a corner at the origin.
func lattice(x, y, z int) []hashgrid.Proxy {
	centers := make([]geom.Vec3, x*y*z)
	for i := range centers {
		centers[i] = geom.V(float32(i%x), float32(i/x%y), float32(i/x/y))
	}
	return cubes(centers...)
}

func plainCoord(b geom.AABB, size float32) chunkmap.Coord {
	axis := func(center float32) int32 {
		q := math.Floor(float64(center / size))
		if math.IsNaN(q) {
			return 0
		}
		return int32(max(math.MinInt32, min(q, math.MaxInt32)))
	}
	c := b.Center()
	return chunkmap.Coord{X: axis(c.X), Y: axis(c.Y), Z: axis(c.Z)}
}

func checkPartition(t rapid.TB, m *chunkmap.Map, proxies []hashgrid.Proxy, size float32) {
	t.Helper()
	want := map[chunkmap.Coord][]int32{}
	for i, p := range proxies {
		c := plainCoord(p.Bounds, size)
		want[c] = append(want[c], int32(i))
		if got := m.Coord(m.ChunkOf(i)); got != c || chunkmap.CoordOf(p.Bounds.Center(), size) != c {
			t.Fatalf("%v at size %v is in chunk %v, want %v", p.Bounds, size, got, c)
		}
	}
	if m.Len() != len(want) {
		t.Fatalf("%d chunks, want %d", m.Len(), len(want))
	}
	for chunk := range m.Len() {
		c := m.Coord(chunk)
		if !slices.Equal(m.Members(chunk), want[c]) {
			t.Fatalf("chunk %v holds %v, want %v", c, m.Members(chunk), want[c])
		}
		if chunk > 0 && m.Coord(chunk-1).Compare(c) >= 0 {
			t.Fatalf("chunk %v comes before %v", m.Coord(chunk-1), c)
		}
	}
}

func TestEveryProxyIsInTheChunkOfItsCenter(t *testing.T) {
	var m chunkmap.Map // reused, so that history would show
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		s := r.Scene(r.Below(gen.Pick(r, 10, 100, 2000)))
		size := r.CellSize(s)
		if err := m.Rebuild(s.Proxies, size); err != nil {
			t.Fatal(err)
		}
		checkPartition(t, &m, s.Proxies, size)
	})
}

func TestExtremeCentersHaveAChunk(t *testing.T) {
	const tiny, huge = math.SmallestNonzeroFloat32, math.MaxFloat32
	ends := []float32{0, gen.NegZero, tiny, 1, 1<<31 - 128, 1 << 31, 1<<31 + 256, 1e30, huge, gen.Inf, gen.NaN}
	for _, end := range ends {
		ends = append(ends, -end)
	}
	var proxies []hashgrid.Proxy
	for _, lo := range ends {
		for _, hi := range ends {
			for axis := range 3 {
				var p hashgrid.Proxy
				*gen.Axis(&p.Bounds.Min, axis), *gen.Axis(&p.Bounds.Max, axis) = lo, hi
				proxies = append(proxies, p)
			}
		}
	}
	for _, size := range []float32{tiny, 0.1, 1, 7, 1e30, huge} {
		checkPartition(t, mustMap(t, proxies, size), proxies, size)
	}
}

func TestCoordOfFloorsAndClamps(t *testing.T) {
	for p, want := range map[geom.Vec3]chunkmap.Coord{
		geom.V(21, -21, -0.5):           {X: 3, Y: -3, Z: -1},
		geom.V(1e30, -gen.Inf, gen.NaN): {X: math.MaxInt32, Y: math.MinInt32},
	} {
		if got := chunkmap.CoordOf(p, 7); got != want {
			t.Errorf("CoordOf(%v, 7) = %v, want %v", p, got, want)
		}
	}
}

func TestCompareGoesByZThenYThenX(t *testing.T) {
	ordered := []chunkmap.Coord{{X: 9, Y: 9, Z: math.MinInt32}, {X: 9, Y: -1}, {X: -1}, {}, {X: -9, Y: 1}, {Y: -9, Z: math.MaxInt32}}
	for i, a := range ordered {
		for j, b := range ordered {
			if got, want := a.Compare(b), max(-1, min(i-j, 1)); got != want {
				t.Errorf("%v.Compare(%v) = %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestBadSizeLeavesTheMapAsItWas(t *testing.T) {
	proxies := lattice(4, 4, 4)
	m := mustMap(t, proxies, 2)
	for _, size := range []float32{0, gen.NegZero, -1, gen.Inf, -gen.Inf, gen.NaN} {
		if err := m.Rebuild(proxies[:3], size); err == nil || !strings.Contains(err.Error(), fmt.Sprint("size ", size)) {
			t.Errorf("size %v: got error %v", size, err)
		}
		checkPartition(t, m, proxies, 2)
	}
}

func TestChunksAPowerOfTwoApartStayDistinct(t *testing.T) {
	proxies := lattice(16, 16, 16)
	for _, size := range []float32{0x1p-8, 0x1p-16, 0x1p-27} {
		checkPartition(t, mustMap(t, proxies, size), proxies, size)
	}
}

func TestAppendingToMembersSparesTheNextChunk(t *testing.T) {
	m := mustMap(t, lattice(2, 1, 1), 1)
	longer := append(m.Members(0), 99)
	if diff := cmp.Diff([][]int32{{0, 99}, {1}}, [][]int32{longer, m.Members(1)}); diff != "" {
		t.Error(diff)
	}
}

func TestBigBuffersAreLetGo(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	proxies := lattice(16, 16, 16)
	pairs := pairsOf(t, proxies)
	var m chunkmap.Map
	var s chunkmap.Schedule
	tick := func(proxies []hashgrid.Proxy, pairs []hashgrid.Pair) {
		if err := m.Rebuild(proxies, 1); err != nil {
			t.Fatal(err)
		}
		s.Rebuild(&m, pairs, pairs)
	}
	before := heap()
	tick(proxies, pairs)
	for range 200 {
		tick(proxies[:2], []hashgrid.Pair{{A: 0, B: 1}})
	}
	if held := heap() - before; held > 64<<10 {
		t.Errorf("two bodies hold %d bytes", held)
	}
	runtime.KeepAlive(proxies)
	runtime.KeepAlive(pairs)
	runtime.KeepAlive(&m)
	runtime.KeepAlive(&s)
}

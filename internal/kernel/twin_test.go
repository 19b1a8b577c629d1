package kernel_test

import (
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// passes is Portable or Best.
type passes interface {
	placer
	recorder
	joiner
	verifier
	caster
	keeper
	seeker
}

// A trial runs a pass on copies of one input that it makes in m, and returns the
// part of the output that is defined.
type trial func(k passes, m *memory) []uint32

// checkTwins draws trials of every small size and some large ones. Best must give
// the bits of Portable, both when all that it is given begins at a guard page and
// when it ends at one. A nil trial is skipped.
func checkTwins(t *testing.T, draw func(r gen.Rand, n int) trial) {
	sizes := []int{63, 64, 65, 127, 128, 129, 255, 256, 257, 700}
	for n := range 2*kernel.Padding + 3 {
		sizes = append(sizes, n)
	}
	seeds, fruitful := 16, 0
	if testing.Short() {
		seeds = 2
	}
	m := newMemory(t)
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for i := range seeds * len(sizes) {
		n := sizes[i%len(sizes)]
		run := draw(gen.Seeded(uint64(i)), n)
		if run == nil {
			continue
		}
		try := func(k passes, atEnd bool) []uint32 {
			defer func() {
				if fault := recover(); fault != nil {
					t.Fatalf("seed %d, size %d, at the end of a page %t: %v\n%s", i, n, atEnd, fault, debug.Stack())
				}
			}()
			m.used, m.atEnd = 0, atEnd
			return run(k, m)
		}
		want := try(kernel.Portable{}, false)
		for _, atEnd := range []bool{false, true} {
			if got := try(kernel.Best, atEnd); !slices.Equal(got, want) {
				same := 0
				for same < min(len(got), len(want)) && got[same] == want[same] {
					same++
				}
				t.Fatalf("seed %d, size %d: %s gives %d words and its twin %d. After %d come\n%.8x, and\n%.8x", i, n,
					kernel.Name(), len(got), len(want), same, got[same:min(same+8, len(got))], want[same:min(same+8, len(want))])
			}
		}
		if slices.ContainsFunc(want, func(word uint32) bool { return word != 0 }) {
			fruitful++
		}
	}
	if fruitful < seeds*len(sizes)/10 {
		t.Errorf("only %d of %d trials had any output", fruitful, seeds*len(sizes))
	}
}

// memory gives each argument of a pass an arena of its own.
type memory struct {
	t      *testing.T
	arenas [][]byte
	used   int
	atEnd  bool
}

const arenaSize = 1 << 20

func newMemory(t *testing.T) *memory { return &memory{t: t} }

// guarded returns a copy of s that touches one end of an arena.
func guarded[T any](m *memory, s []T) []T {
	if m.used == len(m.arenas) {
		m.arenas = append(m.arenas, newArena(m.t))
	}
	var element T
	arena, start := m.arenas[m.used], 0
	if m.used++; m.atEnd {
		start = arenaSize - len(s)*int(unsafe.Sizeof(element))
	}
	placed := unsafe.Slice((*T)(unsafe.Pointer(&arena[:cap(arena)][start])), len(s))
	copy(placed, s)
	return placed
}

// guardedOne is guarded for a single value, which must not point into Go's heap.
func guardedOne[T any](m *memory, value T) *T { return &guarded(m, []T{value})[0] }

// output returns room for n elements, full of values that no pass should heed.
func output[T any](m *memory, n int) []T {
	out := guarded(m, make([]T, n))
	junk := view(out)
	for i := range junk {
		junk[i] = 0xa5a5a5a5
	}
	return out
}

func view[T any](s []T) []uint32 {
	var element T
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element))/4)
}

// bitsOf returns a copy of the memory of values, so that zeros and NaNs compare exactly.
func bitsOf[T any](values ...T) []uint32 { return slices.Clone(view(values)) }

func flag(b bool) []uint32 {
	if b {
		return []uint32{1}
	}
	return []uint32{0}
}

// times returns n values of draw.
func times[T any](n int, draw func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = draw()
	}
	return values
}

// drawProxies returns a scene, and n proxies from it, of which some are invalid.
func drawProxies(r gen.Rand, n int) (*gen.Scene, []kernel.Proxy) {
	s := r.Scene(max(n, 1))
	return s, times(n, func() kernel.Proxy {
		p := kernel.Proxy(gen.Pick(r, s.Proxies...))
		if r.OneIn(16) {
			p.Bounds = gen.Pick(r, r.Box(s.Unit), r.InvalidBox(s.Unit))
		}
		return p
	})
}

// drawItems returns a scene, and n items from it that a level could hold.
func drawItems(r gen.Rand, n int) (*gen.Scene, []kernel.Item) {
	s := r.Scene(max(n, 1))
	return s, times(n, func() kernel.Item {
		p := kernel.Proxy(gen.Pick(r, s.Proxies...))
		for !p.Indexable() {
			p.Bounds, p.Layers = r.Box(s.Unit), r.Layers()
		}
		return kernel.Item{Proxy: p, Index: int32(r.Below(1 << 26))}
	})
}

// drawSlots returns n slots of items, which favor the first and the last.
func drawSlots(r gen.Rand, n int, items []kernel.Item) []int32 {
	return times(n, func() int32 { return int32(gen.Pick(r, 0, len(items)-1, r.Below(len(items)), r.Below(len(items)))) })
}

func drawFrame(r gen.Rand, s *gen.Scene) cell.Frame {
	size, origin := r.CellSize(s), r.Position(s)
	for !origin.Finite() {
		origin = r.Point(s.Unit)
	}
	side := func() float32 { return gen.Pick(r, size, size, size, size, size, r.CellSize(s), gen.Inf) }
	return cell.NewFrame([3]float32{origin.X, origin.Y, origin.Z}, [3]float32{side(), side(), side()})
}

// drawLayout returns a level around some or all of items, hashed or not.
func drawLayout(r gen.Rand, s *gen.Scene, items []kernel.Item) (l cell.Layout, buckets int) {
	bounds := items[0].Bounds
	for _, item := range items[:gen.Pick(r, len(items), min(len(items), 3))] {
		bounds = bounds.Union(item.Bounds)
	}
	l.Frame = drawFrame(r, s)
	l.Enclose(&bounds)
	l.Table, buckets = cell.NewTable(&l.Bounds, gen.Pick(r, 0, 200, 2000))
	return l, buckets
}

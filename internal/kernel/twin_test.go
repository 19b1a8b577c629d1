package kernel_test

import (
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// purego is set by the build tag of that name.
var purego bool

// TestMain makes sure that Best is the code that this build and CPU should run. Otherwise
// every test of twins could pass by comparing the portable code with itself.
func TestMain(m *testing.M) {
	want := "portable"
	switch {
	case purego, strings.Contains(os.Getenv("GODEBUG"), "cpu.avx2=off"):
	case runtime.GOARCH == "arm64":
		want = "neon"
	case runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasBMI2:
		want = "avx2"
	}
	if kernel.Name() != want {
		log.Fatalf("the kernel is %s, want %s", kernel.Name(), want)
	}
	m.Run()
}

// passes is Portable or Best.
type passes = kernel.Passes

// A trial runs a pass on copies of one input that it makes in m, and returns the
// part of the output that is defined.
type trial func(k passes, m *memory) []uint32

// inParts is a size that Best divides among several calls of the assembly.
const inParts = 2*kernel.MaxElements + 11

// checkTwins draws trials of every small size and some large ones, and skips any that is nil.
// Best must give the same bits as Portable. It runs twice: with a guard page just before each of
// its arguments, and with one just after.
func checkTwins(t *testing.T, draw func(r gen.Rand, n int) trial, moreSizes ...int) {
	sizes := append([]int{63, 64, 65, 127, 128, 129, 255, 256, 257, 700}, moreSizes...)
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

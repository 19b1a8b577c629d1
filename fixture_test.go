package spatial_test

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

// failer is a *testing.T, a *testing.B or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	if err != nil {
		t.Helper()
		t.Fatalf("%v", err)
	}
}

// wantError fails unless err wraps target, which may be nil, and mentions each of words.
func wantError(t failer, err, target error, words ...string) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Fatalf("got error %v, want %v", err, target)
	}
	for _, word := range words {
		if err != nil && !strings.Contains(err.Error(), word) {
			t.Fatalf("error %q does not mention %q", err, word)
		}
	}
}

func wantPanic(t failer, word string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, word) {
			t.Fatalf("got panic %s, want one that mentions %q", got, word)
		}
	}()
	f()
}

func wantList[T comparable](t failer, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// wantSet fails unless got has each of want once, in any order, and nothing else.
func wantSet[T comparable](t failer, what string, got, want []T) {
	t.Helper()
	missing := setOf(want)
	for _, x := range got {
		delete(missing, x)
	}
	if len(got) != len(want) || len(missing) > 0 {
		t.Fatalf("%s: got %v, want %v in any order", what, got, want)
	}
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, x := range items {
		set[x] = true
	}
	return set
}

// wantNoAllocs fails if tick still allocates once it has warmed up. It counts
// over all the runs, so that a rare allocation is not rounded away.
func wantNoAllocs(t *testing.T, tick func()) {
	t.Helper()
	info, _ := debug.ReadBuildInfo()
	if info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("pools drop items under the race detector")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	if n := testing.AllocsPerRun(1, func() {
		for range 200 {
			tick()
		}
	}); n > 0 {
		t.Errorf("%v allocations in 200 ticks", n)
	}
}

// span returns the unit cube, with x from lo to hi.
func span(lo, hi float32) geom.AABB { return geom.AABB{Min: geom.V(lo, 0, 0), Max: geom.V(hi, 1, 1)} }

func mover(lo, hi float32) spatial.Body {
	return spatial.Body{Bounds: span(lo, hi), Layers: layers.Of(0)}
}

func wall(lo, hi float32) spatial.Body {
	return spatial.Body{Bounds: span(lo, hi), Layers: layers.Of(0), Static: true}
}

func ticked[K comparable](w *spatial.World[K]) spatial.Snapshot[K] {
	w.Tick()
	return w.Snapshot()
}

package main

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/geom"
)

func advance(t *testing.T, f *flock, ticks int) *flock {
	t.Helper()
	for range ticks {
		if err := f.look(); err != nil {
			t.Fatal(err)
		}
		f.fly()
	}
	return f
}

func TestBirdsComeToFlyTogetherAndStayInTheSky(t *testing.T) {
	f := newFlock(1000, 1)
	_, before := advance(t, f, 1).survey()
	_, after := advance(t, f, 150).survey()
	if before > 0.3 || after < 0.9 {
		t.Errorf("their agreement goes from %.2f to %.2f", before, after)
	}
	sky := geom.AABB{Max: geom.V(f.side, f.side, 0)}
	for bird, p := range f.positions {
		if !sky.Contains(p) {
			t.Fatalf("bird %d is at %v", bird, p)
		}
	}
}

func TestBirdsAvoidEachOtherAcrossTheSeam(t *testing.T) {
	f := newFlock(100, 1)
	north := geom.V(0, speed, 0)
	f.positions = []geom.Vec3{geom.V(0.5, 3, 0), geom.V(f.side-0.5, 3, 0)}
	f.velocities = []geom.Vec3{north, north}
	if v := advance(t, f, 1).velocities; v[0].X <= 0 || v[1].X >= 0 {
		t.Errorf("they fly along %v and %v", v[0], v[1])
	}
}

func TestTheFlightIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	const birds, ticks = 12_000, 5
	want := advance(t, newFlock(birds, 1), ticks)
	if got := advance(t, newFlock(birds, 4), ticks); !slices.Equal(got.positions, want.positions) {
		t.Error("four workers end with the birds elsewhere than one does")
	}
}

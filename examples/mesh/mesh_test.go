package main

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
)

func mustLevel(t *testing.T, triangles []triangle) *level {
	t.Helper()
	l, err := newLevel(triangles)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// firstByScan returns the least t at which r meets any triangle, or +Inf.
func firstByScan(triangles []triangle, r ray.Ray) float32 {
	first := anyDistance
	for _, t := range triangles {
		if at, ok := t.raycast(r); ok {
			first = min(first, at)
		}
	}
	return first
}

func TestEveryAnswerIsThatOfAScan(t *testing.T) {
	l := mustLevel(t, woodedTerrain(30))
	q := l.makeQuestions(300)
	for _, stage := range []string{"as built", "optimized"} {
		for _, r := range q.picks {
			want := firstByScan(l.triangles, r)
			if hit, ok := l.pick(r); ok != (want < anyDistance) || ok && hit.T != want {
				t.Fatalf("%s: %v picks %v, %v, want t = %v", stage, r, hit, ok, want)
			}
		}
		seen := map[bool]int{}
		for i, isClear := range l.appendClear(nil, q.sights) {
			if isClear != (firstByScan(l.triangles, q.sights[i]) > 1) {
				t.Fatalf("%s: %v is clear: %v", stage, q.sights[i], isClear)
			}
			seen[isClear]++
		}
		if seen[true] == 0 || seen[false] == 0 {
			t.Fatalf("%s: the sights are all alike: %v", stage, seen)
		}
		for _, p := range q.points {
			want := anyDistance
			for _, face := range l.triangles {
				want = min(want, face.closest(p).Sub(p).Length())
			}
			if got := l.closestPoint(p).Sub(p).Length(); got != want {
				t.Fatalf("%s: the surface is %v from %v, want %v", stage, got, p, want)
			}
		}
		l.grid.Optimize()
	}
}

func TestNoRaySlipsThroughAVertexOrAnEdge(t *testing.T) {
	const size = 20
	l := mustLevel(t, woodedTerrain(size))
	camera := geom.V(3.3, 100, 7.7)
	for i := range (size - 2) * (size - 2) {
		x, z := float32(1+i%(size-2)), float32(1+i/(size-2))
		for _, target := range []geom.Vec3{ground(x, z), ground(x, z).Add(ground(x+1, z+1)).Scale(0.5)} {
			if _, ok := l.pick(ray.Ray{Origin: camera, Dir: target.Sub(camera)}); !ok {
				t.Errorf("a ray went through the ground at %v", target)
			}
		}
	}
}

func TestTheExactTests(t *testing.T) {
	face := triangle{{}, {X: 4}, {Y: 4}}
	for p, want := range map[geom.Vec3]geom.Vec3{
		{X: 1, Y: 1, Z: 5}: {X: 1, Y: 1}, {X: 1, Y: 2}: {X: 1, Y: 2}, {X: 3, Y: 3, Z: -1}: {X: 2, Y: 2}, {X: 9, Y: -1}: {X: 4}, {X: -2, Y: 1}: {Y: 1},
	} {
		if got := face.closest(p); got != want {
			t.Errorf("the closest point to %v is %v, want %v", p, got, want)
		}
	}
	if got := (triangle{{}, {}, {X: 4}}).closest(geom.V(1, 1, 0)); got != geom.V(1, 0, 0) {
		t.Errorf("the closest point of a sliver is %v", got)
	}
	for origin, want := range map[geom.Vec3]float32{{X: 1, Y: 1, Z: 6}: 3, {X: 2, Y: 2, Z: 1}: 0.5, {X: 3, Y: 3, Z: 1}: anyDistance, {X: 1, Y: 1, Z: -1}: anyDistance} {
		if got := firstByScan([]triangle{face}, ray.Ray{Origin: origin, Dir: geom.V(0, 0, -2)}); got != want {
			t.Errorf("a ray from %v meets it at %v, want %v", origin, got, want)
		}
	}
}

func TestTheDoorwayOfAConcaveWallStaysOpen(t *testing.T) {
	const wall = "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 2 2 0\nv 2 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nf 1 2 3 4 5 6 7 8\n"
	file := filepath.Join(t.TempDir(), "wall.obj")
	if err := os.WriteFile(file, []byte(wall), 0o666); err != nil {
		t.Fatal(err)
	}
	l, err := openLevel(file)
	if err != nil {
		t.Fatal(err)
	}
	area := 0.0
	for _, face := range l.triangles {
		area += math.Abs(turn(face[0], face[1], face[2]).z) / 2
	}
	through := func(x, y float32) ray.Ray { return ray.Ray{Origin: geom.V(x, y, 1), Dir: geom.V(0, 0, -2)} }
	if got := l.appendClear(nil, []ray.Ray{through(1.5, 1), through(1.5, 2.5)}); area != 7 || !got[0] || got[1] {
		t.Errorf("the area is %v, and the doorway and the lintel are clear: %v", area, got)
	}

	if err := os.WriteFile(file, []byte(wall+"f"+strings.Repeat(" 1", maxCorners+1)), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := openLevel(file); err == nil || !strings.Contains(err.Error(), "face 2 has 1001 corners") {
		t.Errorf("got %v", err)
	}
}

// Mesh asks the three usual questions of a level made of triangles: what is under
// the cursor, who can see whom, and where the closest point of the surface is.
//
//	mesh [FILE.obj]
//
// With no file it makes a wooded terrain (terrain.go). The grid holds a box for
// each triangle, and offers the candidates in order (level.go). The exact tests
// are the program's own (triangle.go). A file's polygons are first cut into
// triangles (file.go). It times each question before and after Optimize.
package main

import (
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
)

func main() {
	log.SetFlags(0)
	flag.Usage = func() { log.Print("usage: mesh [FILE.obj]") }
	flag.Parse()
	if flag.NArg() > 1 {
		log.Fatalf("want one file, but got %q", flag.Args())
	}
	l, err := openLevel(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	const count = 20_000
	q := l.makeQuestions(count)
	before := l.answer(q)
	start := time.Now()
	l.grid.Optimize()
	optimizing := time.Since(start)
	after := l.answer(q)

	fmt.Printf("%d triangles, optimized in %v, and %d questions of each kind\n", len(l.triangles), optimizing.Round(time.Microsecond), count)
	fmt.Printf("%-14s %10s %10s\n", "each takes", "as built", "optimized")
	row := func(name string, before, after time.Duration, result string) {
		fmt.Printf("%-14s %10v %10v   %s\n", name, before/count, after/count, result)
	}
	row("pick", before.picking, after.picking, fmt.Sprint(after.picked, " hit a triangle"))
	row("line of sight", before.looking, after.looking, fmt.Sprint(after.clear, " are clear"))
	row("closest point", before.measuring, after.measuring, fmt.Sprintf("%.4g away on average", after.distance/count))
}

func openLevel(file string) (*level, error) {
	if file == "" {
		return newLevel(woodedTerrain(200))
	}
	triangles, err := readTriangles(file)
	if err != nil {
		return nil, err
	}
	return newLevel(triangles)
}

type questions struct {
	picks  []ray.Ray // from a camera anywhere in the level, toward some part of it
	sights []ray.Ray // from one who stands on the surface, the whole way to another
	points []geom.Vec3
}

func (l *level) makeQuestions(count int) (q questions) {
	d := dice.New(2)
	lo, hi := l.bounds.Min, l.bounds.Max
	eyeHeight := hi.Sub(lo).Length() / 100
	anyTriangle := func() triangle { return l.triangles[d.IntN(len(l.triangles))] }
	anyEye := func() geom.Vec3 {
		t := anyTriangle()
		return t.center().Add(t.normal().Scale(eyeHeight))
	}
	for range count {
		camera := geom.V(d.Between(lo.X, hi.X), d.Between(lo.Y, hi.Y), d.Between(lo.Z, hi.Z))
		q.picks = append(q.picks, ray.Ray{Origin: camera, Dir: anyTriangle().center().Sub(camera).Normalize()})
		q.points = append(q.points, camera)
		eye := anyEye()
		q.sights = append(q.sights, ray.Ray{Origin: eye, Dir: anyEye().Sub(eye)})
	}
	return q
}

// answers sums up the results of some questions, and the time that each kind took.
type answers struct {
	picked, clear               int
	distance                    float64
	picking, looking, measuring time.Duration
}

func (l *level) answer(q questions) (a answers) {
	start := time.Now()
	for _, r := range q.picks {
		if _, ok := l.pick(r); ok {
			a.picked++
		}
	}
	a.picking = time.Since(start)

	start = time.Now()
	for _, isClear := range l.appendClear(nil, q.sights) {
		if isClear {
			a.clear++
		}
	}
	a.looking = time.Since(start)

	start = time.Now()
	for _, p := range q.points {
		a.distance += float64(l.closestPoint(p).Sub(p).Length())
	}
	a.measuring = time.Since(start)
	return a
}

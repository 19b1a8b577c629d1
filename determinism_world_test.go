package spatial_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
)

var _ = golden("world", func(t *testing.T, out io.Writer, workers int) {
	for seed, bodies := range []int{20, 150, 500} {
		r := gen.Seeded(uint64(seed))
		scene := r.Scene(bodies)
		w := spatial.NewWorld[string](hashgrid.Options{Workers: workers})
		key := func() string { return fmt.Sprint("k", r.Below(bodies)) }
		var reader goldenReader[string]
		for tick := range 6 {
			refused := 0
			if tick%3 == 0 && w.Sync(func(yield func(string, spatial.Body) bool) {
				for range bodies {
					yield(key(), drawBody(r, scene))
				}
			}) != nil {
				refused++
			}
			for range bodies / 5 {
				w.Remove(key())
				refused += countErrors(w.Set(key(), drawBody(r, scene)), w.Move(key(), drawBody(r, scene).Bounds))
			}
			printLine(t, out, refused)
			s := ticked(w)
			reader.print(t, out, r, scene, s)
			if workers > 0 { // so that the reuse of memory would change the hash too
				s.Release()
			}
		}
	}
})

func countErrors(errs ...error) (n int) {
	for _, err := range errs {
		if err != nil {
			n++
		}
	}
	return n
}

func printLine(t *testing.T, out io.Writer, results ...any) {
	_, err := fmt.Fprintln(out, results...)
	must(t, err)
}

// goldenReader prints every ordered result of a snapshot, events included.
type goldenReader[K comparable] struct {
	trigger  spatial.Trigger[K]
	contacts spatial.Contacts[K]
}

func (g *goldenReader[K]) print(t *testing.T, out io.Writer, r gen.Rand, scene *gen.Scene, s spatial.Snapshot[K]) {
	for key := range s.All() {
		printLine(t, out, key)
	}
	began, ended := g.contacts.Update(s)
	printLine(t, out, s.AppendPairs(nil), began, ended)
	for range 5 {
		mask, sweep, p := r.Mask(), r.Sweep(scene), r.Position(scene)
		line, maxT := r.Ray(scene)
		entered, left := g.trigger.UpdateSticky(s, r.Volume(scene), r.Volume(scene), mask)
		printLine(t, out, entered, left, g.trigger.Inside(), s.AppendOverlapping(nil, r.Volume(scene), mask),
			listOf(s.Raycast(line, maxT, mask)), s.AppendRaycast(nil, line, maxT, mask),
			listOf(s.Shapecast(sweep, mask)), s.AppendShapecast(nil, sweep, mask),
			listOf(s.Nearest(p, gen.Inf, mask)), s.AppendNearest(nil, p, 8, gen.Inf, mask))
	}
}

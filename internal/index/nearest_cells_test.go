package index_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/testkit/gen"
)

func TestAPointIsWithinTheReachAndLimitOfItsOwnDistance(t *testing.T) {
	gen.CheckMany(t, 100, func(t *rapid.T, r gen.Rand) {
		size := gen.Pick[float32](r, 1, 0.3, 7, cell.MinSize, 1e30, 3e38) * (0.5 + r.Fraction()/2)
		side := func() float32 { return gen.Pick(r, size, size, size, 3*size, gen.Inf) }
		around := func(p geom.Vec3, cells float32) geom.Vec3 { return p.Add(gen.Vec(r.Signed).Scale(cells * size)) }
		origin := around(geom.Vec3{}, gen.Pick[float32](r, 0, 1e3, 1e7))
		from := around(origin, gen.Pick[float32](r, 1, 1e4, 4e6, 1e8))
		to := around(from, gen.Pick[float32](r, 0.01, 1, 100, 4e6))
		if !origin.Finite() || !from.Finite() || !to.Finite() {
			return
		}
		frame := cell.NewFrame([3]float32{origin.X, origin.Y, origin.Z}, [3]float32{side(), side(), side()})
		box := geom.Point(to)
		distance := box.Distance(from)

		var c index.Center
		var q, reach cell.Box
		c.Place(&frame, from)
		frame.Cover(&q, &box)
		bounds := gen.Pick(r, q, index.Grown(&q))
		if !c.Reach(&reach, &bounds, distance) || !reach.Clip(&q) {
			t.Fatalf("%v is out of reach of %v in %+v", to, from, frame)
		}

		var word cell.Word
		for a, at := range q.Min {
			word |= (cell.Word(at&(cell.Quanta-1)) | cell.Word(^at&(cell.Quanta-1))<<32) << (8 * a)
		}
		var cells kernel.NearCells
		var out kernel.Estimates
		c.Cells, c.Seen = q, index.NoCells
		n, _ := kernel.Portable{}.ListNearCells(&cells, &c.Vicinity, c.Limit(distance), &cell.Table{}, []uint32{0, 1})
		kernel.Portable{}.Estimate(&out, &kernel.Entries{Words: []cell.Word{word}, Slots: []int32{0}}, cells[:n], c.Limit(distance))
		if out.Len != 1 {
			t.Fatalf("%v is past the limit of %v in %+v", to, from, frame)
		}
	})
}

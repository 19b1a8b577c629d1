package spatial_test

import (
	"io"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/internal/testkit/gen"
)

var _ = golden("realms", func(t *testing.T, out io.Writer, workers int) {
	const realms, bodies = 20, 300
	r := gen.Seeded(1)
	scene := r.Scene(bodies)
	rs := spatial.NewRealms[int, int](workers)
	name := func() int { return r.Below(1 + r.Below(realms)) } // low names are crowded
	var readers [3]goldenReader[int]
	for range 30 {
		closing := r.Below(realms)
		refused := countErrors(rs.Clear(closing), rs.Close(closing), rs.Pin(name(), r.OneIn(3)))
		for range 4 {
			refused += countErrors(rs.Open(name(), spatial.RealmOptions{IdlePeriod: r.Below(5), DormantAfter: r.Below(9)}))
		}
		for range 30 {
			refused += countErrors(
				rs.Set(name(), r.Below(bodies), drawBody(r, scene)),
				rs.Teleport(r.Below(bodies), name(), drawBody(r, scene).Bounds),
				rs.Observe(r.Below(bodies), r.OneIn(30)))
		}
		rs.Remove(r.Below(bodies))
		printLine(t, out, refused, rs.Tick())
		all := rs.Snapshot()
		for name := range readers {
			s, err := all.Realm(name)
			printLine(t, out, err == nil)
			readers[name].print(t, out, r, scene, s)
		}
		all.Release()
	}
})

package spatial_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/spatial/spatial/chunkmap"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/internal/testkit/oracle"
)

var _ = golden("chunkmap", func(t *testing.T, out io.Writer, workers int) {
	var m chunkmap.Map
	var schedule chunkmap.Schedule
	for seed, bodies := range []int{10, 200, 700, 1500} {
		r := gen.Seeded(uint64(seed))
		s := r.Scene(bodies)
		scan := oracle.Scan(s.Proxies)
		moving, static := scan.Pairs(), scan.PairsWith(r.Beside(s, 50).Proxies)
		for _, size := range []float32{chunkmap.SuggestSize(s.Proxies, 64), r.CellSize(s)} {
			must(t, m.Rebuild(s.Proxies, size))
			for chunk := range m.Len() {
				_, err := fmt.Fprintln(out, m.Coord(chunk), m.Members(chunk))
				must(t, err)
			}

			// Any two pairs of a body give other bits in the other order.
			speeds := make([]float32, len(s.Proxies))
			for i := range speeds {
				speeds[i] = r.Signed()
			}
			schedule.Rebuild(&m, moving, static)
			schedule.Run(workers, func(_ int, b chunkmap.Batch) {
				for _, i := range b.Moving {
					u, v := &speeds[moving[i].A], &speeds[moving[i].B]
					impulse := (*u - *v + 1) / 3
					*u, *v = *u-impulse, *v+impulse
				}
				for _, i := range b.Static {
					speeds[static[i].A] = (float32(static[i].B) - speeds[static[i].A]) / 3
				}
			})
			_, err := fmt.Fprintln(out, size, len(schedule.Waves()), speeds)
			must(t, err)
		}
	}
})

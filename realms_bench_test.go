package spatial_test

import (
	"fmt"
	"testing"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

const busyRealms = 10

// realmsTick returns a tick in which every body of the busy realms plays f. The
// idle realms have ten bodies each.
func realmsTick(b *testing.B, f film, workers, idle int, o spatial.RealmOptions) func() {
	rs, size := spatial.NewRealms[int, int](workers), len(f.moving[0])
	for name := range busyRealms + idle {
		must(b, rs.Open(name, o))
		must(b, rs.Pin(name, name < busyRealms))
		for i, p := range f.moving[0] {
			if name < busyRealms || i < 10 {
				must(b, rs.Set(name, name*size+i, spatial.Body{Bounds: p.Bounds, Layers: p.Layers}))
			}
		}
	}
	rs.Tick()
	next := f.player()
	return func() {
		frame := next()
		for name := range busyRealms {
			for i := range frame {
				must(b, rs.Move(name*size+i, frame[i].Bounds))
			}
		}
		rs.Tick()
		rs.Snapshot().Release()
	}
}

// worldsTick is the busy realms of realmsTick as separate worlds.
func worldsTick(b *testing.B, f film) func() {
	var worlds [busyRealms]*spatial.World[int]
	for i := range worlds {
		key := -1
		worlds[i], _ = worldOf(b, f, func() int { key++; return key })
	}
	next := f.player()
	return func() {
		frame := next()
		for _, w := range worlds {
			for key := range frame {
				must(b, w.Move(key, frame[key].Bounds))
			}
			w.Tick()
			w.Snapshot().Release()
		}
	}
}

// Ten busy realms among 10,000, against a baseline of those ten alone. An op is a tick.
func BenchmarkRealmsTick(b *testing.B) {
	const idle = 10_000 - busyRealms
	dormant, slow := spatial.RealmOptions{DormantAfter: 1}, spatial.RealmOptions{IdlePeriod: 1000}
	for _, bodies := range []int{10, 100, 1000} {
		f := filmOf(scenes.Uniform(bodies))
		b.Run(fmt.Sprintf("bodies=%d/dormant", bodies), func(b *testing.B) {
			versus(b, 1, realmsTick(b, f, 0, idle, dormant), realmsTick(b, f, 0, 0, dormant))
		})
		b.Run(fmt.Sprintf("bodies=%d/ten-more-due", bodies), func(b *testing.B) {
			versus(b, 1, realmsTick(b, f, 0, idle, slow), realmsTick(b, f, 0, 0, slow))
		})
		b.Run(fmt.Sprintf("bodies=%d/against-worlds", bodies), func(b *testing.B) {
			versus(b, 1, realmsTick(b, f, 0, idle, dormant), worldsTick(b, f))
		})
	}
}

// Two workers, against a baseline of one. An op is a tick.
func BenchmarkRealmsWorkers(b *testing.B) {
	f := filmOf(scenes.Uniform(10_000))
	versus(b, 1, realmsTick(b, f, 2, 0, spatial.RealmOptions{}), realmsTick(b, f, 1, 0, spatial.RealmOptions{}))
}

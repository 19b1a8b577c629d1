//go:build !race

package spatial_test

import (
	"fmt"
	"runtime"
	"testing"
	"weak"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/hashgrid"
)

func TestRealmsAreSmall(t *testing.T) {
	const count = 500
	for _, c := range []struct {
		before, after, limit int
		cell                 float32
	}{
		{0, 0, 1000, 0},
		{10, 10, 9500, 0},
		{10, 10, 9500, 4},
		{10, 0, 1000, 0},
		{100, 10, 9500, 0},
	} {
		wantBelow(t, fmt.Sprintf("bytes a realm for %+v", c), bytesHeldBy(func() *spatial.Realms[int, int] {
			rs := new(spatial.Realms[int, int])
			for name := range count {
				must(t, rs.Open(name, spatial.RealmOptions{Grid: hashgrid.Options{CellSize: c.cell}, DormantAfter: 1}))
			}
			for tick := range 4 {
				for key := range count * c.before {
					b := mover(float32(key/count), float32(key/count+tick))
					b.Static = key/count%3 == 0
					must(t, rs.Set(key%count, key, b))
				}
				rs.Tick()
			}
			for key := count * c.after; key < count*c.before; key++ {
				rs.Remove(key)
			}
			if c.after < c.before {
				for range 400 {
					rs.Tick()
				}
			}
			return rs
		})/count, c.limit)
	}
}

func TestARealmThatIsLeftAloneLetsItsOldCopiesGo(t *testing.T) {
	const count, bodies = 100, 10
	for _, period := range []int{1, 4} {
		wantBelow(t, fmt.Sprintf("bytes a realm that was edited every %d ticks", period), bytesHeldBy(func() *spatial.Realms[int, int] {
			rs := new(spatial.Realms[int, int])
			for name := range count {
				must(t, rs.Open(name, spatial.RealmOptions{DormantAfter: 1}))
			}
			var ring [200]spatial.RealmsSnapshot[int, int]
			for tick := range 600 {
				for key := 0; key < count*bodies && tick < 40 && tick%period == 0; key++ {
					must(t, rs.Set(key%count, key, mover(0, float32(tick))))
				}
				rs.Tick()
				ring[tick%len(ring)].Release()
				ring[tick%len(ring)] = rs.Snapshot()
			}
			return rs
		})/count, 9500)
	}
}

func TestRealmsThatOpenAndCloseLeaveMemoryFlat(t *testing.T) {
	wantBelow(t, "bytes held", bytesHeldBy(func() *spatial.Realms[int, int] {
		rs := new(spatial.Realms[int, int])
		for name := range 10_000 {
			must(t, rs.Open(name, spatial.RealmOptions{IdlePeriod: name}))
			must(t, rs.Set(name, name, mover(0, 1)))
			if name >= 10 {
				must(t, rs.Clear(name-10))
				must(t, rs.Close(name-10))
			}
			rs.Tick()
			if s := rs.Snapshot(); name%3 != 0 { // the others are forgotten
				s.Release()
			}
		}
		return rs
	}), 100_000)
}

func TestSteadyRealmsAllocateNothing(t *testing.T) {
	const realms, bodies = 40, 200
	rs := new(spatial.Realms[int, int])
	for name := range realms {
		must(t, rs.Open(name, spatial.RealmOptions{IdlePeriod: 4}))
	}
	for key := range bodies {
		must(t, rs.Set(key%realms, key, mover(0, 1)))
	}
	must(t, rs.Observe(0, true))
	n := 0
	wantNoAllocs(t, func() {
		n++
		for key := range bodies {
			must(t, rs.Move(key, span(0, float32(n))))
		}
		must(t, rs.Teleport(0, n%realms, span(0, 1)))
		rs.Tick()
		all := rs.Snapshot()
		defer all.Release()
		if _, ok := all.Home(0); !ok {
			t.Fatal("body 0 has no home")
		}
	})
}

func TestAKeyRemovedFromARealmCanBeCollected(t *testing.T) {
	type entity struct{ _ [64]byte }
	var rs spatial.Realms[int, *entity]
	key := new(entity)
	watch := weak.Make(key)
	for name := range 30 {
		must(t, rs.Open(name, spatial.RealmOptions{}))
		must(t, rs.Set(name, new(entity), mover(0, 1)))
		must(t, rs.Set(name, key, mover(0, 1)))
		rs.Tick()
	}
	rs.Remove(key)
	rs.Tick()
	if runtime.GC(); watch.Value() != nil {
		t.Error("the key is still held")
	}
	runtime.KeepAlive(&rs)
}

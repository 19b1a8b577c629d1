package index

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
)

// Slide moves the box of a cast by the rule of [exact.Slide]. It fills stops with a hit
// for each axis that is stopped, and returns how many, and the motion made. Of two proxies
// that stop the box alike, the one with the lower position is named. An invalid box, or a
// motion that is not finite, makes no move.
func (l List) Slide(stops *[3]Hit, cast *Cast) (n int, motion geom.Vec3) {
	if !cast.Box.Valid() || !cast.Motion.Finite() {
		return 0, geom.Vec3{}
	}
	var s slideSearch
	s.rule.Start(cast.Box.Min, cast.Box.Max, cast.Motion)
	gathered := s.gather(l, cast)
	for ; s.rule.Velocity() != (exact.Vec{}); n++ {
		s.position = noPosition
		if gathered {
			for _, o := range s.nearby[:s.count] {
				s.consider(&l[o.part].Grid.items[o.slot], int(o.part))
			}
		} else {
			s.castAhead(l, cast)
		}
		if s.position == noPosition {
			break
		}
		t, normal := s.rule.Halt(s.stop)
		stops[n] = Hit{s.id, s.position, t, normal}
	}
	return n, s.rule.Motion()
}

const (
	// maxNearby is the most obstacles that a slide gathers. Testing so many for each axis
	// takes about as long as a cast for each axis does.
	maxNearby  = 32
	noPosition = -1
)

// slideSearch finds the next stop of a slide. A short move gathers every obstacle within its
// reach once, and looks through them for each stop. A long one casts the box ahead each time.
type slideSearch struct {
	rule exact.Slide

	// The first stop that has been found, and the proxy that makes it.
	stop     exact.Stop
	position int
	id       uint64

	nearby [maxNearby]struct{ part, slot int32 }
	count  int
}

// consider keeps the stop that an item makes, if it comes first. It reports whether it does.
func (s *slideSearch) consider(item *kernel.Item, part int) bool {
	stop, ok := s.rule.Meet((*exact.Vec)(&item.Bounds.Min), (*exact.Vec)(&item.Bounds.Max))
	if !ok {
		return false
	}
	position := part<<indexBits | int(item.Index)
	if s.position != noPosition && (stop.Order > s.stop.Order || stop.Order == s.stop.Order && position > s.position) {
		return false
	}
	s.stop, s.position, s.id = stop, position, item.ID
	return true
}

// gather lists the obstacles in the box around the whole move, which holds every path that the
// slide can take. It gives up if the move is longer than a cell, or they are too many.
func (s *slideSearch) gather(l List, cast *Cast) (ok bool) {
	if cell := l.finestCell(); cast.Motion.Dot(cast.Motion) > cell*cell {
		return false
	}
	var f volumeSearch
	f.region.Mask = cast.Mask
	f.region.Box.Min, f.region.Box.Max = s.rule.Box(1)
	for part := range l {
		f.search(l[part:part+1], shape{}, func(n int) bool {
			if s.count+n <= maxNearby {
				for i, slot := range f.found[:n] {
					s.nearby[s.count+i].part, s.nearby[s.count+i].slot = int32(part), slot
				}
			}
			s.count += n
			return s.count <= maxNearby
		})
	}
	return s.count <= maxNearby
}

// castAhead considers the obstacles on the box's present course, in order, until the rest
// are reached too late to stop it first.
func (s *slideSearch) castAhead(l List, whole *Cast) {
	now := s.rule.Now()
	cast := Cast{Motion: s.rule.Velocity(), Mask: whole.Mask}
	cast.Box.Min, cast.Box.Max = s.rule.Box(now)
	bound := timeBetween(now, 1)
	l.EachHit(&cast, &bound, func(hit Hit) bool {
		part, index := Split(hit.Index)
		if g := l[part].Grid; s.consider(&g.items[g.slots[index]], part) {
			bound = timeBetween(now, s.stop.Order)
		}
		return true
	})
}

// timeBetween returns to - from as a bound on a cast: rounded up, and not negative.
func timeBetween(from, to float64) float32 {
	return math.Nextafter32(float32(max(to-from, 0)), math.MaxFloat32)
}

package index

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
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
		s.stop.Order = noStop
		if gathered {
			for _, o := range s.nearby[:s.count] {
				s.consider(&l[o.part].Grid.items[o.slot], keyBase(int(o.part)))
			}
		} else {
			s.castAhead(l, cast.Mask)
		}
		if s.stop.Order == noStop {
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
	maxNearby = 32
	// noStop is the end of the move. The Order of every stop is less.
	noStop = 1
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

// consider keeps the stop that an item makes, if it comes first. The base is that of its part.
func (s *slideSearch) consider(item *kernel.Item, base uint64) {
	stop, ok := s.rule.Meet((*exact.Vec)(&item.Bounds.Min), (*exact.Vec)(&item.Bounds.Max))
	position := int(base) + int(item.Index)
	if ok && (stop.Before(s.stop) || !s.stop.Before(stop) && position < s.position) {
		s.stop, s.position, s.id = stop, position, item.ID
	}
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

// castAhead considers the obstacles on the box's present course, but for those that it
// reaches too late to stop it first.
func (s *slideSearch) castAhead(l List, mask layers.Mask) {
	cast := Cast{Motion: s.rule.Velocity(), Mask: mask}
	cast.Box.Min, cast.Box.Max = s.rule.Box(s.rule.Now())
	c := castSearch{cast: &cast, slide: s}
	c.search(l, s.timeLeft())
}

// considerHits considers what castAhead has hit in one part, and returns the cast's new bound.
func (s *slideSearch) considerHits(hits []kernel.Ranked, items []kernel.Item, base uint64) (bound float32) {
	for _, hit := range hits {
		s.consider(&items[hit.Slot], base)
	}
	return s.timeLeft()
}

// timeLeft returns the time from the last stop to the next that is known, with a margin for rounding.
func (s *slideSearch) timeLeft() float32 {
	return float32(max(s.stop.Order-s.rule.Now(), 0) * (1 + roundingShare))
}

package exact

import "math"

// The tolerance on an axis is the deepest overlap that still counts as touching. It is
// the largest of these three.
const (
	// sizeTolerance is a share of the box's size. Near the origin, it covers the errors
	// that a caller's arithmetic made in larger numbers.
	sizeTolerance = 0x1p-10
	// faceTolerance is a share of the coordinate of the face, and comes to 4 to 8 ulps.
	// Making a box from its center, moving that center and making the box again can
	// lose 1.5 ulps, and two tiles that should be level can differ by 2.
	faceTolerance = 0x1p-21
	// leastTolerance is 4 ulps of zero.
	leastTolerance = 4 * math.SmallestNonzeroFloat32
)

const (
	// ulpShare of a float32 is one to two of its ulps.
	ulpShare = 0x1p-23
	// ownRounding is a share of the starting coordinate that float64 sums cannot lose. The
	// tolerance includes it, so that engaging always comes later than touching.
	ownRounding = 0x1p-50
	// boxSlack is the share of its coordinates by which [Slide.Box] grows. It is twice
	// the farthest that the rule reaches outside the box, which is 2·faceTolerance.
	boxSlack = 4 * faceTolerance
)

// Slide is the rule by which a box slides along obstacles. Time runs from 0 to 1, and
// each axis moves at its own steady speed until it is stopped. A caller shows
// [Slide.Meet] the obstacles, gives the first stop by [Stop.Before] to [Slide.Halt],
// and repeats until there is no stop.
//
// The box is engaged with an obstacle on an axis while they overlap there by more than
// the tolerance. It is inside the obstacle when it is engaged on all three, so the last
// axis to engage is the one to stop. That axis stops where the faces touch. A floor
// therefore stops a fall before the box can engage the side of the next tile, and from
// then on the box only touches that tile, and passes over it.
type Slide struct {
	lo, hi Vec // the box at time 0
	axes   [3]slideAxis
	now    float64 // the time of the last stop
}

// slideAxis is one axis of a slide. It is mirrored if need be, so that the motion is
// toward greater coordinates.
type slideAxis struct {
	sign        float64 // -1 if it is mirrored, and otherwise 1
	rear, front float64 // the faces of the box at time 0
	travel      float64 // the length of the motion, which a stop cuts short
	pace        float64 // the time for each unit of length; 0 if it is not moving

	minTolerance, maxTolerance float64
	// rounding is the error of the front face, if the caller made it from a center.
	rounding float64
	// tail is where a moving box ends if it is too thin to have a rear of its own. It
	// keeps a point from slipping through the seam between two tiles.
	tail float64
}

// Stop is how an obstacle would stop a slide.
type Stop struct {
	// Order is the time from which the box would be going into the obstacle. It is
	// negative if that began before the move.
	Order    float64
	Axis     int
	distance float64 // that the axis may travel in all
	earliest float64 // the time at which the first moving axis engages
}

// Before reports whether s comes before other. A box that meets an edge exactly reaches the
// tile beside it and the next tile along at once. The one beside it engaged first on some
// axis, and must win, or the box would catch on the seam between the two.
func (s Stop) Before(other Stop) bool {
	return s.Order < other.Order || s.Order == other.Order && s.earliest < other.earliest
}

// Start begins the slide of the valid box from lo to hi, by a finite motion.
func (s *Slide) Start(lo, hi, motion Vec) {
	s.lo, s.hi, s.now = lo, hi, 0
	s.axes[0].start(float64(lo.X), float64(hi.X), float64(motion.X))
	s.axes[1].start(float64(lo.Y), float64(hi.Y), float64(motion.Y))
	s.axes[2].start(float64(lo.Z), float64(hi.Z), float64(motion.Z))
}

func (a *slideAxis) start(lo, hi, motion float64) {
	a.sign, a.rear, a.front, a.travel = 1, lo, hi, motion
	if motion < 0 {
		a.sign, a.rear, a.front, a.travel = -1, -hi, -lo, -motion
	}
	size := hi - lo
	a.minTolerance = leastTolerance
	if size < math.Inf(1) {
		a.minTolerance += float64(size * sizeTolerance)
	}
	if motion == 0 {
		// However thin the box is, its middle third engages. If it is flat, touching does.
		a.pace, a.maxTolerance, a.tail = 0, lesser(size/3, math.MaxFloat32), math.Inf(1)
		a.minTolerance = lesser(a.minTolerance, a.maxTolerance)
		return
	}
	magnitude := lesser(math.Abs(a.front), math.MaxFloat32)
	a.pace, a.maxTolerance = 1/a.travel, math.MaxFloat32
	a.minTolerance += float64(magnitude * ownRounding)
	a.rounding = lesser(float64(magnitude*ulpShare), size)
	a.tail = a.front - 2*(float64(magnitude*faceTolerance)+leastTolerance)
}

// tolerance returns the deepest overlap with a face that counts as touching it.
func (a *slideAxis) tolerance(face float64) float64 {
	share := float64(face * faceTolerance)
	if share*share <= a.minTolerance*a.minTolerance { // as it is for all but distant faces
		return a.minTolerance
	}
	return lesser(greater(share, -share), a.maxTolerance)
}

// faces returns the faces of an obstacle in the order that the motion meets them.
func (a *slideAxis) faces(lo, hi float32) (near, far float64) {
	if a.sign < 0 {
		return -float64(hi), -float64(lo)
	}
	return float64(lo), float64(hi)
}

// Meet returns how the valid obstacle from lo to hi stops what is left of the motion,
// if it does.
func (s *Slide) Meet(lo, hi *Vec) (stop Stop, ok bool) {
	// Among the moving axes: when the last engages, when all the others have, and when
	// the first of those others disengages.
	last, others := math.Inf(-1), math.Inf(-1)
	lastEnds, othersEnd := math.Inf(1), math.Inf(1)
	stop.Axis, stop.earliest = NoAxis, math.Inf(1)
	los, his := [3]float32{lo.X, lo.Y, lo.Z}, [3]float32{hi.X, hi.Y, hi.Z}
	for i := range s.axes {
		a := &s.axes[i]
		near, far := a.faces(los[i], his[i])
		// The axis is engaged while the distance traveled is between these two.
		from := near - a.front + a.tolerance(near)
		to := far - lesser(a.rear+a.tolerance(far), a.tail)
		if a.pace == 0 {
			if a.travel < from || a.travel > to {
				return stop, false
			}
			continue
		}
		from, to = from*a.pace, to*a.pace
		stop.earliest = lesser(stop.earliest, from)
		if from > last {
			stop.Axis = i
			from, to, last, lastEnds = last, lastEnds, from, to
		}
		others, othersEnd = greater(others, from), lesser(othersEnd, to)
	}
	if last < s.now {
		return s.meetFromInside(lo, hi)
	}
	if others >= 1 || greater(others, s.now) > othersEnd {
		return stop, false
	}

	a := &s.axes[stop.Axis]
	near, far := a.faces(los[stop.Axis], his[stop.Axis])
	tolerance := a.tolerance(near)
	// Far from where it lands, a box is too coarsely rounded to be brought right up to a face.
	gap := near - a.front - greater(a.rounding-float64(tolerance/2), 0)
	stop.Order = greater(gap*a.pace, others)
	// A thin box stays clear of a thin obstacle, or it could not tell which side it is on.
	stop.distance = gap
	if clearance := float64(3 * tolerance); (a.front-a.rear)+(far-near) < clearance {
		stop.distance -= clearance + (a.front - a.tail)
	}
	return stop, gap < a.travel && stop.Order < 1 && stop.Order <= othersEnd
}

// meetFromInside is Meet for an obstacle that no axis has yet to engage. The box has
// either passed it or begun inside it. From inside, it may go no deeper.
func (s *Slide) meetFromInside(lo, hi *Vec) (stop Stop, ok bool) {
	if s.now > 0 {
		return stop, false
	}
	for i := range s.axes {
		a := &s.axes[i]
		if _, far := a.faces(component(lo, i), component(hi, i)); far < a.rear+a.tolerance(far) {
			return stop, false
		}
	}
	axis, push := Penetration(s.lo, s.hi, *lo, *hi)
	if axis == NoAxis {
		return stop, false
	}
	a := &s.axes[axis]
	return Stop{Order: math.Inf(-1), Axis: axis}, a.pace != 0 && a.sign*float64(push) < 0
}

// Halt drops the axis of a stop from the motion. It returns the time of the stop, and
// the normal of the face that made it.
func (s *Slide) Halt(stop Stop) (t float32, normal Vec) {
	a := &s.axes[stop.Axis]
	distance := stop.distance
	if when := distance * a.pace; when > s.now {
		s.now = when
	} else {
		distance = greater(distance, s.now*a.travel)
	}
	a.travel, a.pace = float64(RoundDown(distance)), 0

	var n [3]float32
	n[stop.Axis] = float32(-a.sign)
	return float32(s.now), Vec{n[0], n[1], n[2]}
}

// Motion returns the whole move, as the stops so far leave it.
func (s *Slide) Motion() Vec {
	move := func(a *slideAxis) float32 { return float32(a.sign*a.travel) + 0 } // adding 0 turns -0 into 0
	return Vec{move(&s.axes[0]), move(&s.axes[1]), move(&s.axes[2])}
}

// Now returns the time of the last stop.
func (s *Slide) Now() float64 { return s.now }

// Velocity returns the motion of the axes that have not been stopped.
func (s *Slide) Velocity() Vec {
	speed := func(a *slideAxis) float32 {
		if a.pace == 0 {
			return 0
		}
		return float32(a.sign * a.travel)
	}
	return Vec{speed(&s.axes[0]), speed(&s.axes[1]), speed(&s.axes[2])}
}

// Box returns a box to search with. It covers the sliding box from now until a later
// time, and touches each obstacle whose stop has an Order up to then. If it is moved
// on at [Slide.Velocity], that stays true.
func (s *Slide) Box(until float64) (lo, hi Vec) {
	lo.X, hi.X = s.axes[0].cover(s.now, until)
	lo.Y, hi.Y = s.axes[1].cover(s.now, until)
	lo.Z, hi.Z = s.axes[2].cover(s.now, until)
	return lo, hi
}

func (a *slideAxis) cover(from, to float64) (lo, hi float32) {
	first, last := float64(from*a.travel), float64(to*a.travel)
	inset := -4 * float64(leastTolerance)
	if a.pace == 0 {
		// What this axis only touches cannot stop the box, so a search need not find it.
		first, last = a.travel, a.travel
		inset += a.minTolerance
	}
	rear := a.rear + first + inset - float64((math.Abs(a.rear)+first)*boxSlack)
	front := a.front + last - inset + float64((math.Abs(a.front)+last)*boxSlack)
	rear = lesser(rear, math.MaxFloat32) // a box that is wholly at infinity is invalid
	if a.sign < 0 {
		return float32(-front), float32(-rear)
	}
	return float32(rear), float32(front)
}

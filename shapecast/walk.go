package shapecast

import (
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/kernel"
)

const (
	// MaxSteps is how many cell borders a [Walk] crosses before it must start
	// again. Within it, the float32 numbers of a beam are good to 1/100 of a quantum.
	MaxSteps = 48

	// pad grows the box, in quanta, to cover that error.
	pad = 1.0 / 16
	// maxWidth is the widest box that walks, in quanta.
	maxWidth = cell.MaxSpan * cell.Quanta
	// still stands in for a speed of zero, so that no time is NaN. It is too slow
	// to move anything in any float32 time.
	still = 1e-200
	// maxPace keeps a beam finite. What is slower drifts by less than the pad.
	maxPace = 1 << 20
)

// Walk visits each cell of a grid level that a moving box can touch, once, when it
// first does. A ray is a moving point. The range of cells under the box only ever
// advances, so the cost follows the volume that is swept.
//
// The box is padded by more than any rounding, and each crossing is worked out from
// its own plane, so a grazing hit is found at every cell size.
//
// Walk is exported for hashgrid, and may change in any release.
type Walk struct {
	// Beam is the box in the form that the kernel takes, from the start of the walk.
	Beam kernel.Beam

	axes  [3]track
	key   uint32 // of the cell at the start
	start float64
	speed float64 // of the fastest axis
	now   float64 // since the start
	end   float64 // since the start; when the box leaves the level
	steps int

	// The cells that the last step added, and the next of them to visit.
	from, to, at [3]int32
	visiting     bool
}

// track is the walk on one axis, mirrored if need be so that it runs forward.
// Positions are in quanta, and cells are counted, from the cell at the start.
type track struct {
	lead, trail float64
	speed, pace float64
	next        float64 // when the lead crosses its next border
	head, last  int32   // the cell of the lead, and the last of the level
	stride      uint32
}

// Start begins a walk of l at a time, or when the box first reaches l after it. If
// the box is too wide for the cells, or too far away to be placed in them, Start
// returns false.
func (w *Walk) Start(l *cell.Layout, box *geom.AABB, motion geom.Vec3, from float64) bool {
	lo, hi := [3]float32{box.Min.X, box.Min.Y, box.Min.Z}, [3]float32{box.Max.X, box.Max.Y, box.Max.Z}
	moves := [3]float32{motion.X, motion.Y, motion.Z}
	var first, last, flips [3]int32
	end, fastest := math.Inf(1), 0.0
	for a := range w.axes {
		k, origin, scale := &w.axes[a], float64(l.Origin[a]), float64(l.Scale[a])
		// To mirror a position is to negate it, and to mirror a quantum is to invert its bits.
		flip := int32(math.Float32bits(moves[a])) >> 31
		faces, sign := [2]float32{hi[a], lo[a]}, float64(flip|1)
		lead := float64((float64(faces[flip&1]) - origin) * (scale * sign))
		trail := float64((float64(faces[^flip&1]) - origin) * (scale * sign))
		near, far := l.Bounds.Min[a]^flip, l.Bounds.Max[a]^flip
		near, far = min(near, far), max(near, far)

		// A stored position is off by two float32 roundings, and the exact test by a
		// few float64 ones.
		margin := pad + float64(float64(max(-near, far))*0x1p-22) + float64(math.Abs(lead)*0x1p-48)
		k.lead, k.trail = lead+margin, trail-margin
		if !(k.lead-k.trail <= maxWidth) {
			return false
		}
		k.speed = float64(math.Abs(float64(moves[a]))*scale) + still
		k.pace = 1 / k.speed
		from = later(from, (float64(near)-k.lead)*k.pace)
		end = earlier(end, (float64(far+1)-k.trail)*k.pace)
		fastest = later(fastest, k.speed)
		first[a], last[a], flips[a] = near>>cell.Bits, far>>cell.Bits, flip
	}
	w.start, w.end, w.now, w.speed, w.steps = from, end-from, 0, fastest, 0
	if w.visiting = from <= end; !w.visiting {
		return true
	}

	w.key, w.Beam.Mirrored = l.Base, 0
	for a := range w.axes {
		k := &w.axes[a]
		moved := float64(from * k.speed)
		tail := min(max(int32(math.Floor(k.trail+moved))>>cell.Bits, first[a]), last[a])
		moved -= float64(tail << cell.Bits)
		k.lead, k.trail, k.last = k.lead+moved, k.trail+moved, last[a]-tail
		k.head = min(max(int32(k.lead)>>cell.Bits, 0), k.last)
		k.aim()
		k.stride = l.Stride[a] * uint32(flips[a]|1)
		w.key += l.Stride[a] * uint32(tail^flips[a])
		w.from[a], w.at[a], w.to[a] = 0, 0, k.head

		w.Beam.Lead[a], w.Beam.Trail[a] = float32(k.lead), float32(k.trail)
		w.Beam.Pace[a] = float32(earlier(maxPace, k.pace*fastest))
		w.Beam.Mirrored |= uint32(flips[a]&0xff) << (8 * a)
	}
	return true
}

// aim sets the time of the next crossing, which never comes after the last cell.
func (k *track) aim() {
	k.next = float64((float64((k.head+1)<<cell.Bits) - k.lead) * k.pace)
	if k.head == k.last {
		k.next = math.Inf(1)
	}
}

// Next moves to the next cell that the box touches by a time, sets s.Corner, and
// returns the cell's key. It returns false if there is none within MaxSteps.
func (w *Walk) Next(s *kernel.Stop, until float64) (key uint32, ok bool) {
	if !w.visiting && !w.step(until) {
		return 0, false
	}
	x, y, z := w.at[0], w.at[1], w.at[2]
	s.Corner = [3]float32{float32(x << cell.Bits), float32(y << cell.Bits), float32(z << cell.Bits)}
	switch {
	case x < w.to[0]:
		w.at[0]++
	case y < w.to[1]:
		w.at[0], w.at[1] = w.from[0], y+1
	case z < w.to[2]:
		w.at = [3]int32{w.from[0], w.from[1], z + 1}
	default:
		w.visiting = false
	}
	return w.key + uint32(x)*w.axes[0].stride + uint32(y)*w.axes[1].stride + uint32(z)*w.axes[2].stride, true
}

// step crosses the next border, which adds one layer of cells.
func (w *Walk) step(until float64) bool {
	a := soonest(w.axes[0].next, w.axes[1].next, w.axes[2].next)
	k := &w.axes[a]
	now := k.next
	if !(now <= w.end && now <= until-w.start) {
		return false
	}
	if w.steps++; w.steps > MaxSteps {
		return false
	}
	k.head++
	k.aim()
	for b := range w.axes {
		o := &w.axes[b]
		tail := min(max(int32(o.trail+float64(now*o.speed))>>cell.Bits, 0), o.head)
		w.from[b], w.at[b], w.to[b] = tail, tail, o.head
	}
	w.from[a], w.at[a], w.now, w.visiting = k.head, k.head, now, true
	return true
}

// Starts returns when the box reaches the level. That is +Inf if it never does.
func (w *Walk) Starts() float64 {
	if w.end < 0 {
		return math.Inf(1)
	}
	return w.start
}

// Interrupted reports whether the walk has run out of steps, and if so, the time
// from which to start it again.
func (w *Walk) Interrupted() (at float64, ok bool) { return w.start + w.now, w.steps > MaxSteps }

// Limit makes the beam end at a time.
func (w *Walk) Limit(until float64) {
	const pastAnyWalk = 4 * MaxSteps * cell.Quanta
	w.Beam.Limit = float32(earlier(pastAnyWalk, later(0, (until-w.start)*w.speed)))
}

// Times are compared by their bits, which costs no branch, and is right while one
// of the two is not negative.

func order(t float64) int64 { return int64(math.Float64bits(t)) }

func later(t, u float64) float64 { return math.Float64frombits(uint64(max(order(t), order(u)))) }

func earlier(t, u float64) float64 { return math.Float64frombits(uint64(min(order(t), order(u)))) }

// soonest returns the position of the least of three times that are not negative.
func soonest(x, y, z float64) int {
	// Losing the last two bits is well within the pad.
	return int(min(order(x)&^3, order(y)&^3|1, order(z)&^3|2) & 3)
}

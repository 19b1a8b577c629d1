package kernel

import (
	"math"
	"slices"
	"unsafe"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

// The passes here go down a wide tree, for a cast or for a nearest search. They test the
// children of a node together in float32, with margins that let them pass a child that is just
// missed but never drop one that is touched. The caller gives the leaves the exact test.

// Fanout is the most children that a node has.
const Fanout = 8

// Node holds the boxes of its children, coordinate by coordinate. A lane that is not used is
// on no layer.
type Node struct {
	Faces    [6][Fanout]float32 // the minimum X, Y and Z, and then the maximum
	Children [Fanout]Child
	Layers   [Fanout]uint32 // that any item under the child is on
}

// Child is the position of a node in its tree, or else a leaf.
type Child uint32

const (
	// RunLeaf plus a number is a leaf of many items. The caller knows what the number means.
	RunLeaf Child = 1 << 30
	// ItemLeaf plus a slot is a leaf that is one item.
	ItemLeaf Child = 1 << 31
	// Bottom lies under everything else on a stack.
	Bottom Child = math.MaxUint32
)

// Set makes a child of one lane.
func (n *Node) Set(lane int, child Child, b *geom.AABB, on layers.Mask) {
	lane &= Fanout - 1
	n.Faces[0][lane], n.Faces[1][lane], n.Faces[2][lane] = b.Min.X, b.Min.Y, b.Min.Z
	n.Faces[3][lane], n.Faces[4][lane], n.Faces[5][lane] = b.Max.X, b.Max.Y, b.Max.Z
	n.Children[lane], n.Layers[lane] = child, on.Bits()
}

// Descent is the state of a search in a tree. It keeps two lists in one pair of arrays. The
// children that it has yet to visit are a stack that grows from the front, on which those of one
// node have the nearest on top. The items that it has found grow from the back.
//
// A child's key is the bits of its least possible measure, with its lane in place of the last
// three, so that the keys of one node differ. An item's key has the top bit set too.
type Descent struct {
	Mask  layers.Mask
	Limit int32 // the bits of the largest measure that matters

	Top   int // the last place of the stack, which is 0 if only Bottom is left
	Found int // the first place of the items
	Full  int // the descent pauses once Found is down to this
	Spent int // nodes opened so far

	Keys     [DescentRoom]int32
	Children [DescentRoom]Child
	_        Child // so that a vector pass can read the last item even if there is none
}

const (
	// DescentRoom holds the lists of a usual search for eight. It is no larger because Go clears a
	// descent for every search. When its stack fills, the caller searches the top child with a new
	// one.
	DescentRoom = 72
	// Gap is how far apart the two lists must be to open a node, since a vector pass stores
	// all of its lanes to both.
	Gap = 2 * Fanout
	// MaxOpened is the most nodes that one call opens, which bounds its time.
	MaxOpened = 2048
	// KeyMargin is the most float32 values by which a key can fall short of the measure of another
	// item that ties with it. Each rounding is worth one value at most, and the lane 7. For a cast
	// that is 4 roundings + 8 for paceMargin + 7 = 19. For a nearest search it is 5 roundings in each
	// of two squares + 4 for rounding two distances to one + 7 = 21.
	KeyMargin = 32

	laneBits  = Fanout - 1
	faceBytes = 4 * Fanout
)

// Reset leaves only the root to visit, and makes d pause whenever it has found enough items.
func (d *Descent) Reset(root Child, enough int) {
	d.Top, d.Found, d.Full = 1, DescentRoom, DescentRoom-enough
	d.Children[0], d.Children[1], d.Keys[1] = Bottom, root, 0
}

// CanOpen reports whether the top child is a node, and d need not pause before opening it.
func (d *Descent) CanOpen() bool {
	return d.Children[d.Top] < RunLeaf && d.Found-d.Top >= Gap && d.Found > d.Full
}

// HasItems reports whether d has found any items since they were last taken.
func (d *Descent) HasItems() bool { return d.Found < DescentRoom }

// Pop removes the top child. After Bottom, the descent is over.
func (d *Descent) Pop() Child {
	d.Top--
	return d.Children[d.Top+1]
}

// TakeItems empties the list of items, and returns the slots of those that are within the limit.
// They last until d opens another node.
func (d *Descent) TakeItems() []int32 {
	keys, items, n := d.Keys[d.Found:], d.Children[d.Found:], 0
	for i, key := range keys {
		keys[n] = int32(items[i] - ItemLeaf)
		n += bit(key&math.MaxInt32 <= d.Limit|laneBits)
	}
	d.Found = DescentRoom
	return keys[:n]
}

// dropLate removes up to so many children that are past the limit from the top of the stack.
func (d *Descent) dropLate(most int) {
	for ; most > 0 && d.Keys[d.Top] > d.Limit|laneBits; most-- {
		d.Top--
	}
}

// laneList is the children of one node that a search did not miss.
type laneList struct {
	keys  [Fanout]int32 // in falling order, so the items, whose keys are negative, come last
	count int
}

func (l *laneList) add(n *Node, lane int, measure float32) {
	key, at := order(measure)&^laneBits|int32(lane)|int32(n.Children[lane]&ItemLeaf), l.count
	for ; at > 0 && l.keys[at-1] < key; at-- {
		l.keys[at] = l.keys[at-1]
	}
	l.keys[at] = key
	l.count++
}

// push adds some lanes of a node to the two lists.
func (d *Descent) push(n *Node, l *laneList) {
	keys := l.keys[:l.count]
	for ; len(keys) > 0 && keys[len(keys)-1] < 0; keys = keys[:len(keys)-1] {
		d.Found--
		d.Keys[d.Found], d.Children[d.Found] = keys[len(keys)-1], n.Children[keys[len(keys)-1]&laneBits]
	}
	for _, key := range keys {
		d.Top++
		d.Keys[d.Top], d.Children[d.Top] = key, n.Children[key&laneBits]
	}
}

// CastDescent is a cast on its way down a tree.
type CastDescent struct {
	// A pace is the reciprocal of a speed. On each axis, the cast enters a box at (face - Lead) *
	// EnterPace, and leaves it at (opposite face - Trail) * LeavePace. A time that is NaN is ignored.
	Lead, Trail          [3]float32
	EnterPace, LeavePace [3]float32
	Entered, Left        [3]uint32 // where those faces lie in a node, in bytes

	// Each item that is found lowers the limit to its own key plus Slack. KeyMargin bets that the
	// item is really hit, which the caller must check. NoBet leaves the limit alone.
	Slack uint32
	Descent
}

// NoBet is a slack that is beyond every limit.
const NoBet = math.MaxInt32

// paceMargin makes entering earlier and leaving later. Before its last rounding, a time has
// been through three: the subtraction, the reciprocal and this factor, of 2^-24 each. The last
// needs no margin, since rounding never reverses two numbers.
const paceMargin = 0x1p-21

// The margin does not cover a speed whose reciprocal is subnormal or overflows, nor a face
// so far out that a subtraction from it can overflow: 2^103 is half the spacing of the largest floats.
const slowest, fastest, farthest = 0x1p-125, 0x1p125, 0x1p103

// Aim sets d to a cast, and does not touch its lists or its limit.
func (d *CastDescent) Aim(c *Cast) {
	faces, motion := (*[6]float32)(unsafe.Pointer(&c.Box)), (*[3]float32)(unsafe.Pointer(&c.Motion))
	d.Mask = c.Mask
	for a, speed := range motion {
		back := 3 * (math.Float32bits(speed) >> 31)
		lead, trail, pace := faces[uint32(a)+3-back], faces[uint32(a)+back], 1/speed
		d.Lead[a], d.Trail[a] = lead, trail
		d.Entered[a], d.Left[a] = (uint32(a)+back)*faceBytes, (uint32(a)+3-back)*faceBytes
		d.EnterPace[a], d.LeavePace[a] = pace*(1-paceMargin), pace*(1+paceMargin)
		// One comparison covers all that is too large. Subtracting 1 turns a speed of 0, which is
		// safe, into the largest number.
		if max(magnitude(speed), magnitude(lead), magnitude(trail)) >= magnitude(farthest) || magnitude(speed)-1 < magnitude(slowest) {
			d.aimExtreme(a, speed)
		}
	}
}

func magnitude(x float32) uint32 { return math.Float32bits(x) &^ (1 << 31) }

// aimExtreme makes d ignore those times on an axis that the margin does not cover.
func (d *CastDescent) aimExtreme(axis int, speed float32) {
	nan := float32(math.NaN())
	if size := max(speed, -speed); size > fastest || size < slowest && size != 0 {
		d.EnterPace[axis], d.LeavePace[axis] = nan, nan
	}
	if magnitude(d.Lead[axis]) >= magnitude(farthest) {
		d.Lead[axis] = nan
	}
	if magnitude(d.Trail[axis]) >= magnitude(farthest) {
		d.Trail[axis] = nan
	}
}

// test finds the children of n that d may touch, and lowers the limit if it bets on one.
func (d *CastDescent) test(n *Node, touched *laneList) {
	nearX, nearY, nearZ := &n.Faces[d.Entered[0]/faceBytes], &n.Faces[d.Entered[1]/faceBytes], &n.Faces[d.Entered[2]/faceBytes]
	farX, farY, farZ := &n.Faces[d.Left[0]/faceBytes], &n.Faces[d.Left[1]/faceBytes], &n.Faces[d.Left[2]/faceBytes]
	for lane, on := range &n.Layers {
		enter, leave := float32(0), math.Float32frombits(uint32(d.Limit))
		narrow(&enter, &leave, (nearX[lane]-d.Lead[0])*d.EnterPace[0], (farX[lane]-d.Trail[0])*d.LeavePace[0])
		narrow(&enter, &leave, (nearY[lane]-d.Lead[1])*d.EnterPace[1], (farY[lane]-d.Trail[1])*d.LeavePace[1])
		narrow(&enter, &leave, (nearZ[lane]-d.Lead[2])*d.EnterPace[2], (farZ[lane]-d.Trail[2])*d.LeavePace[2])
		if enter <= leave && on&d.Mask.Bits() != 0 {
			touched.add(n, lane, enter)
		}
	}
	if last := touched.keys[max(touched.count, 1)-1]; last < 0 {
		d.Limit = int32(min(uint32(d.Limit), uint32(last&math.MaxInt32)+d.Slack))
	}
}

// narrow shrinks an interval to its part in another. It ignores a NaN, as the vector
// instructions do.
func narrow(enter, leave *float32, from, to float32) {
	if from > *enter {
		*enter = from
	}
	if to < *leave {
		*leave = to
	}
}

// Descend opens nodes for as long as d can, up to MaxOpened.
func (Portable) Descend(d *CastDescent, nodes []Node, items []Item) {
	for range MaxOpened {
		d.dropLate(DescentRoom)
		if !d.CanOpen() {
			return
		}
		var touched laneList
		n := &nodes[d.Pop()]
		d.test(n, &touched)
		d.push(n, &touched)
		d.Spent++
	}
}

// DescendEach opens one node for each of 1 to 32 casts, for all of which CanOpen holds.
// It returns a bit for
// each that cannot open another. The casts do not wait for each other's memory, and the vector
// form has no branch to mispredict. Only it uses items, to bring them into the cache.
func (Portable) DescendEach(casts []*CastDescent, nodes []Node, items []Item) (stopped uint32) {
	for i, d := range casts {
		var touched laneList
		n := &nodes[d.Pop()]
		d.test(n, &touched)
		d.push(n, &touched)
		d.dropLate(Fanout)
		stopped |= uint32(bit(!d.CanOpen())) << i
	}
	return stopped
}

// NearDescent is a nearest search on its way down a tree. Its measure is the squared distance,
// after each gap is multiplied by Scale, a power of two that keeps the squares in range.
type NearDescent struct {
	Point [3]float32
	Scale float32

	// If Wanted is from 1 to Fanout, the caller needs only so many of the nearest items, and
	// the limit falls as they are found. Least is their keys so far, in order.
	Wanted int32
	Least  [Fanout]int32
	Descent
}

// Aim sets a new d to a search with no limit. The scale is from 2^-60 to 2^60. Within that
// range, a distance that overflows or underflows a float32 has a scaled square that does too. So
// items that tie for that reason have keys that tie.
func (d *NearDescent) Aim(t *Target, scale float32) {
	d.Point[0], d.Point[1], d.Point[2], d.Scale = t.Point.X, t.Point.Y, t.Point.Z, scale
	d.Mask, d.Limit, d.Least = t.Mask, int32(Endless), noneFound
}

var noneFound = [Fanout]int32(slices.Repeat([]int32{int32(Endless)}, Fanout))

// LowerLimit makes d ignore the boxes that are surely beyond a distance.
func (d *NearDescent) LowerLimit(distance float32) {
	scaled := float64(distance) * float64(d.Scale)
	d.Limit = min(d.Limit, order(float32(min(scaled*scaled, math.MaxFloat32)))+KeyMargin)
}

// Gather is Descend for a nearest search.
func (Portable) Gather(d *NearDescent, nodes []Node, items []Item) {
	for range MaxOpened {
		d.dropLate(DescentRoom)
		if !d.CanOpen() {
			return
		}
		var near laneList
		n := &nodes[d.Pop()]
		for lane, on := range &n.Layers {
			lo, hi := geom.V(n.Faces[0][lane], n.Faces[1][lane], n.Faces[2][lane]), geom.V(n.Faces[3][lane], n.Faces[4][lane], n.Faces[5][lane])
			if square := d.square(&lo, &hi); order(square) <= d.Limit && on&d.Mask.Bits() != 0 {
				near.add(n, lane, square)
			}
		}
		d.take(n, &near)
		d.Spent++
	}
}

// GatherItems adds those of items[from:to] that are within the limit to what d has found. It treats
// each eight of them as a node. It returns where it stopped, which is before to if d must pause.
func (Portable) GatherItems(d *NearDescent, items []Item, from, to int) (next int) {
	var n Node
	for from < to && d.Found-d.Top > Fanout && d.Found > d.Full {
		var near laneList
		first := max(min(from, len(items)-Fanout), 0) // so that eight can be read
		for end := min(first+Fanout, to); from < end; from++ {
			item := &items[from]
			if square := d.square(&item.Bounds.Min, &item.Bounds.Max); order(square) <= d.Limit && item.Layers.Overlaps(d.Mask) {
				n.Children[from-first] = ItemLeaf + Child(from)
				near.add(&n, from-first, square)
			}
		}
		d.take(&n, &near)
	}
	return from
}

// take adds some lanes of a node to the two lists, and lowers the limit by the items among them.
func (d *NearDescent) take(n *Node, near *laneList) {
	before := d.Found
	d.push(n, near)
	if d.Wanted == 0 || d.Found == before {
		return
	}
	for _, key := range d.Keys[d.Found:before] {
		key &= math.MaxInt32
		for i, old := range &d.Least {
			d.Least[i], key = min(old, key), max(old, key)
		}
	}
	d.Limit = min(d.Limit, d.Least[d.Wanted-1]+KeyMargin)
}

// square returns the measure of the box from lo to hi.
func (d *NearDescent) square(lo, hi *geom.Vec3) float32 {
	x, y, z := d.gap(lo.X, hi.X, d.Point[0]), d.gap(lo.Y, hi.Y, d.Point[1]), d.gap(lo.Z, hi.Z, d.Point[2])
	return float32(x*x) + float32(y*y) + float32(z*z)
}

// gap returns how far p lies outside [lo, hi], scaled. As integers, positive floats keep their
// order and beat negative ones.
func (d *NearDescent) gap(lo, hi, p float32) float32 {
	return math.Float32frombits(uint32(max(order(lo-p), order(p-hi), 0))) * d.Scale
}

// Prefetch asks for the items in some slots to be brought into the cache. Go has no way to ask
// without waiting, so the portable form does nothing.
func (Portable) Prefetch(items []Item, slots []int32) {}

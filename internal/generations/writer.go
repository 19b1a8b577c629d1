package generations

import (
	"slices"

	"github.com/spatial/spatial/internal/index"
	"github.com/spatial/spatial/internal/keymap"
	"github.com/spatial/spatial/internal/refcount"
	"github.com/spatial/spatial/internal/reuse"
)

// Writer is a world with the edits since its last version. It is for one goroutine.
//
// An edit begins with [Writer.Visit], which finds a body and makes it the current one.
type Writer[K comparable] struct {
	halves   [2]half[K] // the moving bodies, and the scenery
	now      Stamp      // of the edits since the last version
	packed   bool
	optimize bool          // the scenery, at the next version
	options  index.Options // of the last call of Publish
	spares   *spares[K]
	keyList  []K // empty memory for WithKeys
	keyLease reuse.Lease

	// A program walks its objects the same way at every tick, and checking a guess costs far
	// less than hashing. So each body's note predicts the visit after its own.
	current, guess Place
	rollCall       uint32
}

// The writer gives a half's table the last of its numbers, however many older parts there are.
const tableNumber = MaxParts - 1

// NewWriter returns an empty world.
func NewWriter[K comparable]() *Writer[K] {
	w := &Writer[K]{now: newStamp(), packed: keymap.Packable[K](), spares: new(spares[K])}
	for side := range w.halves {
		w.halves[side].first = side * MaxParts
		w.halves[side].table.keys.Dense = true
	}
	return w
}

func (w *Writer[K]) half(static bool) *half[K] {
	if static {
		return &w.halves[1]
	}
	return &w.halves[0]
}

// split returns the half that a place is in, the number of its part there, and its index.
func (w *Writer[K]) split(p Place) (h *half[K], number int, i int32) {
	number, i = p.Split()
	return &w.halves[uint(number)/MaxParts%2], int(uint(number) % MaxParts), i
}

// Len returns the number of bodies.
func (w *Writer[K]) Len() int { return w.halves[0].live + w.halves[1].live }

// Count returns the number of static bodies, or of moving ones.
func (w *Writer[K]) Count(static bool) int { return w.half(static).live }

// AppendKeys appends the key of every body, the moving ones first.
func (w *Writer[K]) AppendKeys(dst []K) []K {
	dst = slices.Grow(dst, w.Len())
	return w.halves[1].appendKeys(w.halves[0].appendKeys(dst))
}

// Restore drops the edits, and makes the world what it was at v, which is nil if it was empty.
func (w *Writer[K]) Restore(v *Version[K]) {
	if v == nil {
		v = new(Version[K])
	}
	w.now, w.optimize = newStamp(), false
	w.halves[0].restore(v.Parts[:v.Moving])
	w.halves[1].restore(v.Parts[v.Moving:])
}

// Optimize has the next version hold all the scenery in one optimized grid.
func (w *Writer[K]) Optimize() { w.optimize = true }

// Changed reports whether there has been an edit since the last version.
func (w *Writer[K]) Changed() bool { return w.optimize || w.halves[0].stale() || w.halves[1].stale() }

// Publish returns a hold on a version with all the edits, or nil if there are no bodies.
func (w *Writer[K]) Publish(o index.Options) *refcount.Shared[Version[K]] {
	w.options = o
	if w.optimize {
		w.optimize = false
		w.optimizeHalf(w.half(true))
	}
	for side := range w.halves {
		if h := &w.halves[side]; h.stale() {
			w.update(h)
		}
	}
	w.now = newStamp()
	if w.Len() == 0 {
		return nil
	}
	shared := w.spares.versions.Take(smallBytes)
	v := &shared.Value
	v.Parts = w.halves[0].appendParts(v.Parts)
	v.Moving = len(v.Parts)
	v.Parts = w.halves[1].appendParts(v.Parts)
	for i := range v.Parts {
		v.List = append(v.List, v.Parts[i].Searchable())
	}
	v.Len, v.Packed = w.Len(), w.packed
	return shared
}

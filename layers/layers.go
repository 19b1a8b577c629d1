// Package layers sorts proxies into up to 32 groups, so that a query or a pair
// search can leave some out. Make a [Mask] with [Of] or [All].
//
// A layer index lasts for one run of the program, because the next version may
// number its layers differently. So a Mask refuses to be encoded or decoded. If
// your numbering is fixed, store [Mask.Bits] and load it with [FromBits].
package layers

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"
)

// Mask is a set of layers. The zero Mask is empty and matches nothing. It is a
// struct so that it cannot be mixed up with a layer index.
type Mask struct{ bits uint32 }

// Of returns the mask of the given layers. It panics on an index outside 0..31.
func Of(indices ...int) Mask {
	var m Mask
	for _, i := range indices {
		if i < 0 || i > 31 {
			panic(fmt.Sprintf("layers: index %d is outside 0..31", i))
		}
		m.bits |= 1 << i
	}
	return m
}

// All returns the mask of every layer.
func All() Mask { return Mask{1<<32 - 1} }

// FromBits returns the mask that holds layer i when bit i is set.
func FromBits(bits uint32) Mask { return Mask{bits} }

// Bits is the inverse of [FromBits].
func (m Mask) Bits() uint32 { return m.bits }

// Overlaps reports whether m and o share a layer.
func (m Mask) Overlaps(o Mask) bool { return m.bits&o.bits != 0 }

// Union returns the layers that are in m or o.
func (m Mask) Union(o Mask) Mask { return Mask{m.bits | o.bits} }

// Without returns the layers of m that are not in o.
func (m Mask) Without(o Mask) Mask { return Mask{m.bits &^ o.bits} }

// String lists the layers in order, with three or more in a row as a range, as
// in "layers(0,1,4-31)". The empty mask is "layers()".
func (m Mask) String() string {
	var parts []string
	for rest := m.bits; rest != 0; {
		first := bits.TrailingZeros32(rest)
		last := first + bits.TrailingZeros32(^(rest >> first)) - 1
		part := strconv.Itoa(first)
		if last-first >= 2 {
			part += "-" + strconv.Itoa(last)
		} else {
			last = first
		}
		parts = append(parts, part)
		rest &^= 2<<last - 1
	}
	return "layers(" + strings.Join(parts, ",") + ")"
}

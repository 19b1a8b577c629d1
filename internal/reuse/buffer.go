// Package reuse holds the one policy for memory that is reused from tick to tick.
// [Resize] grows a slice, a [Lease] says when to let it go, and [Of] does both.
// Scratch that has no owner comes from a [Pool].
package reuse

import (
	"slices"
	"unsafe"
)

const (
	// Patience is how many uses in a row may leave most of a buffer idle before
	// it is let go. A scene that pulses over a second keeps its memory.
	Patience = 64
	// A buffer of up to this many bytes is never worth letting go.
	trivial = 1024
)

// Lease decides when memory has been far too big for long enough.
type Lease struct{ idle int }

// Expired records that one use needed so many of the bytes held, and reports
// whether to let them go.
func (l *Lease) Expired(needed, held int) bool {
	l.idle++
	if needed >= held/4 || held <= trivial {
		l.idle = 0
	}
	if l.idle <= Patience {
		return false
	}
	l.idle = 0
	return true
}

// Resize returns s with length n, keeping what it holds. A new array has an
// eighth to spare, so that a size that wavers allocates nothing.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	grown := make([]T, n, n+n/8)
	copy(grown, s)
	return grown
}

// Extend makes s longer by n, and returns it and its new part.
func Extend[T any](s []T, n int) (all, added []T) {
	all = slices.Grow(s, n)[:len(s)+n]
	return all, all[len(s):]
}

// Clone returns a copy of s that shares no array with it, even if it is empty.
func Clone[T any](s []T) []T { return append([]T(nil), s...) }

// SwapRemove removes s[i] by moving the last element there.
func SwapRemove[T any](s []T, i int) []T {
	last := len(s) - 1
	s[i] = s[last]
	clear(s[last:])
	return s[:last]
}

// Bytes returns the size of the array behind s.
func Bytes[T any](s []T) int { return sizeOf[T](cap(s)) }

func sizeOf[T any](n int) int {
	var element T
	return n * int(unsafe.Sizeof(element))
}

// Of is a reusable slice with a lease of its own. The zero value is empty.
type Of[T any] struct {
	S     []T
	lease Lease
}

// Resize sets S to length n and returns it. What it holds is unspecified.
func (b *Of[T]) Resize(n int) []T {
	if b.lease.Expired(sizeOf[T](n), b.Bytes()) {
		b.S = nil
	}
	b.S = Resize(b.S[:0], n)
	return b.S
}

// Empty sets S to length 0, for a buffer that is filled by appending. The length that it
// had counts as the size of its last use. It zeroes what S held, so that what that points
// to can be collected.
func (b *Of[T]) Empty() {
	clear(b.S)
	b.S = b.Resize(len(b.S))[:0]
}

// Bytes returns the size of the array behind S.
func (b *Of[T]) Bytes() int { return Bytes(b.S) }

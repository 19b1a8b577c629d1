// Package buffer holds the one policy for memory that is reused from tick to tick.
package buffer

import "unsafe"

const (
	// patience is how many uses in a row may leave most of a buffer idle before
	// it is let go. A scene that pulses over a second keeps its memory.
	patience = 64
	// A buffer of up to this many bytes is never worth letting go.
	trivial = 1024
)

// Of is a reusable slice. The zero value is empty.
type Of[T any] struct {
	S    []T
	idle int
}

// Resize sets S to length n and returns it. What it holds is unspecified. A new
// array has an eighth to spare, so that a size that wavers allocates nothing.
func (b *Of[T]) Resize(n int) []T {
	if n >= cap(b.S)/4 || b.Bytes() <= trivial {
		b.idle = 0
	} else {
		b.idle++
	}
	if n > cap(b.S) || b.idle > patience {
		b.S, b.idle = make([]T, n, n+n/8), 0
	}
	b.S = b.S[:n]
	return b.S
}

// Bytes returns the size of the array behind S.
func (b *Of[T]) Bytes() int {
	var element T
	return cap(b.S) * int(unsafe.Sizeof(element))
}

package reuse

import (
	"math/bits"
	"sync"
)

// Pool lends scratch to calls that share no state. Jobs of very different sizes get
// different values, so small ones neither keep alive the memory of a big one that is
// gone, nor take it from one that recurs. The zero Pool is empty.
type Pool[T any] struct{ classes [bits.UintSize / 2]sync.Pool }

// SizeClass sorts sizes, which are not negative, into classes that each span a factor of
// four. A [Lease] allows as much, so memory that stays in its class is never let go.
func SizeClass(size int) int { return bits.Len(uint(size)) / 2 }

func (p *Pool[T]) class(size int) *sync.Pool { return &p.classes[SizeClass(size)] }

// Get returns a value that served a job of about this size, or else a zero one.
func (p *Pool[T]) Get(size int) *T {
	if value, ok := p.class(size).Get().(*T); ok {
		return value
	}
	return new(T)
}

// Put takes back a value, with the size that was given to Get.
func (p *Pool[T]) Put(size int, value *T) { p.class(size).Put(value) }

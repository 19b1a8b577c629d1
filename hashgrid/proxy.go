package hashgrid

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// Proxy stands for one object. Two proxies pair when their boxes overlap and each
// is on some layer that the other does not ignore. The zero Proxy is an empty
// slot, which is skipped.
type Proxy struct {
	ID      uint64 // the caller's number; never interpreted, and need not be unique
	Bounds  geom.AABB
	Layers  layers.Mask // the layers it is on
	Ignores layers.Mask // the layers it does not pair with
}

// ErrInvalidProxy is wrapped by the error for a proxy that cannot be indexed.
var ErrInvalidProxy = errors.New("invalid proxy")

// Check returns nil if p can be indexed, and otherwise an error that wraps
// [ErrInvalidProxy] and names the fault.
func (p Proxy) Check() error {
	b := p.Bounds
	switch {
	case (*kernel.Proxy)(&p).Indexable():
		return nil
	case b.Valid():
		return fmt.Errorf("%w: it is on no layer", ErrInvalidProxy)
	case b != p.Bounds: // only a NaN differs from its copy
		return fmt.Errorf("%w: its box %v has a NaN", ErrInvalidProxy, b)
	case b.Min.X > b.Max.X || b.Min.Y > b.Max.Y || b.Min.Z > b.Max.Z:
		return fmt.Errorf("%w: its box %v is inverted", ErrInvalidProxy, b)
	}
	return fmt.Errorf("%w: its box %v lies wholly at infinity", ErrInvalidProxy, b)
}

// The engine cannot import this package, so it declares Proxy and Pair again.
// The pointer conversions below compile only while the two agree.

func kernelProxies(s []Proxy) []kernel.Proxy {
	return unsafe.Slice((*kernel.Proxy)(unsafe.SliceData(s)), len(s))
}

func kernelPairs(s []Pair) []kernel.Pair {
	return unsafe.Slice((*kernel.Pair)(unsafe.SliceData(s)), cap(s))[:len(s)]
}

func publicPairs(s []kernel.Pair) []Pair {
	return unsafe.Slice((*Pair)(unsafe.SliceData(s)), cap(s))[:len(s)]
}

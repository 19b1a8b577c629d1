package spatial

import (
	"errors"
	"fmt"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

var (
	// ErrUnknownKey is wrapped by the error for a key that names no body.
	ErrUnknownKey = errors.New("unknown key")
	// ErrInvalidKey is wrapped by the error for a key that could never be found
	// again, because it is or holds a NaN.
	ErrInvalidKey = errors.New("not equal to itself")
	// ErrFull is wrapped by the error for a body that a world has no room for.
	// It takes [hashgrid.MaxProxies] moving bodies, and as many static ones.
	ErrFull = errors.New("the world is full")
)

// Body is what a [World] knows of an object. It is invalid if its box is, or if
// it is on no layer.
//
// Two bodies pair when their boxes overlap, at least one is not static, and each
// is on some layer that the other does not ignore.
type Body struct {
	Bounds  geom.AABB
	Layers  layers.Mask // the layers it is on
	Ignores layers.Mask // the layers it does not pair with
	Static  bool        // scenery: indexed apart, and never paired with other scenery
}

// from sets b to the body that p stands for. It copies corner by corner, and b is
// not a result, because a wide load of what narrow stores just wrote is slow.
func (b *Body) from(p *kernel.Proxy, static bool) {
	b.Bounds.Min, b.Bounds.Max, b.Layers, b.Ignores, b.Static = p.Bounds.Min, p.Bounds.Max, p.Layers, p.Ignores, static
}

// bodyError says why b is invalid.
func bodyError[K comparable](key K, b Body) error {
	return keyError(key, hashgrid.Proxy{Bounds: b.Bounds, Layers: b.Layers}.Check())
}

// findable reports whether a lookup of key could ever succeed.
func findable[K comparable](key K) bool {
	same := key
	return key == same
}

func keyError[K comparable](key K, cause error) error {
	return fmt.Errorf("spatial: key %v: %w", key, cause)
}

//go:build purego

package keymap

import (
	"hash/maphash"
	"math"
	"math/bits"
	"reflect"
)

// hashComparable stands in for [maphash.Comparable], which under this build tag allocates, and
// panics on a nil interface.
func hashComparable[K comparable](key K) uint32 {
	return uint32(mixValue(start, reflect.ValueOf(&key).Elem()))
}

var start = maphash.String(seed, "start")

func mixValue(h uint64, v reflect.Value) uint64 {
	switch kind := v.Kind(); {
	case v.CanInt():
		return mix(h, uint64(v.Int()))
	case v.CanUint():
		return mix(h, v.Uint())
	case v.CanFloat():
		return mixFloat(h, v.Float())
	case v.CanComplex():
		return mixFloat(mixFloat(h, real(v.Complex())), imag(v.Complex()))
	case kind == reflect.Bool && v.Bool():
		return mix(h, 1)
	case kind == reflect.String:
		for _, b := range []byte(v.String()) {
			h = mix(h, uint64(b))
		}
	case kind == reflect.Pointer, kind == reflect.Chan, kind == reflect.UnsafePointer:
		return mix(h, uint64(uintptr(v.UnsafePointer())))
	case kind == reflect.Interface:
		return mixValue(h, v.Elem())
	case kind == reflect.Array:
		for i := range v.Len() {
			h = mixValue(h, v.Index(i))
		}
	case kind == reflect.Struct:
		for i := range v.NumField() {
			h = mixValue(h, v.Field(i))
		}
	}
	return mix(h, 0)
}

// Adding 0 turns -0 into 0, which it equals.
func mixFloat(h uint64, x float64) uint64 { return mix(h, math.Float64bits(x+0)) }

func mix(h, word uint64) uint64 {
	hi, lo := bits.Mul64(h^word, 0x9E3779B97F4A7C15)
	hi, lo = bits.Mul64(hi^lo, 0xD6E8FEB86659FD93)
	return hi ^ lo
}

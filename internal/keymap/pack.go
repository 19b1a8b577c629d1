package keymap

import (
	"reflect"
	"unsafe"
)

// Packable reports whether a K fits in a uint64 and has no pointer, as most
// entity numbers do. The other functions of this file are only for such a K.
func Packable[K comparable]() bool {
	t := reflect.TypeFor[K]()
	return t.Size() <= 8 && plain(t)
}

func plain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return plain(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !plain(t.Field(i).Type) {
				return false
			}
		}
		return true
	default:
		return t.Kind() <= reflect.Complex128 // a bool or a number
	}
}

// Pack returns a word that holds the bits of key.
func Pack[K comparable](key K) (word uint64) {
	*(*K)(unsafe.Pointer(&word)) = key
	return word
}

// Unpack is the inverse of [Pack].
func Unpack[K comparable](word uint64) K { return *(*K)(unsafe.Pointer(&word)) }

// FillsWord reports whether a K is laid out as a uint64 is, so that [AsWords]
// and [AsKeys] apply.
func FillsWord[K comparable]() bool {
	var key K
	return unsafe.Sizeof(key) == 8 && unsafe.Alignof(key) == unsafe.Alignof(uint64(0))
}

// AsWords returns the same memory as keys, as packed words.
func AsWords[K comparable](keys []K) []uint64 { return *(*[]uint64)(unsafe.Pointer(&keys)) }

// AsKeys is the inverse of [AsWords].
func AsKeys[K comparable](words []uint64) []K { return *(*[]K)(unsafe.Pointer(&words)) }

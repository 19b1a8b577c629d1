//go:build !purego

package keymap

import "hash/maphash"

func hashComparable[K comparable](key K) uint32 { return uint32(maphash.Comparable(seed, key)) }

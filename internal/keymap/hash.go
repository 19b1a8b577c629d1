//go:build !purego

package keymap

import "hash/maphash"

// Hash returns a hash of key that lasts for one run of the program.
func Hash[K comparable](key K) uint32 { return uint32(maphash.Comparable(seed, key)) }

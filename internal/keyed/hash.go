//go:build !purego

package keyed

import "hash/maphash"

// Hash returns a hash of key that lasts for one run of the program.
func Hash[K comparable](key K) uint64 { return maphash.Comparable(seed, key) }

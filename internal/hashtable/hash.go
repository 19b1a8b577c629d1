package hashtable

import "math/bits"

// The multipliers are odd and have no pattern in their bits. The first is 2^64 over
// the golden ratio.
const (
	golden   = 0x9E3779B97F4A7C15
	scramble = 0xD6E8FEB86659FD93
)

// Hash returns the hash of an integer key. One multiplication would leave some
// regular patterns of keys in long runs, so it takes two.
func Hash(key uint64) uint32 {
	high, low := bits.Mul64(key, golden)
	return uint32((high ^ low) * scramble >> 32)
}

// Hash3 returns the hash of a point with integer coordinates.
func Hash3(x, y, z int32) uint32 {
	return Hash(uint64(uint32(x)) + uint64(y)<<32 + uint64(z)*scramble)
}

package tiers

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// IntID turns an integer key into the ID that decides when its body is due.
func IntID[K Integer](key K) uint64 { return uint64(key) }

// StringID is [IntID] for a string. A key has the same ID in every run.
func StringID[K ~string](key K) uint64 {
	// This is FNV-1a. Package fnv takes bytes, and would allocate a copy of a long key.
	hash := uint64(0xCBF29CE484222325)
	for i := range len(key) {
		hash = (hash ^ uint64(key[i])) * 0x100000001B3
	}
	return hash
}

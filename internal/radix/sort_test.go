package radix

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortIsAStableSortByAnyRangeOfBits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var s Sorter
	for low := 0; low <= 64; low += 4 {
		for high := low; high <= 64; high++ {
			words := make([]uint64, random.IntN(1<<random.IntN(14)))
			for i := range words {
				words[i] = random.Uint64() & random.Uint64()
			}
			key := func(word uint64) uint64 { return word << (64 - high) >> (64 - high + low) }
			want := slices.Clone(words)
			slices.SortStableFunc(want, func(a, b uint64) int { return cmp.Compare(key(a), key(b)) })
			if !slices.Equal(s.Sort(words, low, high), want) {
				t.Fatalf("%d words are not in stable order of bits %d to %d", len(words), low, high)
			}
		}
	}
}

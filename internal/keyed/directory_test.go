package keyed

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestADirectoryMatchesASliceOfKeys(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{2, 5, 17, 200} {
		var d Directory[int]
		var keys []int
		for range 5000 {
			key := r.IntN(size)
			var copied Index[int]
			d.CopyTo(&copied)
			want := slices.Index(keys, key)
			for _, find := range []func(int) (int, bool){copied.Slot, d.Find, d.Visit} {
				if got, ok := find(key); ok != (want >= 0) || ok && got != want {
					t.Fatalf("key %d is in slot %d, %v, want %d", key, got, ok, want)
				}
			}
			switch {
			case want < 0:
				d.Add(key)
				keys = append(keys, key)
			case r.IntN(500) == 0:
				d.Clear()
				keys = nil
			case r.IntN(20) == 0:
				d.Shrink()
			default:
				d.Remove(want)
				keys = SwapRemove(keys, want)
			}
			if !slices.Equal(d.Keys(), keys) {
				t.Fatalf("got keys %v, want %v", d.Keys(), keys)
			}
		}
	}
}

func TestADirectoryLearnsAnyOrderInOneRound(t *testing.T) {
	var d Directory[int]
	for key := range 100 {
		d.Add(key)
	}
	order := rand.New(rand.NewPCG(1, 2)).Perm(100)[:60]
	for i := range 3 * len(order) {
		key := order[i%len(order)]
		if _, ok := d.Expects(key); !ok && i > len(order) {
			t.Fatalf("visit %d was not expected", i)
		}
		d.Visit(key)
		d.Visit(key) // a repeat is no part of the order
	}
}

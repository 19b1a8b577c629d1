package tiers_test

import (
	"hash/fnv"
	"math"
	"testing"

	"github.com/spatial/spatial/tiers"
)

func TestIDsDoNotDependOnTheRunOrTheCPU(t *testing.T) {
	if got := tiers.IntID(-1); got != math.MaxUint64 {
		t.Errorf("IntID(-1) = %#x", got)
	}
	for _, key := range []string{"", "wolf", "Ünïcode \xff"} {
		hash := fnv.New64a()
		_, err := hash.Write([]byte(key))
		must(t, err)
		if got := tiers.StringID(key); got != hash.Sum64() {
			t.Errorf("StringID(%q) = %#x, want %#x", key, got, hash.Sum64())
		}
	}
}

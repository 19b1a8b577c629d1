package reuse

import (
	"slices"
	"testing"
)

func TestResizeKeepsContentsAndAbsorbsAWaveringSize(t *testing.T) {
	s := Resize([]int32{1, 2, 3}, 800)
	if len(s) != 800 || !slices.Equal(s[:4], []int32{1, 2, 3, 0}) || Bytes(s) != 4*900 {
		t.Fatalf("got %d elements in %d bytes, beginning %v", len(s), Bytes(s), s[:4])
	}
	for _, n := range []int{1, 900, 800} {
		if again := Resize(s, n); len(again) != n || &again[0] != &s[0] {
			t.Errorf("resizing to %d moved the array, or gave %d elements", n, len(again))
		}
	}
}

func TestALeaseExpiresOnlyAfterALongRunOfIdleUses(t *testing.T) {
	const held = 4 * trivial
	for name, c := range map[string]struct {
		needed func(use int) int
		held   int
		want   []int
	}{
		"idle":      {func(int) int { return held/4 - 1 }, held, []int{Patience + 1, 2 * (Patience + 1)}},
		"a quarter": {func(int) int { return held / 4 }, held, nil},
		"trivial":   {func(int) int { return 0 }, trivial, nil},
		"pulsing":   {func(use int) int { return use % (Patience + 1) / Patience * held }, held, nil},
	} {
		var lease Lease
		var expired []int
		for use := 1; use <= 3*Patience; use++ {
			if lease.Expired(c.needed(use), c.held) {
				expired = append(expired, use)
			}
		}
		if !slices.Equal(expired, c.want) {
			t.Errorf("%s: expired at uses %v, want %v", name, expired, c.want)
		}
	}
}

func TestOfLetsGoOfAnArrayThatStaysTooBig(t *testing.T) {
	var b Of[int64]
	b.Resize(10_000)
	big := b.Bytes()
	for range Patience {
		b.Resize(8)
	}
	if big < 80_000 || b.Bytes() != big {
		t.Fatalf("held %d bytes, and then %d too soon", big, b.Bytes())
	}
	if s := b.Resize(8); len(s) != 8 || b.Bytes() != 9*8 {
		t.Errorf("holds %d bytes for %d elements", b.Bytes(), len(s))
	}
}

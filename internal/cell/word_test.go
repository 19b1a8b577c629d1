package cell_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/internal/cell"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// drawBox returns a box that reaches the cell at the given coordinates.
func drawBox(r gen.Rand, at [3]int32) (b cell.Box) {
	for a := range at {
		position := func() int { return gen.Pick(r, 0, 1, 63, 64, cell.Quanta-1, r.Below(cell.Quanta)) }
		p, q := position(), position()
		b.Min[a] = at[a]<<cell.Bits + int32(min(p, q)-gen.Pick(r, 0, 0, cell.Quanta, 900))
		b.Max[a] = at[a]<<cell.Bits + int32(max(p, q)+gen.Pick(r, 0, cell.Quanta, 900))
	}
	return b
}

// wordOf follows the comment on Word.
func wordOf(b cell.Box, at [3]int32, tag uint8) cell.Word {
	w := cell.TagWord(tag)
	for a := range at {
		near, far := at[a]<<cell.Bits, at[a]<<cell.Bits+cell.Quanta-1
		w |= cell.Word(max(b.Min[a], near)-near)<<(8*a) | cell.Word(far-min(b.Max[a], far))<<(32+8*a)
		if b.Min[a] < near {
			w |= cell.Earlier << (2 * a)
		}
	}
	return w
}

func TestAProbeMeetsAWordInTheirFirstSharedCellAlone(t *testing.T) {
	gen.CheckMany(t, 100, func(t *rapid.T, r gen.Rand) {
		at := [3]int32{int32(r.Whole(3)), int32(r.Whole(3)), int32(r.Whole(1 << 21))}
		b, c := drawBox(r, at), drawBox(r, at)
		tag := uint8(gen.Pick(r, 0, 1, 0x80, 0xff))
		otherTag := gen.Pick(r, tag, tag, tag, -tag, uint8(r.Below(256)))

		want, sum := tag == otherTag, cell.TagProbe(tag)
		for a := range at {
			want = want && b.Min[a] <= c.Max[a] && c.Min[a] <= b.Max[a] && max(b.Min[a], c.Min[a])>>cell.Bits == at[a]
			sum += b.AxisProbe(a, at[a])
		}
		probe, other := wordOf(b, at, tag).Probe(), wordOf(c, at, otherTag)
		if probe != sum {
			t.Fatalf("%v in cell %v has the probe %#x, but its parts add up to %#x", b, at, probe, sum)
		}
		if probe.Meets(other) != want {
			t.Fatalf("%v and %v in cell %v, with tags %d and %d: want %t", b, c, at, tag, otherTag, want)
		}
		if cell.TagProbe(tag).Meets(other) != (tag == otherTag) {
			t.Fatalf("tag %d alone misjudges %#x", tag, other)
		}
	})
}

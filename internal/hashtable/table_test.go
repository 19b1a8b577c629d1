package hashtable

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestATableNumbersKeysAsASliceDoesWhateverTheHash(t *testing.T) {
	hashes := []func(uint64) uint32{
		Hash,
		func(uint64) uint32 { return 0 },
		func(key uint64) uint32 { return -uint32(key % 5) }, // probes wrap around
		func(key uint64) uint32 { return uint32(key) << 24 },
	}
	rapid.Check(t, func(t *rapid.T) {
		hash := hashes[rapid.IntRange(0, len(hashes)-1).Draw(t, "hash")]
		genKey := rapid.Uint64Range(0, 60)
		var table Table[uint64]
		var want []uint64
		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				for _, key := range rapid.SliceOf(genKey).Draw(t, "keys") {
					if slices.Contains(want, key) {
						continue
					}
					if number := table.Add(key, hash(key)); int(number) != len(want) {
						t.Fatalf("key %d got number %d after %v", key, number, want)
					}
					want = append(want, key)
				}
			},
			"remove": func(t *rapid.T) {
				if number := slices.Index(want, genKey.Draw(t, "key")); number >= 0 {
					table.Remove(int32(number))
					want[number] = want[len(want)-1]
					want = want[:len(want)-1]
				}
			},
			"reset": func(t *rapid.T) {
				table.Reset(rapid.IntRange(0, 99).Draw(t, "room"))
				want = nil
			},
			"copy": func(*rapid.T) {
				var other Table[uint64]
				other.Add(99, hash(99))
				table.CopyTo(&other)
				table = other
			},
			"": func(t *rapid.T) {
				if !slices.Equal(table.Keys(), want) || table.Len() != len(want) {
					t.Fatalf("got keys %v, want %v", table.Keys(), want)
				}
				for key := range uint64(100) {
					if got := table.Find(key, hash(key)); int(got) != slices.Index(want, key) {
						t.Fatalf("found %d at %d in %v", key, got, want)
					}
				}
			},
		})
	})
}

func TestRegularKeysMakeShortProbes(t *testing.T) {
	const side = 16
	for shift := range 28 {
		var points Table[[3]int32]
		var words Table[uint64]
		for i := range int32(side * side * side) {
			p, word := [3]int32{i % side << shift, i / side % side << shift, (i/side/side - side/2) << shift}, uint64(i)<<(2*shift%52)
			points.Add(p, Hash3(p[0], p[1], p[2]))
			words.Add(word, Hash(word))
		}
		// In a half full table, random hashes put a key half a place from its home.
		if a, b := meanDisplacement(&points), meanDisplacement(&words); max(a, b) > 1 {
			t.Errorf("with a stride of 2^%d, points are %.1f places from home and words %.1f", shift, a, b)
		}
	}
}

func meanDisplacement[K comparable](t *Table[K]) float64 {
	var sum uint32
	for number, hash := range t.hashes {
		sum += (t.placeOf(int32(number)) - hash) & uint32(len(t.places)-1)
	}
	return float64(sum) / float64(t.Len())
}

func TestResetReservesItsRoomAndLetsTheRestGo(t *testing.T) {
	var table Table[uint64]
	keys := uint64(0)
	fill := func() {
		table.Reset(10_000)
		for key := range keys {
			table.Add(key, Hash(key))
		}
		keys += 1000
	}
	if allocs := testing.AllocsPerRun(1, func() { fill(); fill(); fill() }); allocs != 0 {
		t.Errorf("filling the room allocated %v times", allocs)
	}
	for range 100 {
		table.Reset(1)
	}
	if table.Bytes() > 1000 {
		t.Errorf("a table with room for one key holds %d bytes", table.Bytes())
	}
}

package keymap

import "testing"

func checkPacking[K comparable](t *testing.T, key K, want bool) {
	t.Helper()
	switch {
	case Packable[K]() != want:
		t.Errorf("Packable[%T] is not %v", key, want)
	case want && Unpack[K](Pack(key)) != key:
		t.Errorf("%v does not survive packing", key)
	case want && FillsWord[K]() && AsKeys[K](append(AsWords([]K{key}), Pack(key)))[1] != key:
		t.Errorf("%v does not survive being appended as a word", key)
	}
}

func TestOnlySmallKeysWithoutPointersArePacked(t *testing.T) {
	type entity struct {
		index      uint32
		generation uint16
	}
	checkPacking(t, uint64(1<<64-1), true)
	checkPacking(t, -7, true)
	checkPacking(t, int8(-7), true)
	checkPacking(t, 1.5, true)
	checkPacking(t, entity{1, 2}, true)
	checkPacking(t, [2]int32{1, -2}, true)
	checkPacking(t, [3]int32{}, false)
	checkPacking(t, "a", false)
	checkPacking(t, new(int), false)
	checkPacking(t, any(1), false)
	checkPacking(t, make(chan int), false)
	checkPacking(t, [1]struct{ p *int }{}, false)
}

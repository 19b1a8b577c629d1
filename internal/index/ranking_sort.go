package index

import (
	"math"
	"math/bits"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/internal/radix"
	"github.com/spatial/spatial/internal/reuse"
)

// rankedList is the items of a ranking that has too many for the stack, and the memory to
// sort them. Each slice has the capacity of items, so none grows at a steady size.
type rankedList struct {
	items  []kernel.Ranked
	spare  []kernel.Ranked
	words  []uint64
	sorter radix.Sorter
}

// maxSplit is the longest list that is quicker to split around pivots than to radix sort.
const maxSplit = 512

// order sorts at least the k best of list into its front, each once, and returns how many
// it sorted. The list is part of l.items.
func (l *rankedList) order(list []kernel.Ranked, k int) (n int) {
	switch {
	case len(list) <= kernel.MaxOrder:
		return kernel.Best.Order(list)
	case len(list) > maxSplit:
		return l.orderByRadix(list, k)
	}
	a, b, c := list[len(list)/4].Key, list[len(list)/2].Key, list[len(list)*3/4].Key
	pivot, low := max(min(a, b), min(max(a, b), c)), 0
	for i, item := range list {
		list[i], list[low] = list[low], item
		low += int((item.Key - pivot) >> 63) // 1 if it is below the pivot
	}
	if low == 0 { // the pivot was the least, so splitting again would gain nothing
		return l.orderByRadix(list, k)
	}
	n = l.order(list[:low], k)
	if n >= k {
		return n
	}
	rest := list[low:]
	return n + copy(list[n:], rest[:l.order(rest, k-n)])
}

// orderByRadix is order in linear time. It sorts by the leading bits in which the keys differ,
// and then orders each run that ties on those. Most runs are one item, or the same one twice.
func (l *rankedList) orderByRadix(list []kernel.Ranked, k int) (n int) {
	least, shift := l.sortByLeadingBits(list)
	for from := 0; from < len(list) && n < k; {
		to, leading := from+1, (list[from].Key-least)>>(shift&63)
		for to < len(list) && (list[to].Key-least)>>(shift&63) == leading {
			to++
		}
		if to == from+1 || shift == 0 {
			list[n] = list[from]
			n++
		} else {
			run := list[from:to]
			n += copy(list[n:], run[:l.order(run, k-n)])
		}
		from = to
	}
	return n
}

// sortByLeadingBits sorts list by (Key-least)>>shift, and returns the two that it chose.
func (l *rankedList) sortByLeadingBits(list []kernel.Ranked) (least uint64, shift int) {
	least, most := uint64(math.MaxUint64), uint64(0)
	for i := range list {
		least, most = min(least, list[i].Key), max(most, list[i].Key)
	}
	// Each pass of the radix sort takes as many bits as the length has, up to widestDigit. With
	// twice that many bits, few keys tie. A longer list is sorted by all that a word has room for.
	const widestDigit, room = 12, 32
	width := room
	if digit := bits.Len(uint(len(list))); digit <= widestDigit {
		width = 2 * digit
	}
	shift = max(bits.Len64(most-least)-width, 0)

	l.words = reuse.Resize(l.words[:0], cap(l.items))[:len(list)]
	l.spare = reuse.Resize(l.spare[:0], cap(l.items))[:len(list)]
	words, unsorted := l.words, l.spare
	copy(unsorted, list)
	for i := range words {
		words[i] = (list[i].Key-least)>>(shift&63)<<room | uint64(i)
	}
	for i, word := range l.sorter.Sort(words, room, room+width) {
		list[i] = unsorted[uint32(word)]
	}
	return least, shift
}

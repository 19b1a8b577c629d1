package blocks

const (
	// crowd is the fewest proxies in a block that suit its cells. Sparser ones belong
	// in a coarser level, where a search finds them without crossing empty cells.
	crowd = 8
	// Every query pays for every level, so lonely proxies get one only if they are
	// at least 1/lonelyShare of all. The halo of the galaxy scene is a tenth, and
	// giving it levels made box queries and rays twice as slow.
	lonelyShare = 4
)

// AppendCrowded appends the blocks that a level should take: those with a crowd, or
// all of them if they nearly all have one, or none has.
func AppendCrowded(dst, tallies []Tally) []Tally {
	var all, lonely int32
	for _, t := range tallies {
		if all += t.Count; t.Count < crowd {
			lonely += t.Count
		}
	}
	if lonely == all || lonely < all/lonelyShare {
		return append(dst, tallies...)
	}
	for _, t := range tallies {
		if t.Count >= crowd {
			dst = append(dst, t)
		}
	}
	return dst
}

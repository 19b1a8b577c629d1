// Package oversized holds the limits that decide which proxies are too big for the cells of
// a level. Those that no level takes go on a list that every search consults, so a floor may
// reach to infinity and cost one test.
//
// Programs have no need to import it. What it exports is for the engine, and may change in
// any release.
package oversized

// Reach is the longest side that fits a level, in cells. It is the first of two
// bounds on a level's entries: a proxy covers at most (Reach+1)^3 cells.
type Reach int32

// A level starts from at most the Longest reach, and goes to a Shorter one for as
// long as its entries are over [Budget].
const (
	Longest  Reach = 7
	Shortest Reach = 1
)

// Shorter returns the next reach to try, or 0 after the shortest.
func (r Reach) Shorter() Reach { return r / 2 }

// Budget returns the most entries that a level of so many proxies may make.
// The shortest reach always keeps to it.
func Budget(proxies int) int { return 8*proxies + 64 }

package reuse

// NoCopy makes go vet report a copy of the struct that holds it. A copy would share
// the memory that the original reuses.
type NoCopy struct{}

// Lock does nothing. With Unlock, it is what go vet looks for.
func (*NoCopy) Lock() {}

// Unlock does nothing.
func (*NoCopy) Unlock() {}

// Rebuilds counts how often a container has overwritten its memory. A query that calls
// the user's code compares the count afterwards, and so writes nothing shared.
type Rebuilds struct{ count uint64 }

// Add records a rebuild. Call it before the first write.
func (r *Rebuilds) Add() { r.count++ }

// Guard returns a guard for a query that begins now.
func (r *Rebuilds) Guard() Guard { return Guard{r, r.count} }

// Guard stops a query whose container was rebuilt under it.
type Guard struct {
	rebuilds *Rebuilds
	count    uint64
}

// Check panics if there has been a rebuild since g was made.
func (g Guard) Check() {
	if g.rebuilds.count != g.count {
		panic("spatial: Rebuild was called from inside a query's loop or callback; " +
			"collect the results first, as the Append methods do, and rebuild afterwards")
	}
}

// Allows returns what the body of a loop returned, and checks g if the loop will go on.
func (g Guard) Allows(more bool) bool {
	if more {
		g.Check()
	}
	return more
}

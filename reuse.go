package spatial

import "github.com/spatial/spatial/internal/reuse"

// settle applies the policy of b to a slice that was filled by appending.
func settle[T any](b *reuse.Of[T]) {
	old := b.S
	if b.Resize(len(old)); cap(b.S) != cap(old) {
		copy(b.S, old)
	}
}

// truncate shortens b to n, and drops the rest so that its keys can be collected.
func truncate[T any](b *reuse.Of[T], n int) {
	clear(b.S[n:])
	b.S = b.S[:n]
}

// noCopy makes go vet report a copy of the struct that holds it.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

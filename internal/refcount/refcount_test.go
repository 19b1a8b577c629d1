package refcount

import (
	"testing"

	"github.com/spatial/spatial/internal/reuse"
)

const kilobyte = 1 << 10

func TestAValueIsReusedOnlyAfterItsLastRelease(t *testing.T) {
	var p Pool[int]
	reset := func(n *int) { *n = -1 }
	s := p.Take(kilobyte)
	s.Retain().Release(reset)
	if p.Take(kilobyte) == s || s.Value != 0 {
		t.Fatal("a value was recycled while it was held")
	}
	s.Release(reset)
	if s.TryRetain() {
		t.Fatal("a spare was retained")
	}
	if p.Take(16*kilobyte) == s {
		t.Fatal("a value was reused for a far larger job")
	}
	if p.Take(kilobyte) != s || s.Value != -1 {
		t.Fatal("a value was not reset and reused")
	}
}

// take returns n values of a kilobyte each.
func take(p *Pool[int], n int) (taken []*Shared[int]) {
	for range n {
		taken = append(taken, p.Take(kilobyte))
	}
	return taken
}

func release(taken []*Shared[int]) {
	for _, s := range taken {
		s.Release(nil)
	}
}

func TestATrimHoldsUntilTheNextTake(t *testing.T) {
	var p Pool[int]
	taken := take(&p, 6)
	release(taken[:3])
	p.Trim(kilobyte)
	release(taken[3:])
	if len(p.spares) != 1 {
		t.Errorf("%d spares after a trim, want 1", len(p.spares))
	}
	release(take(&p, 2))
	if len(p.spares) != 2 {
		t.Errorf("%d spares after a Take, want 2", len(p.spares))
	}
}

func TestAPoolLetsTheSparesOfABurstGo(t *testing.T) {
	var p Pool[int]
	release(take(&p, 100))
	for range 2 * reuse.Patience {
		release(take(&p, 3))
		p.Age(3 * kilobyte)
	}
	if len(p.spares) != 3 {
		t.Errorf("%d spares, want the 3 in use", len(p.spares))
	}
}

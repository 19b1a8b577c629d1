package index

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/internal/refcount"
)

func TestCopiesOfTombstonesShareThePagesThatNeitherChanges(t *testing.T) {
	var spares refcount.Pool[TombstonePage]
	var first, second Tombstones
	const far = 3*pageProxies + 70
	first.Add(1, &spares)
	first.Add(far, &spares)
	second.Share(&first)
	second.Add(2, &spares)
	second.Add(pageProxies, &spares)
	if first.page(3) != second.page(3) || first.Has(2) || !second.Has(far) || second.Has(9*pageProxies) {
		t.Error("the copies do not share exactly the last page")
	}

	var seen SeenTombstones
	for _, step := range []struct {
		tombstones   *Tombstones
		all, changed []int32
	}{
		{&second, []int32{1, 2, pageProxies, far}, []int32{1, 2, pageProxies, far}},
		{&first, []int32{1, far}, []int32{2, pageProxies}},
		{&first, []int32{1, far}, nil},
		{nil, nil, []int32{1, far}},
	} {
		all, changed := slices.Collect(step.tombstones.All), seen.Update(nil, step.tombstones)
		if !slices.Equal(all, step.all) || !slices.Equal(changed, step.changed) {
			t.Errorf("%v are dead and %v changed, want %v and %v", all, changed, step.all, step.changed)
		}
	}
}

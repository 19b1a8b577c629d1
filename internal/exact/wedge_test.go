package exact_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/exact"
	"github.com/spatial/spatial/internal/testkit/gen"
)

// Reaches is tested through geom.Cone.

func clippedBounds(c geom.Cone) (b geom.AABB) {
	w, whole := exact.NewWedge(c.Apex, c.Facing, c.Up, c.FOVDegrees), c.Bounds()
	b.Min, b.Max = w.Clip(whole.Min, whole.Max)
	return b
}

func TestClipLosesNothingThatTheConeOverlaps(t *testing.T) {
	gen.CheckMany(t, 500, func(t *rapid.T, r gen.Rand) {
		s, b := r.Lone()
		if c := r.Cone(s); c.Overlaps(b) && !clippedBounds(c).Overlaps(b) {
			t.Fatalf("%+v overlaps %v, which is outside %v", c, b, clippedBounds(c))
		}
	})
}

func TestClipCutsOffWhatIsBehind(t *testing.T) {
	c := geom.Cone{Facing: geom.V(1, 0, -1), Range: 10, FOVDegrees: 60}
	want := c.Bounds()
	want.Min.X, want.Max.Z = -0.002, 0.002
	if got := clippedBounds(c); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

package grid64

import (
	"math"
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/spatial/spatial/internal/testkit/gen"
)

// exact has the bits for any sum of float64s.
func unrounded(x float64) *big.Float { return new(big.Float).SetPrec(2200).SetFloat64(x) }

func minus(x, y float64) *big.Float { return unrounded(0).Sub(unrounded(x), unrounded(y)) }

func rounded(x *big.Float) float64 {
	f, _ := x.Float64()
	return f
}

// about reports whether x and y are within a few ulps.
func about(x, y float64) bool {
	return x == y || math.Abs(finite(x)-finite(y)) <= max(finite(y)*0x1p-50, 5e-324)
}

func bounded(b AABB) bool { return b.Valid() && b.Min.Finite() && b.Max.Finite() }

func checkPredicate(t *testing.T, property func(*rapid.T, *world, AABB)) {
	gen.Check(t, func(t *rapid.T, r gen.Rand) {
		w := newWorld(r)
		for _, p := range first(w.proxies, 30) {
			if w.proxies = []Proxy{p}; bounded(p.Bounds) {
				property(t, w, p.Bounds)
			}
		}
	})
}

func TestDistanceMatchesExactArithmeticAndIsMonotone(t *testing.T) {
	checkPredicate(t, func(t *rapid.T, w *world, b AABB) {
		p, sum := w.position(), unrounded(0)
		for a, x := range b.Closest(p).array() {
			gap := minus(x, p.array()[a])
			sum.Add(sum, gap.Mul(gap, gap))
		}
		got, want := b.Distance(p), rounded(sum.Sqrt(sum))
		if !about(got, want) || math.Signbit(got) {
			t.Fatalf("%v to %v: got %v, want %v", b, p, got, want)
		}
		if grown := b.Grow(got * 0x1p-53); grown.Distance(p) > got {
			t.Fatalf("%v is farther from %v than %v inside it", grown, p, b)
		}
	})
}

func TestDistanceIsExactOnRoundNumbersAtEveryScale(t *testing.T) {
	for e := -1074; e <= 1020; e++ {
		unit := math.Ldexp(1, e)
		if got := Point(V(2, -3, 6).Scale(unit)).Distance(Vec3{}); got != 7*unit {
			t.Errorf("got %v, want %v", got, 7*unit)
		}
	}
}

func TestCastsMatchExactArithmetic(t *testing.T) {
	checkPredicate(t, func(t *rapid.T, w *world, b AABB) {
		s := w.sweep()
		if !bounded(s.Box) || !s.Motion.Finite() || !b.Min.Sub(s.Box.Max).Finite() || !b.Max.Sub(s.Box.Min).Finite() {
			return
		}
		enter, leave := 0.0, 1.0
		for a, speed := range s.Motion.array() {
			lo, hi := minus(b.Min.array()[a], s.Box.Max.array()[a]), minus(b.Max.array()[a], s.Box.Min.array()[a])
			if speed != 0 {
				from, to := rounded(lo.Quo(lo, unrounded(speed))), rounded(hi.Quo(hi, unrounded(speed)))
				enter, leave = max(enter, min(from, to)), min(leave, max(from, to))
			} else if lo.Sign() > 0 || hi.Sign() < 0 {
				leave = -1
			}
		}
		got, normal, ok := s.Intersect(b)
		if ok != (enter <= leave) && !about(enter, leave) || ok && (!about(got, enter) || math.Signbit(got)) {
			t.Fatalf("%v at %v: got %v, %v; it is inside from %v to %v", s, b, got, ok, enter, leave)
		}
		if against := normal.X*s.Motion.X + normal.Y*s.Motion.Y + normal.Z*s.Motion.Z; got > 0 && against >= 0 {
			t.Fatalf("%v at %v: the normal %v does not oppose the motion", s, b, normal)
		}
	})
}

func TestANegativeMarginLeavesAFlatAxisAlone(t *testing.T) {
	flat := AABB{V(1, 0, 5), V(2, 1, 5)}
	got := []AABB{flat.Grow(-0.25), flat.Grow(1), Point(V(1, 2, 3)).Grow(-1)}
	same(t, flat, got, []AABB{{V(1.25, 0.25, 5), V(1.75, 0.75, 5)}, {V(0, -1, 4), V(3, 2, 6)}, Point(V(1, 2, 3))})
	same(t, flat, []bool{flat.Grow(-0.75).Valid(), flat.Grow(math.NaN()).Valid()}, []bool{false, false})
}

func TestTheCenterIsTheRoundedMiddleAndAUnionHoldsBothBoxes(t *testing.T) {
	checkPredicate(t, func(t *rapid.T, w *world, b AABB) {
		for a, got := range b.Center().array() {
			sum := minus(b.Min.array()[a], -b.Max.array()[a])
			same(t, b, []float64{got}, []float64{rounded(sum.SetMantExp(sum, -1))})
		}
		p := w.position()
		same(t, b, []bool{b.Contains(b.Center()), b.Contains(b.Max), b.Contains(p)}, []bool{true, true, b.Closest(p) == p})
		same(t, b, []AABB{Point(b.Max).Union(Point(b.Min)), b.Union(Point(b.Center()))}, []AABB{b, b})
	})
	endless := AABB{V(-inf, 0, -inf), V(inf, inf, 2)}
	same(t, endless, []Vec3{endless.Center()}, []Vec3{V(0, inf, -inf)})
	same(t, endless, []bool{endless.Contains(V(0, 1, 2)), endless.Contains(V(0, inf, 2))}, []bool{true, false})
}

func TestDotRoundsEachProduct(t *testing.T) {
	const x = 1 + 0x1p-30 // the last bit of its square is lost, unless the sum is fused
	same(t, "dot", []float64{V(1, 2, 3).Dot(V(4, -5, 6)), V(x, x, 0).Dot(V(x, -x, 0))}, []float64{12, 0})
}

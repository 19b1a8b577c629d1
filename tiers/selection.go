package tiers

import "math"

// noBody is the tier that is stored for the zero Proxy. No selection picks it.
const noBody = MaxTiers

type body struct {
	phase uint32 // the body is due when its period divides the sum of this and the tick
	tier  uint8
}

// phase scrambles an ID, with the finalizer of SplitMix64, so that no pattern in
// the IDs can crowd bodies into one tick. It is below 2^31, as periods are.
func phase(id uint64) uint32 {
	id = (id ^ id>>30) * 0xBF58476D1CE4E5B9
	id = (id ^ id>>27) * 0x94D049BB133111EB
	return uint32(id >> 33)
}

// selection says, tier by tier, which bodies to list. The zero selection lists none.
type selection [MaxTiers + 1]turn

// turn tests whether phase + tick is a multiple of a period, without dividing. Let step be
// 2^64/period, rounded up. A 32-bit number is then a multiple of period just when its
// product with step, modulo 2^64, is less than step. offset is the tick's part of that product.
type turn struct{ step, offset, limit uint64 }

func turnAt(tick, period uint64) turn {
	step := math.MaxUint64/period + 1 // wraps to 0 for period 1, where every number is a multiple
	return turn{step: step, offset: tick % period * step, limit: max(step, 1)}
}

func (t *turn) takes(phase uint32) bool { return uint64(phase)*t.step+t.offset < t.limit }

func selectTier(tier Tier) (s selection) {
	s[tier] = turnAt(0, 1)
	return s
}

func selectDue(periods []int, tick uint64) (s selection) {
	for tier, period := range periods {
		if period != Never {
			s[tier] = turnAt(tick, uint64(period))
		}
	}
	return s
}

// pickedIndices is room on the stack for the indices of one batch of bodies.
type pickedIndices [256]int32

// pick returns the indices that s selects among the batch of bodies from start. It writes
// every index and advances past only those selected, because a branch could not be predicted.
func (s *selection) pick(picked *pickedIndices, bodies []body, start int) []int32 {
	n := 0
	for i, b := range bodies[start:min(start+len(picked), len(bodies))] {
		picked[uint8(n)] = int32(start + i)
		if s[b.tier].takes(b.phase) {
			n++
		}
	}
	return picked[:n]
}

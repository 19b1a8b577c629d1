package tiers

// emptySlot is the tier of a proxy that is no body. No selection picks it.
const emptySlot = MaxTiers

type body struct {
	phase uint32 // the body is due when this and the tick are equal, modulo the period
	tier  uint8
}

// phase scrambles an ID, with the finalizer of SplitMix64, so that no pattern in
// the IDs can crowd bodies into one tick.
func phase(id uint64) uint32 {
	id = (id ^ id>>30) * 0xBF58476D1CE4E5B9
	id = (id ^ id>>27) * 0x94D049BB133111EB
	return uint32(id ^ id>>31)
}

// selection says, tier by tier, which bodies to list.
type selection [MaxTiers + 1]turn

// turn picks the phases that leave a remainder when divided by a period.
type turn struct{ period, remainder uint32 }

func selectNone() (s selection) {
	for tier := range s {
		s[tier] = turn{period: 1, remainder: 1}
	}
	return s
}

func selectTier(tier Tier) selection {
	s := selectNone()
	s[tier] = turn{period: 1, remainder: 0}
	return s
}

func selectDue(periods []int, tick uint64) selection {
	s := selectNone()
	for tier, period := range periods {
		if period != Never {
			s[tier] = turn{uint32(period), uint32(tick % uint64(period))}
		}
	}
	return s
}

// block is room on the stack for the indices of a run of bodies.
type block [256]int32

// pick returns the indices that s selects among one block of bodies from start.
// It writes every index and keeps some, because a branch would be a coin toss.
func (s *selection) pick(picked *block, bodies []body, start int) []int32 {
	n := 0
	for i, b := range bodies[start:min(start+len(picked), len(bodies))] {
		picked[uint8(n)] = int32(start + i)
		if t := s[b.tier]; b.phase%t.period == t.remainder {
			n++
		}
	}
	return picked[:n]
}

package tiers

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	// MaxTiers is the most tiers that [Options] may define.
	MaxTiers = 32
	// Never is the period of a tier whose bodies are never due.
	Never = -1

	defaultChunkSize = 32
)

var defaultPeriods = []int{1, 4, 16}

// Tier is a level of detail: an index into [Options].Periods. Tier 0 is the most
// detailed. The last is the tier of every chunk that no region touches.
type Tier int

// Options defines the chunks and the tiers. The zero value is usable.
type Options struct {
	// ChunkSize is the width of the cubes that have one tier each, and so how far
	// a tier may reach beyond its region. 0 means 32.
	ChunkSize float32
	// Periods gives each tier the number of ticks from one update of a body to the
	// next, or [Never]. Empty means 1, 4 and 16. If each period divides the longest,
	// a body that moves between the tiers never waits longer than that.
	Periods []int
}

// checked returns a copy of o that shares no memory with it. It panics if o is invalid.
func (o Options) checked() Options {
	if !(o.ChunkSize >= 0 && o.ChunkSize <= math.MaxFloat32) {
		panic(fmt.Sprintf("tiers: ChunkSize %v is negative or not finite", o.ChunkSize))
	}
	if len(o.Periods) > MaxTiers {
		panic(fmt.Sprintf("tiers: %d Periods are more than the limit of %d", len(o.Periods), MaxTiers))
	}
	for tier, period := range o.Periods {
		if period != Never && (period < 1 || period > math.MaxInt32) {
			panic(fmt.Sprintf("tiers: period %d of tier %d is not Never or in 1..%d", period, tier, math.MaxInt32))
		}
	}
	o.Periods = slices.Clone(o.Periods)
	return o
}

func (o *Options) chunkSize() float32 { return cmp.Or(o.ChunkSize, defaultChunkSize) }

func (o *Options) periods() []int {
	if len(o.Periods) == 0 {
		return defaultPeriods
	}
	return o.Periods
}

func (o *Options) lastTier() Tier { return Tier(len(o.periods()) - 1) }

func (o *Options) checkTier(tier Tier) error {
	if tier < 0 || tier > o.lastTier() {
		return fmt.Errorf("tiers: %w: %d is outside 0..%d", ErrUnknownTier, tier, o.lastTier())
	}
	return nil
}

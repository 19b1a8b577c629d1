package index

import (
	"math"
	"sort"

	"github.com/spatial/spatial/internal/kernel"
)

// A sample can miss a crowd, but the finished level cannot: the sizes of its buckets say
// how many tests the pair search will make. This file checks them before any is made.

const (
	// overfull is the most entries that a bucket may have without being looked at. A bucket
	// of an ordinary level has 30, and the fullest about 200.
	overfull = 256
	// checkedPairs is the most pairs of entries that are drawn to see what their tests cost. A draw
	// costs a quarter of a proxy's tick, so a small level gets only one for each proxiesPerCheck.
	checkedPairs, proxiesPerCheck = 128, 4
	// redoCost is what it costs for each proxy to give up a level and make two instead, in
	// the units of work.go.
	redoCost = 5
	// mostWeight keeps a handful of leftover proxies from being split into more levels, which
	// every query would pay for.
	mostWeight = 4
)

// crowdedBucket is an overfull bucket, in a list of them.
type crowdedBucket struct {
	bucket       int
	start, count int     // its entries
	before       int     // the entries of the earlier buckets of the list
	tests        float64 // that it and the earlier ones make
}

// check looks for a crowd in the level that was just made by a plan. If the crowd would cost
// far more than making the level again, and other cells would part it, check returns a plan
// for the crowd alone. A heap of boxes that really overlap has no better plan.
func (b *builder) check(made *plan, least float32) (better plan, found bool) {
	crowds := b.crowds
	if len(crowds) == 0 {
		return better, false
	}
	// The proxies of earlier levels may be looked up in the crowd too, which makes it cost more.
	weight := min(float64(b.grid.Len())/float64(len(b.proxies)), mostWeight)
	budget := redoCost * float64(len(b.proxies)) / weight
	tests := crowds[len(crowds)-1].tests
	if boxTestCost*tests <= budget { // even if every word test passed
		return better, false
	}
	// Tests of boxes that really overlap would be made in any cells, and those of boxes that
	// ignore each other will not be made at all.
	apart, blurred := b.drawPairs(crowds)
	wasted := float64(tests * (float64(wordTestCost*apart) + float64(boxTestCost*blurred)))
	if wasted <= budget {
		return better, false
	}

	s := samples.Get().(*sample)
	defer samples.Put(s)
	b.drawCrowd(s, crowds)
	c := s.choose()
	better = s.plan(c, least, math.MaxFloat32)
	remaining := float64(c.costEach() * s.population)
	return better, wasted > budget+remaining/weight && better.finerThan(made)
}

// finerThan reports whether the cells of p are at most half as long as those of q on some axis.
func (p *plan) finerThan(q *plan) bool {
	return 2*p.lengths[0] <= q.lengths[0] || 2*p.lengths[1] <= q.lengths[1] || 2*p.lengths[2] <= q.lengths[2]
}

// listCrowds lists the overfull buckets of the level in b.crowds.
func (b *builder) listCrowds() {
	// In a small level, fewer can cost as much as all the rest: c boxes in one quantum
	// make c²/2 tests of real boxes.
	most := uint32(min(overfull, math.Sqrt(2*redoCost/boxTestCost*float64(len(b.proxies)))))
	b.crowds = b.crowds[:0]
	if b.level.fullest <= most {
		return
	}
	var next crowdedBucket
	starts := b.level.starts
	for i, end := range starts[1:] {
		if count := end - starts[i]; count > most {
			next.before += next.count
			next.bucket, next.start, next.count = i, int(starts[i]), int(count)
			next.tests += float64(int64(count) * int64(count-1) / 2)
			b.crowds = append(b.crowds, next)
		}
	}
}

// drawPairs draws some of the tests that the crowded buckets make. It returns the share
// that are of boxes that could pair but do not overlap, and the share that are of such boxes
// and that the words fail to rule out.
func (b *builder) drawPairs(crowds []crowdedBucket) (apart, blurred float64) {
	var d dice
	e, items := &b.grid.entries, b.grid.items
	draws := min(checkedPairs, 1+len(b.proxies)/proxiesPerCheck)
	for k := range draws {
		c := crowdAt(crowds, k, draws)
		i, j := c.start+d.below(c.count), c.start+d.below(c.count)
		p, q := &items[e.Slots[i]].Proxy, &items[e.Slots[j]].Proxy
		if !p.Bounds.Overlaps(q.Bounds) && masksOf(p).pairWith(masksOf(q)) {
			apart++
			if e.Words[i].Probe().Meets(e.Words[j]) {
				blurred++
			}
		}
	}
	return apart / float64(draws), blurred / float64(draws)
}

// crowdAt returns the bucket that makes the kth of n evenly spaced tests.
func crowdAt(crowds []crowdedBucket, k, n int) *crowdedBucket {
	test := crowds[len(crowds)-1].tests * (float64(k) + 0.5) / float64(n)
	return &crowds[sort.Search(len(crowds)-1, func(i int) bool { return crowds[i].tests >= test })]
}

// drawCrowd makes s a sample of the proxies in the crowded buckets.
func (b *builder) drawCrowd(s *sample, crowds []crowdedBucket) {
	last := crowds[len(crowds)-1]
	entries := last.before + last.count
	s.items, s.crowd = s.items[:0], true
	s.earlier = 0
	s.population = float64(entries) * float64(b.level.root().Len()) / float64(b.level.entries())
	var d dice
	// A wrong plan here would waste a whole level, so it gets a larger sample than usual.
	for range sampleSize(entries) + 4*kernel.Group {
		at := d.below(entries)
		c := &crowds[sort.Search(len(crowds), func(i int) bool { return crowds[i].before > at })-1]
		s.add(&b.grid.items[b.grid.entries.Slots[c.start+at-c.before]].Proxy)
	}
}

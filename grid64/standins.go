package grid64

import (
	"math/bits"
	"slices"

	"github.com/spatial/spatial/internal/kernel"
	"github.com/spatial/spatial/layers"
)

// One summary cannot tell what an inner region pairs with. If some of its proxies ignore a
// large box, and that box ignores the others, the summary still pairs with it. So in the search
// for pairs a region has several stand-ins, which lose nothing of its masks: those of a proxy
// allow a pair with some stand-in only if they allow one with some proxy of the region.

// fewKinds is how many kinds of proxy get a stand-in each, where a kind is those with equal
// masks. The rest get one for each layer that they are on, which is as exact about masks,
// though its box is looser. That bounds the stand-ins of a region.
const fewKinds = 16

// addStandIns gives stand-ins to a region that is yet to be built.
func (g *Grid) addStandIns(r *region) {
	first := len(g.standIns.S)
	if r.mixed {
		g.standIns.S = appendKinds(g.standIns.S, g.proxies.S, r.members)
	} else {
		g.standIns.S = append(g.standIns.S, r.Proxy)
	}
	r.standIns = g.standIns.S[first:]
}

// appendKinds appends the stand-ins of the proxies at some indices.
func appendKinds(dst, proxies []Proxy, members []int32) []Proxy {
	var byLayer [32]summary
	first := len(dst)
	for _, i := range members {
		p, kinds := &proxies[i], dst[first:]
		kind := 0
		for kind < len(kinds) && !p.sameMasks(&kinds[kind]) {
			kind++
		}
		switch {
		case kind < len(kinds):
			kinds[kind].Bounds.widen(&p.Bounds)
		case kind < fewKinds:
			dst = append(dst, *p)
		default:
			for on := p.Layers.Bits(); on != 0; on &= on - 1 {
				byLayer[bits.TrailingZeros32(on)].add(p)
			}
		}
	}
	for layer := range byLayer {
		if s := &byLayer[layer]; s.count > 0 {
			s.Layers = layers.FromBits(1 << layer)
			dst = append(dst, s.Proxy)
		}
	}
	return dst
}

func (p *Proxy) sameMasks(q *Proxy) bool { return p.Layers == q.Layers && p.Ignores == q.Ignores }

// appendStandIns appends the stand-ins of a region under a transform.
func (g *Grid) appendStandIns(dst []kernel.Proxy, e entry, t *transform) []kernel.Proxy {
	standIns := g.region(e).standIns
	for number := range standIns {
		dst = append(dst, t.proxy(uint64(number)<<32|uint64(uint32(e)), &standIns[number]))
	}
	return dst
}

// standInOf returns the region of a float32 stand-in, and its number among that region's.
func standInOf(p *kernel.Proxy) (e entry, number int) { return entry(p.ID), int(p.ID >> 32) }

// partner returns the number of the first stand-in of r that pairs with p, or -1. Others may
// pair with p too, but only this one leads to a search of r, so no pair is found twice.
func (r *region) partner(p *Proxy) int {
	for number := range r.standIns {
		if r.standIns[number].pairs(p) {
			return number
		}
	}
	return -1
}

// mayPairWith reports whether a stand-in of r pairs with one of other.
func (r *region) mayPairWith(other *region) bool {
	return slices.ContainsFunc(r.standIns, func(p Proxy) bool { return other.partner(&p) >= 0 })
}

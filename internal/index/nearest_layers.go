package index

import (
	"github.com/spatial/spatial/internal/reuse"
	"github.com/spatial/spatial/layers"
)

// Entries say nothing of layers, and a leaf holds hundreds of items. So a search for a layer that
// few items are on would read nearly all that it passes. For such layers, a level also keeps the
// layers of each short run of slots, and the search reads only the runs that have its own.

const (
	// runSlots is the length of those runs. Reading the layers of one costs a twentieth of reading
	// its items.
	runSlots = 16
	// A layer is rare if at most one of layerSample evenly spaced items is on it. At about that
	// share, the runs become quicker than the cells.
	layerSample = 32
	// fewToSummarize is the most items that are quick to scan whatever their layers.
	fewToSummarize = 256
)

// findRareLayers sets l.rare, and fills in the grid's runLayers for l if any of its items needs them.
func (g *Grid) findRareLayers(l *level) {
	root := l.root()
	l.rare = layers.Mask{}
	if root.Len() <= fewToSummarize {
		return
	}
	var once, twice uint32
	for i := range layerSample {
		on := g.items[int(root.From)+root.Len()/layerSample*i].Layers.Bits()
		once, twice = once|on, twice|once&on
	}
	l.rare = layers.FromBits(^twice)
	if !l.rare.Overlaps(root.Layers) {
		return
	}
	g.runLayers = reuse.Resize(g.runLayers, (g.kept+runSlots-1)/runSlots)
	// A run may begin or end in another level, whose layers it then has too.
	for run := int(root.From) / runSlots; run*runSlots < int(root.To); run++ {
		var all layers.Mask
		items := g.items[run*runSlots : min((run+1)*runSlots, g.kept)]
		for i := range items {
			all = all.Union(items[i].Layers)
		}
		g.runLayers[run] = all
	}
}

// seeksRare reports whether the search wants only layers that are rare in l.
func (s *nearestSearch) seeksRare(l *level) bool {
	return s.target.Mask.Without(l.rare).Bits()&l.root().Layers.Bits() == 0
}

// scanRuns measures the items of a leaf that are on a rare layer of the search.
func (s *nearestSearch) scanRuns(n *node) {
	g, slots, count := s.part.Grid, s.scratch.slots[:], 0
	first, mask := n.From/runSlots, s.target.Mask
	for i, all := range g.runLayers[first : (n.To+runSlots-1)/runSlots] {
		if !all.Overlaps(mask) {
			continue
		}
		s.effort += nearScanEffort * runSlots
		from := (first + int32(i)) * runSlots
		for slot := max(from, n.From); slot < min(from+runSlots, n.To); slot++ {
			slots[count] = slot
			if g.items[slot].Layers.Overlaps(mask) {
				count++
			}
		}
		if count >= measureBatch {
			s.measure(slots[:count])
			count = 0
		}
	}
	s.measure(slots[:count])
}

package index

import "github.com/spatial/spatial/internal/cell"

// Work counts the steps of a tick. Unlike time, it is the same on every machine, so tests can
// hold a scene to it. The plan and the joins weigh their choices in the same terms.
type Work struct {
	Sorted    int // proxies sorted into blocks, once for each level that was planned with them
	Entries   int // made, including those of a level that was given up
	Grouped   int // entries that were sorted by their masks
	Located   int // items whose cells in another level were worked out
	Visits    int // cells or groups in which an item was looked up
	WordTests int64
	BoxTests  int64 // candidate pairs tested on their real boxes and masks
	Queries   int   // box queries, for items too wide to be looked up cell by cell
	Nodes     int   // of a tree, that those tested
	Scanned   int64 // items that those tested one after another
}

// What each step costs, in units of making one entry and beginning its tests. The unit is
// about a fifth of the tick of a box in a uniform scene. They were fitted to the times of the
// mixtures of benchmarks/cmd/cliffs.
const (
	sortCost     = 2.0
	groupCost    = 0.5
	locateCost   = 0.75
	visitCost    = 2.3
	wordTestCost = 0.02
	boxTestCost  = 0.7
	queryCost    = 8.0
	nodeCost     = 3.0
	scanCost     = 0.17
)

// Cost returns the weighted sum of the steps, which is roughly in proportion to their time.
func (w *Work) Cost() float64 {
	return float64(w.Entries) + weigh(w.Sorted, sortCost) + weigh(w.Grouped, groupCost) +
		weigh(w.Located, locateCost) +
		weigh(w.Visits, visitCost) + weigh(w.WordTests, wordTestCost) + weigh(w.BoxTests, boxTestCost) +
		weigh(w.Queries, queryCost) + weigh(w.Nodes, nodeCost) + weigh(w.Scanned, scanCost)
}

func weigh[N int | int64](count N, cost float64) float64 { return float64(float64(count) * cost) }

// CountRebuild adds the work of the last rebuild to w.
func (g *Grid) CountRebuild(w *Work) {
	if !g.scanned() {
		w.Sorted += g.builder.work.Sorted
		w.Entries += g.builder.work.Entries
		w.Grouped += g.builder.work.Grouped
	}
}

// CountPairs adds the work of finding the pairs within p to w. It returns how many there
// are, but stops soon after they pass a limit.
func (p Part) CountPairs(w *Work, limit int) int { return countPairs(p.joins, w, limit) }

// CountPairsWith is CountPairs for the pairs between p and other.
func (p Part) CountPairsWith(other Part, w *Work, limit int) int {
	return countPairs(func(yield func(join) bool) { p.joinsWith(other, yield) }, w, limit)
}

func countPairs(joins func(yield func(join) bool), w *Work, limit int) (pairs int) {
	joins(func(j join) bool {
		j.work = w
		return j.run(everything, func(found []Pair) bool {
			pairs += len(found)
			return pairs <= limit
		})
	})
	return pairs
}

func (w *Work) addJoin(starts []uint32) {
	for i, end := range starts[1:] {
		count := int64(end - starts[i])
		w.WordTests += count * (count - 1) / 2
	}
}

func (w *Work) addCross(starts []uint32, table *cell.Table, keys []uint32) {
	w.Visits += len(keys)
	for _, key := range keys {
		bucket := table.Bucket(key)
		w.WordTests += int64(starts[bucket+1] - starts[bucket])
	}
}

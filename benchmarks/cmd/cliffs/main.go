// Command cliffs searches for scenes in which a tick is far slower than it should be. It ticks
// random mixtures of two or three kinds of box, and then the awkward and masked layouts, and
// prints the worst.
//
// A scene's ratio is its cost for each box and pair, over that of a uniform gas of the same
// size. The search ranks scenes by counted work, which is the same on any machine, and then
// times the worst. It fails if the counted work misses the target: 98 in 100 mixtures within
// 4 times the gas, and no scene over 6 times.
//
//	go run ./cmd/cliffs -seed 1 -mixtures 2000
//
// Mixture N can be tried alone with -seed N -mixtures 1.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spatial/spatial/benchmarks/internal/timing"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/internal/testkit/work"
)

const (
	usualBound, usualShare = 4, 0.98
	bound                  = 6
)

// scene is one that was tried. Its proxies are made again when they are needed.
type scene struct {
	name, description string
	proxies           func() []hashgrid.Proxy
	tick              work.Tick
	counted, timed    float64 // ratios to the gas
}

func main() {
	seed := flag.Uint64("seed", 1, "the first mixture, and the seed of the layouts")
	mixtures := flag.Int("mixtures", 2000, "how many mixtures to try")
	worst := flag.Int("worst", 10, "how many of the worst to time and print")
	timeAll := flag.Bool("time-all", false, "time every scene, and rank them by that")
	layouts := flag.Bool("layouts", true, "try the awkward and masked layouts too")
	flag.Parse()

	s := search{worst: max(*worst, 0), timeAll: *timeAll, gases: map[int][]hashgrid.Proxy{}}
	met := s.run("mixtures", usualShare, randomScenes(*seed, *mixtures))
	if *layouts {
		met = s.run("layouts", 0, layoutScenes(*seed)) && met
	}
	if !met {
		fmt.Fprintln(os.Stderr, "cliffs: the counted work misses the target")
		os.Exit(1)
	}
}

func randomScenes(first uint64, count int) (all []scene) {
	for i := range count {
		m := scenes.NewMixture(first + uint64(i))
		all = append(all, scene{
			name:        fmt.Sprint("mixture ", m.Seed),
			description: m.String(),
			proxies:     func() []hashgrid.Proxy { return m.AppendProxies(nil) },
		})
	}
	return all
}

func layoutScenes(seed uint64) (all []scene) {
	for _, r := range slices.Concat(scenes.Awkward(), scenes.Masked()) {
		all = append(all, scene{name: r.Name, proxies: func() []hashgrid.Proxy { return r.Build(seed).Frame(0) }})
	}
	return all
}

type search struct {
	worst   int
	timeAll bool
	counter work.Counter
	gases   map[int][]hashgrid.Proxy // by size
}

// run tries some scenes and prints the worst. It reports whether all are within bound, and a
// share of them within usualBound.
func (s *search) run(title string, share float64, all []scene) (met bool) {
	var tried []scene
	for _, sc := range all {
		proxies := sc.proxies()
		var ok bool
		if sc.tick, ok = s.counter.Count(proxies); !ok {
			continue
		}
		sc.counted = s.counter.Ratio(sc.tick)
		if s.timeAll {
			sc.timed = s.time(proxies)
		}
		tried = append(tried, sc)
	}
	fmt.Printf("%d %s, leaving out %d with over %d pairs a box\n", len(tried), title, len(all)-len(tried), work.MostPairs)
	if len(tried) == 0 {
		return true
	}
	usual, most := summarize("counted", tried, func(sc scene) float64 { return sc.counted })
	if s.timeAll {
		summarize("timed", tried, func(sc scene) float64 { return sc.timed })
	}
	for _, sc := range tried[:min(s.worst, len(tried))] {
		if !s.timeAll {
			sc.timed = s.time(sc.proxies())
		}
		fmt.Printf("\n%s: counted %.1f, timed %.1f\n    %v\n", sc.name, sc.counted, sc.timed, sc.tick)
		for line := range strings.Lines(sc.description) {
			fmt.Println("   ", strings.TrimSpace(line))
		}
	}
	fmt.Println()
	return usual >= share && most <= bound
}

// summarize sorts scenes from the worst ratio down, and prints how the ratios are spread. It
// returns the share within usualBound, and the worst.
func summarize(title string, all []scene, ratio func(scene) float64) (usual, most float64) {
	slices.SortStableFunc(all, func(a, b scene) int { return cmp.Compare(ratio(b), ratio(a)) })
	over := func(limit float64) (count int) {
		for count < len(all) && ratio(all[count]) > limit {
			count++
		}
		return count
	}
	fmt.Printf("  %s: median %.2f, %d over %d, %d over %d, worst %.1f\n",
		title, ratio(all[len(all)/2]), over(usualBound), usualBound, over(bound), bound, ratio(all[0]))
	return 1 - float64(over(usualBound))/float64(len(all)), ratio(all[0])
}

// time returns the ratio of a scene's time to that of a gas. The two take turns and the best
// time of each counts, so that a busy machine slows both alike.
func (s *search) time(proxies []hashgrid.Proxy) float64 {
	const turns, ticksPerTurn = 3, 3
	n := len(proxies)
	if s.gases[n] == nil {
		s.gases[n] = scenes.Uniform(n).Build(1).Frame(0)
	}
	best := [2]float64{math.Inf(1), math.Inf(1)}
	var g hashgrid.Grid
	var pairs []hashgrid.Pair
	for range turns {
		for i, subject := range [2][]hashgrid.Proxy{proxies, s.gases[n]} {
			for range ticksPerTurn {
				spent := timing.Once(func() {
					if err := g.Rebuild(subject); err != nil {
						panic(err)
					}
					pairs = g.AppendPairs(pairs[:0])
				})
				best[i] = min(best[i], spent/float64(n+len(pairs)))
			}
		}
	}
	return best[0] / best[1]
}

// Package jobs times the library through its public API, and the peers that are
// written in Go. A [Subject] is a scene, and [Subject.Job] finds a job on it by name.
package jobs

import (
	"slices"

	"github.com/spatial/spatial/benchmarks/internal/timing"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

// Result is what a job costs, and how much it found.
type Result struct {
	Nanoseconds float64 // of one tick or query
	Count       int     // the pairs of the last tick, or the results of all the queries
	Slowest     float64 // the nanoseconds of the slowest tick, if the job times each
	Bytes       float64 // for each proxy, if the job measures memory
}

// Workload is a scene with its frames in memory, where the peers have theirs, so
// that no tick reads a frame that generating it has left in the cache.
type Workload struct {
	*scenes.Scene
	Played [][]hashgrid.Proxy // ends with the scene's last frame
}

// Load generates every frame of s.
func Load(s *scenes.Scene) Workload { return LoadTail(s, s.Frames) }

// LoadTail generates the last few frames of s.
func LoadTail(s *scenes.Scene, frames int) Workload {
	w := Workload{Scene: s}
	for frame := max(0, s.Frames-frames); frame < s.Frames; frame++ {
		w.Played = append(w.Played, s.Frame(frame))
	}
	return w
}

// Final returns the last frame.
func (w Workload) Final() []hashgrid.Proxy { return w.Played[len(w.Played)-1] }

// Must panics on an error, which no generated scene should cause.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}

// Index returns a grid of proxies with the default options.
func Index(proxies []hashgrid.Proxy) *hashgrid.Grid { return indexWith(hashgrid.Options{}, proxies) }

func indexWith(o hashgrid.Options, proxies []hashgrid.Proxy) *hashgrid.Grid {
	g := hashgrid.New(o)
	Must(g.Rebuild(proxies))
	return g
}

// Centers returns proxies with each box shrunk to its center.
func Centers(proxies []hashgrid.Proxy) []hashgrid.Proxy {
	points := slices.Clone(proxies)
	for i := range points {
		points[i].Bounds = geom.Point(points[i].Bounds.Center())
	}
	return points
}

// Ticker is the broad phase of a scene: a static grid that is built once, and a
// moving one that each step rebuilds.
type Ticker struct {
	Pairs          []hashgrid.Pair // of the last step: the moving, and then the static
	scene          *scenes.Scene
	static, moving *hashgrid.Grid
}

// NewTicker returns a ticker whose moving grid has the options o.
func NewTicker(w Workload, o hashgrid.Options) *Ticker {
	static, _ := w.Split(w.Final())
	return &Ticker{scene: w.Scene, static: Index(static), moving: hashgrid.New(o)}
}

// Step finds the pairs of a frame.
func (t *Ticker) Step(frame []hashgrid.Proxy) {
	static, moving := t.scene.Split(frame)
	Must(t.moving.Rebuild(moving))
	t.Pairs = t.moving.AppendPairs(t.Pairs[:0])
	if len(static) > 0 {
		t.Pairs = t.moving.AppendPairsWith(t.Pairs, t.static)
	}
}

// Tick times rebuilding and finding all pairs.
func Tick(w Workload, o hashgrid.Options) Result {
	t := NewTicker(w, o)
	mean := timing.Ticks(len(w.Played), func(frame int) { t.Step(w.Played[frame]) })
	return Result{Nanoseconds: mean, Count: len(t.Pairs)}
}

// Each times ask, which returns how much it found, over all the queries.
func Each[Q any](queries []Q, ask func(*Q) int) Result {
	count := 0
	total := timing.Median(func() {
		count = 0
		for i := range queries {
			count += ask(&queries[i])
		}
	})
	return Result{Nanoseconds: total / float64(len(queries)), Count: count}
}

// Found counts the result of a query that has at most one.
func Found[T any](_ T, ok bool) int {
	if ok {
		return 1
	}
	return 0
}

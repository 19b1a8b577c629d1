package jobs

import (
	"fmt"
	"strings"
	"sync"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/benchmarks/internal/gopeers"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/particles"
)

// Subject is a scene, with what several jobs need of it. Each part is made on first use.
type Subject struct {
	*scenes.Scene
	load    func() Workload
	last    func() []hashgrid.Proxy // the boxes that queries are asked of
	grid    func() *hashgrid.Grid   // of those boxes
	world   *spatial.World[uint64]  // of those boxes, once a job has played the script
	indexed map[string]queries      // by the name of the index
	pairs   []hashgrid.Pair         // room for the pairs of particles, which may take a gigabyte
}

// NewSubject returns the subject of a scene.
func NewSubject(scene *scenes.Scene) *Subject {
	s := &Subject{Scene: scene, indexed: map[string]queries{}}
	s.load = sync.OnceValue(func() Workload { return Load(scene) })
	s.last = sync.OnceValue(func() []hashgrid.Proxy { return s.after(scene.Script) })
	s.grid = sync.OnceValue(func() *hashgrid.Grid { return Index(s.last()) })
	return s
}

// after returns the boxes after some ticks of the script.
func (s *Subject) after(ticks [][]scenes.Edit) []hashgrid.Proxy {
	proxies := s.Last()
	for _, edits := range ticks {
		for _, e := range edits {
			proxies[e.Index].Bounds = e.Bounds
		}
	}
	return proxies
}

// Job returns the job of that name, which is either a key of [whole], or QUERY@INDEX for
// one of the queries on one of the [indexes]. A QUERY alone is asked of a plain grid.
func (s *Subject) Job(name string) (func() Result, error) {
	if run := whole[name]; run != nil {
		return func() Result { return run(s) }, nil
	}
	query, index, named := strings.Cut(name, "@")
	if !named {
		index = "grid"
	}
	if build := indexes[index]; build != nil && s.indexed[index] == nil {
		s.indexed[index] = build(s)
	}
	if run := s.indexed[index][query]; run != nil {
		return run, nil
	}
	return nil, fmt.Errorf("%q is no job", name)
}

// whole has the jobs that build what they need themselves.
var whole = map[string]func(*Subject) Result{
	"tick":              func(s *Subject) Result { return Tick(s.load(), hashgrid.Options{}) },
	"tick@few-frames":   func(s *Subject) Result { return Tick(LoadTail(s.Scene, fewFrames), hashgrid.Options{}) },
	"tick@workers":      func(s *Subject) Result { return Tick(s.load(), twoWorkers) },
	"tick@many-workers": func(s *Subject) Result { return Tick(s.load(), hashgrid.Options{Workers: tooManyWorkers}) },
	"tick@busy":         func(s *Subject) Result { return s.busyTick(hashgrid.Options{}) },
	"tick@busy-workers": func(s *Subject) Result { return s.busyTick(twoWorkers) },
	"tick@best-cells":   (*Subject).bestCellsTick,
	"tick@swinging":     (*Subject).swingingTick,
	"tick@world":        (*Subject).worldTick,
	"tick@realm":        (*Subject).realmsTick,
	"tick@grid64":       (*Subject).grid64Tick,
	"tick@map":          (*Subject).mapTick,
	"tick@loop":         (*Subject).loopTick,
	"build":             (*Subject).build,
	"optimize":          (*Subject).optimize,
	"grid-memory":       func(s *Subject) Result { return s.gridMemory(func(*hashgrid.Grid) {}) },
	"optimized-memory":  func(s *Subject) Result { return s.gridMemory((*hashgrid.Grid).Optimize) },
	"sort":              (*Subject).sortAndMatch,
	"memory":            (*Subject).tickMemory,

	"script":         (*Subject).moveScript,
	"script@enclose": (*Subject).encloseScript,
	"static-edit":    (*Subject).staticEdit,
	"spawn":          (*Subject).spawn,
	"one-snapshot":   func(s *Subject) Result { return s.heldSnapshots(1) },
	"20-snapshots":   func(s *Subject) Result { return s.heldSnapshots(20) },

	"pairs":           func(s *Subject) Result { return s.cloudPairs(particles.Options{}) },
	"pairs@workers":   func(s *Subject) Result { return s.cloudPairs(particles.Options{Workers: 2}) },
	"lists":           func(s *Subject) Result { return s.cloudLists(particles.Options{}) },
	"lists@workers":   func(s *Subject) Result { return s.cloudLists(particles.Options{Workers: 2}) },
	"pairs@textbook":  func(s *Subject) Result { return s.pairsOfPoints(new(gopeers.LinkedCells).AppendPairs) },
	"pairs@cell-list": func(s *Subject) Result { return s.pairsOfPoints(new(gopeers.SortedCells).AppendPairs) },
}

var twoWorkers = hashgrid.Options{Workers: 2}

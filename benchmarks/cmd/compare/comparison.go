package main

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/benchmarks/internal/report"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

// comparison is one run, and what it has found.
type comparison struct {
	options
	measured map[task]measurement // in this round, since contests share their jobs
	rows     []report.Row
	faults   []error
	missing  []string // programs that are not built
}

// task names a measurement.
type task struct{ scene, program, job string }

func (c *comparison) round(ctx context.Context, heats []heat) {
	c.measured = map[task]measurement{}
	start := time.Now()
	for _, h := range heats {
		if ctx.Err() == nil {
			fmt.Printf("== %s, at %.0f s\n", h.scene.Name, time.Since(start).Seconds())
			c.hold(ctx, h)
		}
	}
}

// hold measures what a heat's contests need, and judges them.
func (c *comparison) hold(ctx context.Context, h heat) {
	subjects := map[string]func() *jobs.Subject{}
	taskOf := func(s side) task {
		scene := &h.scene
		if s.scene != nil {
			scene = s.scene
		}
		if subjects[scene.Name] == nil {
			subjects[scene.Name] = sync.OnceValue(func() *jobs.Subject { return jobs.NewSubject(scene.Build(c.seed)) })
		}
		return task{scene.Name, s.program, s.job}
	}

	// A program is started once for all its jobs, so that it builds each index once.
	var started []string
	wanted := map[string][]string{}
	for _, t := range h.contests {
		for _, s := range []side{t.ours, t.base} {
			k := taskOf(s)
			if _, done := c.measured[k]; done || s.job == "" || ctx.Err() != nil {
				continue
			}
			if s.program == "" {
				c.measureHere(k, subjects[k.scene]())
			} else if c.canRun(s.program) {
				started = appendNew(started, s.program)
				wanted[s.program] = appendNew(wanted[s.program], s.job)
			}
		}
	}
	if len(started) > 0 {
		scene := subjects[h.scene.Name]().Scene
		clear(subjects)
		debug.FreeOSMemory() // or the runtime would do so while a peer is timed
		c.fault(c.runPrograms(ctx, scene, started, wanted))
	}

	for _, t := range h.contests {
		ours, haveOurs := c.measured[taskOf(t.ours)]
		base, haveBase := c.measured[taskOf(t.base)]
		if haveOurs && (haveBase || t.base.job == "") {
			row, err := t.judge(h.scene.Name, ours, base)
			c.rows = append(c.rows, row)
			c.fault(err)
		}
	}
}

func (c *comparison) measureHere(k task, s *jobs.Subject) {
	run, err := s.Job(k.job)
	if err != nil {
		c.fault(err)
		return
	}
	result := run()
	fmt.Println(line("go", k.scene, k.job, result))
	c.measured[k] = measurement{Result: result, proxies: s.Len()}
}

func (c *comparison) fault(err error) {
	if err != nil {
		c.faults = append(c.faults, err)
	}
}

// actAsPeer times jobs on a scene, and prints them as the C++ peers print theirs. That
// is how the portable and the wasm build of this program take part in a comparison.
func actAsPeer(suites []suite, seed uint64, sceneName string, jobNames []string) error {
	scene, known := findScene(suites, sceneName)
	if !known {
		return fmt.Errorf("%q is no scene (-list shows them)", sceneName)
	}
	s := jobs.NewSubject(scene.Build(seed))
	for _, name := range jobNames {
		run, err := s.Job(name)
		if err != nil {
			return err
		}
		fmt.Println(line(build, sceneName, name, run()))
	}
	return nil
}

func findScene(suites []suite, name string) (scenes.Recipe, bool) {
	for _, s := range suites {
		for _, h := range s.heats {
			if h.scene.Name == name {
				return h.scene, true
			}
		}
	}
	return scenes.Recipe{}, false
}

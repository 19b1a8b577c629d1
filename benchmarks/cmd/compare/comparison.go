package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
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
			c.fault(c.hold(ctx, h))
		}
	}
}

// stage is what a heat keeps while it is held. Each part is made on first use.
type stage struct {
	heat
	subjects map[string]*jobs.Subject // by the name of the scene
	folder   string                   // holds the scene's file
	started  []string                 // the programs that have done their jobs
}

func (s *stage) sceneOf(d side) *scenes.Recipe { return cmp.Or(d.scene, &s.scene) }

func (s *stage) taskOf(d side) task { return task{s.sceneOf(d).Name, d.program, d.job} }

func (s *stage) subject(scene *scenes.Recipe, seed uint64) *jobs.Subject {
	if s.subjects[scene.Name] == nil {
		s.subjects[scene.Name] = jobs.NewSubject(scene.Build(seed))
	}
	return s.subjects[scene.Name]
}

// hold measures what a heat's contests need, and judges them. A program is started once
// for all its jobs, so that it builds each index once. A shared machine's speed drifts,
// so our side of those contests is timed just before.
func (c *comparison) hold(ctx context.Context, h heat) error {
	folder, err := os.MkdirTemp("", "compare")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	s := &stage{heat: h, subjects: map[string]*jobs.Subject{}, folder: folder}

	var rivals []string
	for _, t := range h.contests {
		rivals = appendNew(rivals, t.base.program)
	}
	for _, rival := range rivals {
		for _, t := range h.contests {
			if t.base.program == rival {
				c.measure(ctx, s, t.ours)
				if rival == "" {
					c.measure(ctx, s, t.base)
				}
			}
		}
		c.runProgram(ctx, s, rival)
	}

	for _, t := range h.contests {
		ours, haveOurs := c.measured[s.taskOf(t.ours)]
		base, haveBase := c.measured[s.taskOf(t.base)]
		if haveOurs && (haveBase || t.base.job == "") {
			row, err := t.judge(h.scene.Name, ours, base)
			c.rows = append(c.rows, row)
			c.fault(err)
		}
	}
	return nil
}

// measure times one side of a contest, unless this round has timed it already.
func (c *comparison) measure(ctx context.Context, s *stage, d side) {
	k := s.taskOf(d)
	if _, done := c.measured[k]; done || d.job == "" || ctx.Err() != nil {
		return
	}
	if d.program != "" {
		c.runProgram(ctx, s, d.program)
		return
	}
	subject := s.subject(s.sceneOf(d), c.seed)
	run, err := subject.Job(d.job)
	if err != nil {
		c.fault(err)
		return
	}
	result := run()
	fmt.Println(line("go", k.scene, k.job, result))
	c.measured[k] = measurement{Result: result, proxies: subject.Len()}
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

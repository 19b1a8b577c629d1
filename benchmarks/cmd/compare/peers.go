package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/benchmarks/internal/report"
)

const packages = "g++ make pkg-config libbullet-dev libcgal-dev libembree-dev libboost-dev libnanoflann-dev"

// contest is a job that the C++ peers do too.
type contest struct {
	job       string
	ours      func() jobs.Result
	yardstick string   // a program, and a word of the variants that count; the best of them is the yardstick
	others    []string // the programs that "-peers all" runs, in every variant
	target    float64
}

func contests(s *stage) []contest {
	return []contest{
		{"tick", s.tick, "embree morton", []string{"embree", "bullet", "cgal"}, speedups[s.name].tick},
		{"box", s.box, "boost bounds", []string{"bullet"}, speedups[s.name].box},
		{"ray", s.ray, "embree", []string{"bullet"}, 1},
		{"nearest8", s.nearest, "nanoflann", []string{"boost"}, 1},
	}
}

// againstPeers runs the contests of one scene. Its file lasts only as long as they do.
func (c *comparison) againstPeers(ctx context.Context, s *stage) {
	folder, err := os.MkdirTemp("", "compare")
	if err != nil {
		c.faults = append(c.faults, err)
		return
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, s.name+".boxes")
	write := sync.OnceValue(func() error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		return errors.Join(s.load().Encode(file), file.Close())
	})
	native := func(peer, job string) (measurement, bool) {
		words := strings.Fields(peer)
		if c.peers == "go" || !c.isBuilt(words[0]) {
			return measurement{}, false
		}
		if err := write(); err != nil {
			c.faults = append(c.faults, err)
			return measurement{}, false
		}
		return c.best(ctx, job, words[0], slices.Concat([]string{path}, words[1:])...)
	}
	for _, t := range contests(s) {
		if c.jobs.has(t.job) && ctx.Err() == nil {
			c.hold(ctx, s.name, t, native)
		}
	}
}

func (c *comparison) hold(ctx context.Context, scene string, t contest, native func(peer, job string) (measurement, bool)) {
	ours := t.ours()
	fmt.Println(ours.Line("spatial", scene, t.job))
	if yardstick, ok := native(t.yardstick, t.job); ok {
		c.addSpeedup(t.job, scene, ours, yardstick.peer, yardstick.Result, report.AtLeast(t.target))
		if c.jobs.has("portable") && (t.job == "tick" || t.job == "box") {
			if portable, ok := c.best(ctx, t.job, "portable", scene, fmt.Sprint(c.seed)); ok {
				c.addSpeedup(t.job+", portable", scene, portable.Result, yardstick.peer, yardstick.Result, report.AtLeast(t.target*portableShare))
			}
		}
	}
	if c.peers != "all" {
		t.others = nil
		if t.job == "tick" && scene == "pile-100k" {
			t.others = []string{"bullet"} // the known loss: at rest, its padded tree has almost nothing to do
		}
	}
	for _, program := range t.others {
		if other, ok := native(program, t.job); ok {
			c.addSpeedup(t.job+", "+program, scene, ours, other.peer, other.Result, report.Target{})
		}
	}
}

func (c *comparison) isBuilt(program string) bool {
	_, err := exec.LookPath(filepath.Join(c.programs, program))
	if err != nil && !slices.Contains(c.unplayed, program) {
		c.unplayed = append(c.unplayed, program)
	}
	return err == nil
}

type measurement struct {
	peer string
	jobs.Result
}

// best runs a program on a job, and returns the fastest of its variants.
func (c *comparison) best(ctx context.Context, job, program string, args ...string) (measurement, bool) {
	variants, err := start(exec.CommandContext(ctx, filepath.Join(c.programs, program), append(args, job)...), job)
	if err != nil {
		c.faults = append(c.faults, fmt.Errorf("%s: %w", program, err))
	}
	if len(variants) == 0 {
		return measurement{}, false
	}
	return slices.MinFunc(variants, func(a, b measurement) int { return cmp.Compare(a.Nanoseconds, b.Nanoseconds) }), true
}

// start runs a peer, echoes its lines as they come, and returns those of one job.
func start(peer *exec.Cmd, job string) ([]measurement, error) {
	var stderr bytes.Buffer
	peer.Stderr = &stderr
	stdout, err := peer.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := peer.Start(); err != nil {
		return nil, err
	}
	var variants []measurement
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		fmt.Println(lines.Text())
		var m measurement
		var scene, done string
		// A variant that gave up prints no number, and is left out.
		if _, err := fmt.Sscan(lines.Text(), &m.peer, &scene, &done, &m.Nanoseconds, &m.Count); err == nil && done == job {
			variants = append(variants, m)
		}
	}
	if err := peer.Wait(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, &stderr)
	}
	return variants, nil
}

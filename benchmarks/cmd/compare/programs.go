package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

// program times jobs in a process of its own, and prints a line for each.
type program struct {
	needs    string // what to install
	isGo     bool   // it is another build of this command, which generates the scene itself, and so takes no real file
	launcher string // a file beside it that Node runs it with
}

var programs = map[string]program{
	"embree":    {needs: "Debian's g++ and libembree-dev"},
	"boost":     {needs: "Debian's g++ and libboost-dev"},
	"nanoflann": {needs: "Debian's g++ and libnanoflann-dev"},
	"bullet":    {needs: "Debian's g++, pkg-config and libbullet-dev"},
	"cgal":      {needs: "Debian's g++ and libcgal-dev"},
	"jolt":      {needs: "conda-forge's jolt-physics, and JOLT=PREFIX"},
	"portable":  {needs: "make compare", isGo: true},
	"wasm":      {needs: "Debian's nodejs", isGo: true, launcher: "wasm_exec_node.js"},
}

// build names this build of the command.
var build = runtime.GOARCH + "/" + jobs.Index(nil).Stats().Kernel

func (c *comparison) canRun(name string) bool {
	if c.peers == "go" && !programs[name].isGo {
		return false
	}
	if _, err := os.Stat(filepath.Join(c.programs, name)); err != nil {
		c.missing = appendNew(c.missing, name)
		return false
	}
	return true
}

// runProgram has a program do every job that the heat wants of it.
func (c *comparison) runProgram(ctx context.Context, s *stage, name string) {
	if name == "" || slices.Contains(s.started, name) || ctx.Err() != nil || !c.canRun(name) {
		return
	}
	s.started = append(s.started, name)
	var wanted []string
	for _, t := range s.contests {
		for _, d := range []side{t.ours, t.base} {
			if d.program == name {
				wanted = appendNew(wanted, d.job)
			}
		}
	}
	scene := s.subject(&s.scene, c.seed).Scene
	command, err := c.command(ctx, name, scene, s.folder)
	if err == nil {
		command.Args = append(command.Args, wanted...)
		runtime.GC() // so that none is under way while the program is timed
		err = eachLine(command, func(text string) { c.record(name, scene, text) })
	}
	if err != nil {
		c.fault(fmt.Errorf("%s on %s: %w", name, scene.Name, err))
	}
}

// command returns what starts a program on a scene. The names of its jobs must follow.
func (c *comparison) command(ctx context.Context, name string, scene *scenes.Scene, folder string) (*exec.Cmd, error) {
	p, path := programs[name], filepath.Join(c.programs, name)
	if !p.isGo {
		file := filepath.Join(folder, scene.Name+".boxes")
		return exec.CommandContext(ctx, path, file), writeOnce(file, scene)
	}
	args := []string{"-seed", fmt.Sprint(c.seed), scene.Name}
	if p.launcher == "" {
		return exec.CommandContext(ctx, path, args...), nil
	}
	// Without Liftoff, Node's quick first compiler, even a short run times optimized code.
	node := []string{"--no-liftoff", "--wasm-lazy-compilation", filepath.Join(c.programs, p.launcher), path}
	command := exec.CommandContext(ctx, "node", append(node, args...)...)
	command.Env = []string{} // the launcher refuses a large environment
	return command, nil
}

func writeOnce(path string, scene *scenes.Scene) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(scene.Encode(file), file.Close())
}

// eachLine runs a command, and hands over the lines that it prints as they come.
func eachLine(command *exec.Cmd, handle func(string)) error {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		handle(lines.Text())
	}
	if err := command.Wait(); err != nil {
		return fmt.Errorf("%w\n%s", err, &stderr)
	}
	return nil
}

// line returns a result in the form that peers/bench.h describes.
func line(variant, scene, job string, r jobs.Result) string {
	if r.Bytes != 0 {
		return fmt.Sprintf("%s\t%s\t%s\t%.1f bytes", variant, scene, job, r.Bytes)
	}
	return fmt.Sprintf("%s\t%s\t%s\t%.1f\t%d\t%.1f", variant, scene, job, r.Nanoseconds, r.Count, r.Slowest)
}

// record echoes a program's line, and keeps it if it is the fastest variant of its job.
// A variant that gave up prints no number, and is left out.
func (c *comparison) record(program string, scene *scenes.Scene, text string) {
	fmt.Println(text)
	fields := strings.SplitN(text, "\t", 4)
	if len(fields) < 4 {
		return
	}
	m, k := measurement{variant: fields[0], proxies: scene.Len()}, task{scene.Name, program, fields[2]}
	if _, err := fmt.Sscan(fields[3], &m.Nanoseconds, &m.Count, &m.Slowest); err != nil {
		return
	}
	if best, ok := c.measured[k]; !ok || m.Nanoseconds < best.Nanoseconds {
		c.measured[k] = m
	}
}

// Compare times the library beside its peers and against itself. It prints each
// measurement as it finishes, and ends with a table of figures and their targets.
// It fails if two result counts differ, and not for a missed target.
//
// Run it with "make compare", which builds the programs that it starts.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/benchmarks/internal/report"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

var jobNames = []string{
	"tick", "box", "ray", "nearest8", "portable", "map",
	"memory", "cell-size", "sort", "sphere", "cone", "sweep", "frustum", "world", "workers",
	"small", "awkward", "gap", "ten-million", "p99",
}

// comparison is one run: what was asked for, and what has been found.
type comparison struct {
	scenes, jobs choice
	seed         uint64
	peers        string
	programs     string // the folder of the peers' programs

	rows     []report.Row
	faults   []error
	unplayed []string // peers whose programs are missing
}

func main() {
	log.SetFlags(0)
	c := comparison{peers: "yardsticks"}
	var sceneNames []string
	for _, r := range slices.Concat(scenes.Standard(), scenes.Awkward()) {
		sceneNames = append(sceneNames, r.Name)
	}
	flag.Func("scenes", "only these `scenes`, of "+strings.Join(sceneNames, ","), c.scenes.parser(sceneNames))
	flag.Func("jobs", "only these `jobs` (portable adds to tick and box), of "+strings.Join(jobNames, ","), c.jobs.parser(jobNames))
	flag.Func("peers", "which `peers` to run: yardsticks (the default), all or go", func(value string) error {
		c.peers = value
		return oneOf([]string{"yardsticks", "all", "go"}, value)
	})
	flag.Uint64Var(&c.seed, "seed", 1, "the seed of the scenes")
	flag.StringVar(&c.programs, "programs", "build/peers", "the `folder` of the peers' programs")
	rounds := flag.Int("rounds", 1, "measure everything so many `times`, and report the median of each figure")
	tsv := flag.String("tsv", "build/compare.tsv", "write the table to this `file`")
	flag.Parse()

	// An interrupt ends the run between measurements, so that no scene file is left behind.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop)
	for range *rounds {
		c.run(ctx)
	}
	if err := errors.Join(ctx.Err(), c.finish(*tsv)); err != nil {
		log.Fatal(err)
	}
}

func (c *comparison) run(ctx context.Context) {
	fmt.Printf("kernel %s, seed %d\n", jobs.Index(nil).Stats().Kernel, c.seed)
	for _, recipe := range scenes.Standard() {
		if c.scenes.has(recipe.Name) && ctx.Err() == nil {
			s := newStage(recipe, c.seed)
			c.againstPeers(ctx, s)
			c.perform(ctx, c.onScene(s))
		}
	}
	c.perform(ctx, c.onAwkward())
	if len(c.scenes) == 0 || len(c.jobs) > 0 {
		c.perform(ctx, c.onOwnScenes())
	}
}

// task is a measurement that the job of that name asks for.
type task struct {
	job string
	run func()
}

func (c *comparison) perform(ctx context.Context, tasks []task) {
	for _, t := range tasks {
		if c.jobs.has(t.job) && ctx.Err() == nil {
			t.run()
		}
	}
}

func (c *comparison) finish(tsv string) error {
	rows := report.Summarize(report.Medians(c.rows), meanTargets)
	var file bytes.Buffer
	err := errors.Join(report.WriteTable(os.Stdout, rows), report.WriteTSV(&file, rows), os.WriteFile(tsv, file.Bytes(), 0o666))
	if len(c.unplayed) > 0 {
		fmt.Printf("\nNot built, and so left out: %s. On Debian:\n  apt install %s\n", strings.Join(c.unplayed, ", "), packages)
	}
	return errors.Join(err, errors.Join(c.faults...))
}

func (c *comparison) add(row report.Row) {
	fmt.Println(row)
	c.rows = append(c.rows, row)
}

// addSpeedup adds how many times faster ours is than theirs, which must have found as much.
func (c *comparison) addSpeedup(job, scene string, ours jobs.Result, peer string, theirs jobs.Result, target report.Target) {
	c.agree(job, scene, ours, peer, theirs)
	c.add(report.Row{
		Job: job, Scene: scene, Figure: theirs.Nanoseconds / ours.Nanoseconds, Unit: "times faster", Target: target,
		Detail: fmt.Sprintf("%s; %s %s", duration(ours.Nanoseconds), peer, duration(theirs.Nanoseconds)),
	})
}

// addCost adds how many times as long as some base a job takes.
func (c *comparison) addCost(job, scene string, nanoseconds float64, base string, baseNanoseconds float64, target report.Target) {
	c.add(report.Row{
		Job: job, Scene: scene, Figure: nanoseconds / baseNanoseconds, Unit: "times as long", Target: target,
		Detail: fmt.Sprintf("%s; %s %s", duration(nanoseconds), base, duration(baseNanoseconds)),
	})
}

func (c *comparison) agree(job, scene string, ours jobs.Result, peer string, theirs jobs.Result) {
	if ours.Count != theirs.Count {
		c.faults = append(c.faults, fmt.Errorf("%s on %s: spatial finds %d, but %s finds %d", job, scene, ours.Count, peer, theirs.Count))
	}
}

// duration gives three significant digits.
func duration(nanoseconds float64) string {
	if nanoseconds < 100 {
		return fmt.Sprintf("%.1fns", nanoseconds)
	}
	d, step := time.Duration(nanoseconds), time.Nanosecond
	for d >= 1000*step {
		step *= 10
	}
	return d.Round(step).String()
}

// choice is the names that a flag picked. None means all.
type choice []string

func (c choice) has(name string) bool { return len(c) == 0 || slices.Contains(c, name) }

func (c *choice) parser(known []string) func(string) error {
	return func(list string) error {
		*c = strings.Fields(strings.ReplaceAll(list, ",", " "))
		return oneOf(known, *c...)
	}
}

func oneOf(known []string, names ...string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%q is unknown", name)
		}
	}
	return nil
}

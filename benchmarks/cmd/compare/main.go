// Compare times the library beside its peers and against itself. It prints each
// measurement as it finishes, and ends with a table of figures and their targets.
// It fails if two result counts differ, and not for a missed target.
//
// Run it with "make compare", which builds the programs that it starts. What it
// measures is listed in suites.go and beside it: a suite is some scenes, and the contests that are
// held on each. A contest is the ratio of two jobs, which package jobs or a program
// in ../../peers carries out.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"syscall"

	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/benchmarks/internal/meshes"
	"github.com/spatial/spatial/benchmarks/internal/report"
)

// options is what a run was asked for.
type options struct {
	scenes, jobs patterns
	seed         uint64
	data         string // a folder of real files
	peers        string // "yardsticks", "all" or "go"
	programs     string // the folder of the peers' programs
}

func main() {
	log.SetFlags(0)
	o := options{peers: "yardsticks"}
	flag.Var(&o.scenes, "scenes", "only the scenes or suites that match these `patterns`, such as pile-100k,*-far,asleep")
	flag.Var(&o.jobs, "jobs", "only the contests that match these `patterns`, such as tick,ray*")
	flag.Func("peers", "which `peers` to run: yardsticks (the default), all, or go for none that is a program", func(value string) error {
		o.peers = value
		if !slices.Contains([]string{"yardsticks", "all", "go"}, value) {
			return errors.New("unknown")
		}
		return nil
	})
	flag.Uint64Var(&o.seed, "seed", 1, "the seed of the scenes")
	flag.StringVar(&o.data, "data", "", "a `folder` of .f32, .obj or .ply files; they are the only scenes unless -scenes names others")
	flag.StringVar(&o.programs, "programs", filepath.Join(filepath.Dir(os.Args[0]), "peers"), "the `folder` of the peers' programs")
	rounds := flag.Int("rounds", 1, "measure everything so many `times`, and report the median of each figure")
	results := flag.String("tsv", "", "write the figures to this `file`, and as Markdown tables to one beside it")
	list := flag.Bool("list", false, "list the suites, their scenes and their contests, and time nothing")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	flag.Usage = func() {
		log.Print("usage: compare [flags]\n       compare [flags] SCENE JOB ...   (time those jobs alone, and print them as a peer does)")
		flag.PrintDefaults()
	}
	flag.Parse()

	suites, err := o.suites()
	if err != nil {
		log.Fatal(err)
	}
	err = profiled(*profile, func() error {
		switch {
		case *list:
			printSuites(suites)
			return nil
		case flag.NArg() > 0:
			return actAsPeer(suites, o.seed, flag.Arg(0), flag.Args()[1:])
		}
		return compare(o, suites, *rounds, *results)
	})
	if err != nil {
		log.Fatal(err)
	}
}

// suites returns every suite, with that of the real files if there is a folder of them.
func (o *options) suites() ([]suite, error) {
	if o.data == "" {
		return allSuites(nil), nil
	}
	files, err := meshes.ReadFolder(o.data)
	if len(files) == 0 {
		return nil, errors.Join(fmt.Errorf("%s has no .f32, .obj or .ply file to time", o.data), err)
	}
	if err != nil {
		log.Printf("Left out of %s:\n%v", o.data, err)
	}
	if len(o.scenes) == 0 {
		o.scenes = patterns{filesSuite}
	}
	return allSuites(files), nil
}

func compare(o options, suites []suite, rounds int, results string) error {
	heats, err := o.choose(suites)
	if err != nil {
		return err
	}
	// An interrupt ends the run between measurements, so that no scene file is left
	// behind, and the figures so far are reported.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)

	fmt.Printf("kernel %s, seed %d\n", jobs.Index(nil).Stats().Kernel, o.seed)
	c := comparison{options: o}
	for range rounds {
		c.round(ctx, heats)
	}
	rows := report.Summarize(report.Medians(c.rows))
	err = report.WriteTable(os.Stdout, rows)
	if results != "" {
		markdown := strings.TrimSuffix(results, ".tsv") + ".md"
		err = errors.Join(err, save(results, report.WriteTSV, rows), save(markdown, report.WriteMarkdown, rows))
	}
	for _, name := range c.missing {
		fmt.Printf("Left out, since it is not built: %s. It needs %s.\n", name, programs[name].needs)
	}
	return errors.Join(ctx.Err(), err, errors.Join(c.faults...))
}

func save(file string, write func(io.Writer, []report.Row) error, rows []report.Row) error {
	var content bytes.Buffer
	return errors.Join(write(&content, rows), os.WriteFile(file, content.Bytes(), 0o666))
}

func profiled(file string, run func() error) error {
	if file == "" {
		return run()
	}
	var content bytes.Buffer
	if err := pprof.StartCPUProfile(&content); err != nil {
		return err
	}
	err := run()
	pprof.StopCPUProfile()
	return errors.Join(err, os.WriteFile(file, content.Bytes(), 0o666))
}

func printSuites(suites []suite) {
	for _, s := range suites {
		var sceneNames, contestNames []string
		for _, h := range s.heats {
			sceneNames = append(sceneNames, h.scene.Name)
			for _, t := range h.contests {
				contestNames = appendNew(contestNames, t.name)
			}
		}
		fmt.Printf("%s\n  scenes: %s\n  jobs: %s\n", s.name, strings.Join(sceneNames, " "), strings.Join(contestNames, " "))
	}
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// choose returns the heats that the options ask for, with only the contests that they ask for.
func (o *options) choose(suites []suite) (chosen []heat, err error) {
	var sceneNames, contestNames []string
	for _, s := range suites {
		sceneNames = append(sceneNames, s.name)
		for _, h := range s.heats {
			sceneNames = append(sceneNames, h.scene.Name)
			wanted := heat{scene: h.scene}
			for _, t := range h.contests {
				contestNames = append(contestNames, t.name)
				if o.jobs.match(t.name) && (!t.isExtra || o.peers == "all") {
					t.table = s.name + ": " + t.table
					wanted.contests = append(wanted.contests, t)
				}
			}
			if len(wanted.contests) > 0 && (o.scenes.match(s.name) || o.scenes.match(h.scene.Name)) {
				chosen = append(chosen, wanted)
			}
		}
	}
	err = errors.Join(o.scenes.check("scene", sceneNames), o.jobs.check("job", contestNames))
	if err == nil && len(chosen) == 0 {
		err = errors.New("none of those jobs is timed on those scenes (-list shows which are)")
	}
	return chosen, err
}

// patterns is a flag's list of names, in which * stands for any text. None means all.
type patterns []string

func (p patterns) String() string { return strings.Join(p, ",") }

func (p *patterns) Set(list string) error {
	*p = strings.Fields(strings.ReplaceAll(list, ",", " "))
	return nil
}

func (p patterns) match(name string) bool {
	return len(p) == 0 || slices.ContainsFunc(p, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // a malformed pattern matches nothing, which check reports
		return matches
	})
}

// check returns an error for a pattern that matches none of the names.
func (p patterns) check(kind string, names []string) error {
	for _, pattern := range p {
		if !slices.ContainsFunc(names, patterns{pattern}.match) {
			return fmt.Errorf("%q matches no %s (-list shows them)", pattern, kind)
		}
	}
	return nil
}

package main

import (
	"slices"
	"testing"

	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

func TestEveryContestNamesJobsAndProgramsThatExist(t *testing.T) {
	subject := jobs.NewSubject(scenes.Uniform(1000).Build(1))
	for _, s := range allSuites(nil) {
		for _, h := range s.heats {
			for _, c := range h.contests {
				for _, side := range []side{c.ours, c.base} {
					p, isProgram := programs[side.program]
					if side.program != "" && (!isProgram || side.scene != nil) {
						t.Fatalf("%s on %s: cannot start %+v", c.name, h.scene.Name, side)
					}
					if side.job == "" || (isProgram && !p.isGo) {
						continue
					}
					if _, err := subject.Job(side.job); err != nil {
						t.Fatalf("%s on %s: %v", c.name, h.scene.Name, err)
					}
				}
			}
		}
	}
}

func TestPatternsChooseScenesAndContests(t *testing.T) {
	o := options{scenes: patterns{"terrain*", "pile-100k"}, jobs: patterns{"tick", "tick-bullet"}}
	heats, err := o.choose(allSuites(nil))
	var got []string
	for _, h := range heats {
		for _, c := range h.contests {
			got = append(got, h.scene.Name+" "+c.name)
		}
	}
	if want := []string{"pile-100k tick", "pile-100k tick-bullet", "terrain-100k-near tick"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	for _, wrong := range []options{
		{scenes: patterns{"pile-100k", "pyle"}},
		{jobs: patterns{"["}},
		{scenes: patterns{"particles"}, jobs: patterns{"ray"}},
	} {
		if _, err := wrong.choose(allSuites(nil)); err == nil {
			t.Errorf("%+v is accepted", wrong)
		}
	}
}

func TestThePeersFastestVariantCountsAndMustAgree(t *testing.T) {
	scene, c := scenes.Uniform(1).Build(1), comparison{measured: map[task]measurement{}}
	for _, text := range []string{"slow\ts\tray\t900\t7\t0", "fast\ts\tray\t600\t7\t0", "gave-up\ts\tray\t>20s", "other\ts\tbox\t1\t7\t0"} {
		c.record("embree", scene, text)
	}
	peer, contest := c.measured[task{scene.Name, "embree", "ray"}], againstRays("ray", ray, 1)
	row, err := contest.judge("s", measurement{Result: jobs.Result{Nanoseconds: 200, Count: 7}}, peer)
	if err != nil || row.Figure != 3 || row.Peer != "fast" || row.Ours != "200 ns" {
		t.Errorf("got %+v, %v; want 3 times the variant fast", row, err)
	}
	if _, err := contest.judge("s", measurement{Result: jobs.Result{Nanoseconds: 200, Count: 8}}, peer); err == nil {
		t.Error("8 results pass for 7")
	}
}

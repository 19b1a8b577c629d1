package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spatial/spatial/benchmarks/internal/jobs"
	"github.com/spatial/spatial/benchmarks/internal/report"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

// suite is scenes of one kind. The mean of a contest is taken over its suite.
type suite struct {
	name  string
	heats []heat
}

// heat is one scene, and the contests that are held on it.
type heat struct {
	scene    scenes.Recipe
	contests []contest
}

// contest makes a figure of the costs of two jobs.
type contest struct {
	name, table string
	ours, base  side // base has no job if the figure is a plain cost
	unit        string
	figure      func(ours, base float64) float64
	each, mean  report.Target // on each scene, and for the geometric mean over them
	sameCount   bool          // both sides must find as many results
	isExtra     bool          // it is held only with "-peers all"
}

// side is a job, who does it, and on what.
type side struct {
	job     string
	program string         // a key of programs, or none for this one
	scene   *scenes.Recipe // nil for the scene of the heat
	read    reading
}

// reading picks the cost from a result.
type reading int

const (
	typical    reading = iota // the time of a tick or a query, or the bytes of a job that measures memory
	slowest                   // the time of the slowest tick
	eachProxy                 // the time for each proxy
	eachResult                // the time for each proxy and pair
)

func job(name string) side { return side{job: name} }

func (s side) by(program string) side {
	s.program = program
	return s
}

func (s side) on(scene scenes.Recipe) side {
	s.scene = &scene
	return s
}

func (s side) reading(r reading) side {
	s.read = r
	return s
}

// measurement is the result of a job, and the variant of the program that gave it.
type measurement struct {
	jobs.Result
	variant string
	proxies int
}

// cost returns the reading of m, as a number and as text.
func (r reading) cost(m measurement) (float64, string) {
	if m.Bytes != 0 {
		return m.Bytes, fmt.Sprintf("%.0f B", m.Bytes)
	}
	nanoseconds := m.Nanoseconds
	switch r {
	case slowest:
		nanoseconds = m.Slowest
	case eachProxy:
		nanoseconds /= float64(m.proxies)
	case eachResult:
		nanoseconds /= float64(m.proxies + m.Count)
	}
	return nanoseconds, duration(nanoseconds)
}

// duration gives three significant digits.
func duration(nanoseconds float64) string {
	for _, unit := range []struct {
		name string
		size time.Duration
	}{{"ns", time.Nanosecond}, {"µs", time.Microsecond}, {"ms", time.Millisecond}} {
		if n := nanoseconds / float64(unit.size); n < 999.5 {
			return fmt.Sprintf("%.3g %s", n, unit.name)
		}
	}
	return fmt.Sprintf("%.3g s", nanoseconds/float64(time.Second))
}

// faster is how many times as fast as a peer ours is, at finding the same results.
// The target is the least on any scene, or 0 for none.
func faster(name string, ours side, peerName string, peer side, target float64) contest {
	return contest{
		name: name, ours: ours, base: peer, unit: "times as fast as " + peerName,
		figure: func(ours, peer float64) float64 { return peer / ours },
		each:   report.AtLeast(target), sameCount: true,
	}
}

// costlier is how many times the cost of a base ours has. The target is the most on any
// scene, or 0 for none.
func costlier(name string, ours side, baseName string, base side, target float64) contest {
	return contest{
		name: name, ours: ours, base: base, unit: "times the cost of " + baseName,
		figure: func(ours, base float64) float64 { return ours / base },
		each:   report.AtMost(target),
	}
}

// plain is the cost of one job, in units of that size.
func plain(name string, ours side, unit string, size, target float64) contest {
	return contest{
		name: name, ours: ours, unit: unit,
		figure: func(ours, _ float64) float64 { return ours / size },
		each:   report.AtMost(target),
	}
}

func (t contest) withMean(least float64) contest {
	t.mean = report.AtLeast(least)
	return t
}

func (t contest) agreeing() contest {
	t.sameCount = true
	return t
}

func (t contest) extra() contest {
	t.isExtra = true
	return t
}

// table puts contests side by side in the report.
func table(title string, contests ...contest) []contest {
	for i := range contests {
		contests[i].table = title
	}
	return contests
}

// judge returns the row of a contest, and an error if its sides should agree and do not.
func (t contest) judge(scene string, ours, base measurement) (report.Row, error) {
	row := report.Row{Table: t.table, Job: t.name, Scene: scene, Unit: t.unit, Target: t.each, MeanTarget: t.mean}
	oursCost, oursText := t.ours.read.cost(ours)
	baseCost, baseText := t.base.read.cost(base)
	row.Figure, row.Ours = t.figure(oursCost, baseCost), oursText
	if t.base.job != "" {
		row.Base, row.Peer = baseText, base.variant
	}
	if t.sameCount && ours.Count != base.Count {
		return row, fmt.Errorf("%s on %s: spatial finds %d, but %s finds %d", t.name, scene, ours.Count, cmp.Or(base.variant, t.base.job), base.Count)
	}
	return row, nil
}

package sandbox

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/spatial/spatial/geom"
)

// Report is the text of the page. Each string goes in the element of its name.
type Report struct {
	Figures
	About, Hint      string
	Code, WalkerCode string
	PairsNote        string
	Ticks, Found     string
	Agrees           bool    // the plain loop gave the same answer as the engine
	TickMillis       float64 // spent on ticks in this update, which the page leaves out of its own time
	Shapes           []Batch // in the order in which to draw them
}

// Figures are renewed only a few times a second, so that they can be read.
type Figures struct {
	TickTime, TickCalls string
	QueryTime, LoopTime string
	Bodies, Asleep      string
	Pairs               string
	Levels              []LevelKey
}

// LevelKey is the entry of one level in the legend.
type LevelKey struct{ Paint, Text string }

const figuresLast = 400 * time.Millisecond

func (s *Sandbox) report(in Input, q query, clickMovesAnchor bool) Report {
	stage := s.scene.setting()
	stoppedSinceTick := (in.Paused || stage.still) && s.tickTime.runs > 0
	if in.Tool != s.figuresTool || stoppedSinceTick || time.Since(s.figuresAt) >= figuresLast {
		s.renewFigures(q)
		s.figuresTool, s.figuresAt = in.Tool, time.Now()
	}
	r := Report{
		Figures:    s.figures,
		TickMillis: 1000 * s.ticking.Seconds(),
		About:      stage.about,
		Hint:       stage.hint,
		Code:       q.code,
		Ticks:      grouped(s.ticks),
		Found:      grouped(len(s.found)),
		Agrees:     s.loop.agrees(q, stage.bodies, s.found),
	}
	if clickMovesAnchor {
		r.Hint = "Click or tap to move the start."
	}
	if stage.walker != nil {
		r.WalkerCode = walkerCode
	}
	return r
}

func (s *Sandbox) renewFigures(q query) {
	stage, f := s.scene.setting(), &s.figures
	if s.tickTime.runs > 0 { // while it is paused, the last figure stands
		f.TickTime, f.TickCalls = s.tickTime.String(), stage.engine.tickCalls()
		s.tickTime = meter{}
	}
	f.QueryTime = repeat(func() { s.found = q.ask(stage.engine, s.found[:0]) }).String()
	f.LoopTime = repeat(func() { s.loop.ask(q, stage.bodies) }).String()

	var inState [removed + 1]int
	for i := range stage.bodies {
		inState[stage.bodies[i].state]++
	}
	f.Bodies, f.Asleep = grouped(len(stage.bodies)-inState[removed]), grouped(inState[asleep])
	pairs, _ := stage.engine.pairs()
	f.Pairs = grouped(pairs)
	f.Levels = []LevelKey{}
	levels, oversized := stage.engine.levels()
	s.levels = levels
	for i, l := range levels {
		f.Levels = append(f.Levels, LevelKey{paintNames[levelPaint(i)], fmt.Sprintf("%s in cells of %s × %s", grouped(l.Proxies), formatSide(l.Sides.X), formatSide(l.Sides.Y))})
	}
	if oversized > 0 {
		f.Levels = append(f.Levels, LevelKey{paintNames[oversizedPaint], grouped(oversized) + " oversized, in no cell"})
	}
}

// meter takes the mean of many runs. A browser's clock moves in steps of up to a
// millisecond, so one run of something quick would read as nothing.
type meter struct {
	total time.Duration
	runs  int
}

func (m *meter) add(d time.Duration, runs int) {
	m.total += d
	m.runs += runs
}

// repeat times work three times, each for long enough that the clock's steps
// matter little. It returns the median, since the browser may interrupt one.
func repeat(work func()) meter {
	const enough = time.Millisecond
	var trials [3]meter
	for i := range trials {
		for runs := 1; trials[i].total < enough; runs *= 2 {
			start := time.Now()
			for range runs {
				work()
			}
			trials[i].add(time.Since(start), runs)
		}
	}
	slices.SortFunc(trials[:], func(a, b meter) int { return cmp.Compare(a.seconds(), b.seconds()) })
	return trials[1]
}

func (m meter) seconds() float64 { return m.total.Seconds() / float64(m.runs) }

func (m meter) String() string {
	switch mean := m.seconds(); {
	case mean == 0:
		return "too quick to time"
	case mean < 1e-3:
		return threeDigits(mean*1e6) + " µs"
	default:
		return threeDigits(mean*1e3) + " ms"
	}
}

// threeDigits writes x with at least three digits, and all of its whole part.
func threeDigits(x float64) string {
	size := math.Abs(x)
	if size < 1e-3 || size > 1e9 || math.IsNaN(x) {
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(size)))), 64)
}

// grouped writes a count with commas.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func formatSide(side float32) string {
	if math.IsInf(float64(side), 0) {
		return "∞"
	}
	return threeDigits(float64(side))
}

func goNumber(x float32) string { return threeDigits(float64(x)) }

func goVec(v geom.Vec3) string { return fmt.Sprintf("geom.V(%s, %s, 0)", goNumber(v.X), goNumber(v.Y)) }

func goRect(b geom.AABB) string {
	return fmt.Sprintf("geom.Rect(%s, %s, %s, %s)", goNumber(b.Min.X), goNumber(b.Min.Y), goNumber(b.Max.X), goNumber(b.Max.Y))
}

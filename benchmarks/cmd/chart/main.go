// Chart draws the ratios that compare measured against the C++ peers: a line for each
// job, with a dot for each scene and a mark at their geometric mean.
//
//	chart RESULTS.tsv PICTURE.png
package main

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"log"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/spatial/spatial/benchmarks/internal/report"
)

// section is the jobs of some suites, whose scenes it shows together.
type section struct {
	title  string
	suites []string
	lines  []line
}

type line struct{ job, label string }

var sections = []section{
	{"EVERYTHING AWAKE", []string{"standard"}, []line{
		{"tick", "tick, against Embree's rebuild"},
		{"tick-refit", "tick, against Embree's refit"},
		{"box", "box query, against Boost"},
		{"ray", "ray, against Embree"},
		{"batch", "rays in a batch, against Embree"},
		{"nearest8", "eight nearest, against nanoflann"},
	}},
	{"MOST BODIES ASLEEP", []string{"asleep"}, []line{
		{"world-bullet", "tick, against Bullet"},
		{"world-jolt", "tick, against Jolt"},
		{"world-enclose", "a pile with Enclose, against Bullet"},
	}},
	{"MESHES AND MAPS", []string{"surfaces", "files"}, []line{
		{"tick", "tick, against Embree's rebuild"},
		{"box", "box query, against Boost"},
		{"ray", "ray, against Embree"},
		{"ray-optimized", "ray, after Optimize"},
		{"batch-optimized", "rays in a batch, after Optimize"},
		{"nearest8", "eight nearest, against nanoflann"},
		{"nearest8-optimized", "eight nearest, after Optimize"},
	}},
	{"PARTICLES", []string{"particles"}, []line{
		{"pairs", "pairs, against nanoflann"},
		{"lists", "neighbor lists, against nanoflann"},
	}},
}

var (
	faster = color.NRGBA{70, 140, 200, 150}
	slower = color.NRGBA{230, 120, 40, 200}
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: chart RESULTS.tsv PICTURE.png")
	}
	if err := chart(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func chart(results, picture string) error {
	content, err := os.ReadFile(results)
	if err != nil {
		return fmt.Errorf("%w (make compare writes it)", err)
	}
	rows, err := report.ReadTSV(bytes.NewReader(content))
	if err != nil {
		return fmt.Errorf("%s: %w", results, err)
	}
	plot.DefaultFont.Variant, plotter.DefaultFont.Variant = "Sans", "Sans"
	p := plot.New()

	// The Y axis counts upward, so the last line is drawn first. A job that was not timed is left out.
	var labels []string
	for _, s := range slices.Backward(sections) {
		before := len(labels)
		for _, l := range slices.Backward(s.lines) {
			figures := s.figures(rows, l.job)
			if len(figures) == 0 {
				continue
			}
			if err := addLine(p, float64(len(labels)), figures); err != nil {
				return err
			}
			mean := report.Row{Figure: report.GeometricMean(figures)}
			labels = append(labels, fmt.Sprintf("%s: %s×", l.label, mean.Rounded()))
		}
		if len(labels) > before {
			labels = append(labels, s.title)
		}
	}
	if len(labels) == 0 {
		return fmt.Errorf("%s has no figure against a C++ peer", results)
	}
	if err := addAxes(p, labels); err != nil {
		return err
	}
	const lineHeight, margins = 19, 50
	return p.Save(9.5*vg.Inch, vg.Length(margins+lineHeight*len(labels)), picture)
}

func (s section) figures(rows []report.Row, job string) (figures []float64) {
	for _, r := range rows {
		suite, _, _ := strings.Cut(r.Table, ":")
		if r.Job == job && r.Scene != report.Mean && slices.Contains(s.suites, suite) {
			figures = append(figures, r.Figure)
		}
	}
	return figures
}

// addLine draws a dot for each figure, and their mean as a black bar.
func addLine(p *plot.Plot, y float64, figures []float64) error {
	var points plotter.XYs
	for _, figure := range figures {
		points = append(points, plotter.XY{X: figure, Y: y})
	}
	mean := report.GeometricMean(figures)
	dots, dotsErr := plotter.NewScatter(points)
	mark, markErr := plotter.NewLine(plotter.XYs{{X: mean, Y: y - 0.35}, {X: mean, Y: y + 0.35}})
	if err := errors.Join(dotsErr, markErr); err != nil {
		return err
	}
	dots.GlyphStyleFunc = func(i int) draw.GlyphStyle {
		style := draw.GlyphStyle{Color: faster, Radius: 3.5, Shape: draw.CircleGlyph{}}
		if figures[i] < 1 {
			style.Color = slower
		}
		return style
	}
	mark.Width = 2
	p.Add(dots, mark)
	return nil
}

func addAxes(p *plot.Plot, labels []string) error {
	parity, err := plotter.NewLine(plotter.XYs{{X: 1, Y: -0.5}, {X: 1, Y: float64(len(labels)) - 0.5}})
	if err != nil {
		return err
	}
	parity.Dashes = []vg.Length{2, 2}
	p.Add(parity)
	p.NominalY(labels...)
	p.Y.Label.Text = " " // leaves a margin beside the longest label

	p.X.Min, p.X.Max = p.X.Min/1.2, p.X.Max*1.2
	var ticks plot.ConstantTicks
	for _, at := range []float64{0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200} {
		if p.X.Min <= at && at <= p.X.Max {
			ticks = append(ticks, plot.Tick{Value: at, Label: fmt.Sprint(at, "×")})
		}
	}
	p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, ticks
	p.X.Label.Text = "times as fast (a dot for each scene)"
	return nil
}

// Chart draws the ratios that compare measured against the C++ yardsticks.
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
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/spatial/spatial/benchmarks/internal/report"
)

// panel is the bars of one contest.
type panel struct {
	suite, job, title string
}

// panels has a line for scenes where everything is awake, one for scenes where most
// bodies sleep, and one for real geometry.
var panels = [][]panel{
	{
		{"standard", "tick", "All awake: tick, against Embree"},
		{"standard", "box", "Box query, against Boost"},
		{"standard", "ray", "Ray, against Embree"},
		{"standard", "nearest8", "Eight nearest, against nanoflann"},
	},
}

var faster, slower = color.RGBA{70, 140, 200, 255}, color.RGBA{230, 130, 50, 255}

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
	image := vgimg.NewWith(vgimg.UseWH(14*vg.Inch, 4*vg.Inch*vg.Length(len(panels))), vgimg.UseDPI(100))
	tiles := draw.Tiles{Rows: len(panels), Cols: len(panels[0]), PadX: 16, PadY: 16, PadTop: 8, PadBottom: 8, PadLeft: 8, PadRight: 8}
	for y, line := range panels {
		for x, panel := range line {
			p, err := bars(panel.title, panel.pick(rows))
			if err != nil {
				return fmt.Errorf("%s: %s on %s: %w", results, panel.job, panel.suite, err)
			}
			p.Draw(tiles.At(draw.New(image), x, y))
		}
	}
	var file bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: image}).WriteTo(&file); err != nil {
		return err
	}
	return os.WriteFile(picture, file.Bytes(), 0o666)
}

func (p panel) pick(rows []report.Row) []report.Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r report.Row) bool {
		return r.Job != p.job || !strings.HasPrefix(r.Table, p.suite+":")
	})
}

// bars plots a bar for each row, from the top down, and a line where the peer is.
func bars(title string, rows []report.Row) (*plot.Plot, error) {
	if len(rows) == 0 {
		return nil, errors.New("no rows")
	}
	slices.Reverse(rows)
	p := plot.New()
	var names []string
	var figures plotter.XYLabels
	for i, r := range rows {
		bar, err := plotter.NewBarChart(plotter.Values{r.Figure}, 9)
		if err != nil {
			return nil, err
		}
		bar.Horizontal, bar.XMin, bar.Color, bar.LineStyle.Width = true, float64(i), faster, 0
		if r.Figure < 1 {
			bar.Color = slower
		}
		p.Add(bar)
		names = append(names, r.Scene)
		figures.XYs = append(figures.XYs, plotter.XY{X: max(r.Figure, 1), Y: float64(i)})
		figures.Labels = append(figures.Labels, fmt.Sprintf("%.3g×", r.Figure))
	}
	labels, labelsErr := plotter.NewLabels(figures)
	parity, parityErr := plotter.NewLine(plotter.XYs{{X: 1, Y: -0.5}, {X: 1, Y: float64(len(rows)) - 0.5}})
	if err := errors.Join(labelsErr, parityErr); err != nil {
		return nil, err
	}
	labels.Offset, parity.Dashes = vg.Point{X: 3, Y: -3}, []vg.Length{2, 2}
	p.Add(parity, labels)
	p.NominalY(names...)
	p.Title.Text, p.X.Label.Text = title, "times faster (the dashed line is the peer)"
	p.X.Max *= 1.1
	return p, nil
}

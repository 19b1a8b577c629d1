package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spatial/spatial/hashgrid"
)

// report is what the command found. docs/command.md describes each field.
type report struct {
	Scene             string        `json:"scene"`
	Boxes             int           `json:"boxes"`
	Pairs             int           `json:"pairs"`
	PairsCapped       bool          `json:"pairs_capped"` // there are more, and the tick was cut short
	Tick              time.Duration `json:"tick_ns"`      // the median
	Ticks             int           `json:"ticks"`
	Ray               queryTimes    `json:"ray"`
	Nearest           queryTimes    `json:"nearest"`
	Optimize          time.Duration `json:"optimize_ns"`
	Kernel            string        `json:"kernel"`
	Workers           int           `json:"workers"`
	SuggestedCellSize float32       `json:"suggested_cell_size"`
	Levels            []level       `json:"levels"`
	Oversized         int           `json:"oversized"`
	FullestCell       int           `json:"fullest_cell"`
	Bytes             int           `json:"bytes"`
	OptimizedBytes    int           `json:"optimized_bytes"`
	Advice            []string      `json:"advice"`
}

type level struct {
	CellSize float32 `json:"cell_size"`
	Boxes    int     `json:"boxes"`
	Entries  int     `json:"entries"`
}

func (r *report) describe(s hashgrid.Stats) {
	r.Kernel, r.Oversized, r.FullestCell, r.Bytes = s.Kernel, s.Oversized, s.FullestCell, s.Bytes
	r.Levels = make([]level, len(s.Levels))
	for i, l := range s.Levels {
		r.Levels[i] = level{l.CellSize, l.Proxies, l.Entries}
	}
}

func (r report) writeJSON(w io.Writer) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(r)
}

func (r report) writeText(w io.Writer) error {
	var text strings.Builder
	row := func(label, value string) { fmt.Fprintf(&text, "%-14s%s\n", label, value) }
	row("scene", r.Scene)
	row("boxes", grouped(r.Boxes))
	row("pairs", r.pairs())
	if r.PairsCapped {
		row("tick", r.tick())
	} else {
		row("tick", fmt.Sprintf("%s to rebuild and find the pairs (median of %s)", r.tick(), grouped(r.Ticks)))
	}
	row("ray", r.Ray.describe("to the first box"))
	row("nearest", r.Nearest.describe(fmt.Sprint("for the closest ", neighborCount)))
	row("optimize", fmt.Sprintf("%s, and %s KiB more memory", formatTime(r.Optimize), grouped(kibibytes(r.OptimizedBytes-r.Bytes))))
	row("kernel", r.Kernel)
	row("workers", grouped(r.Workers))
	for _, l := range r.Levels {
		row("cell size", fmt.Sprintf("%.5g for %s of the boxes, each in %.1f cells", l.CellSize, grouped(l.Boxes), float64(l.Entries)/float64(max(l.Boxes, 1))))
	}
	if len(r.Levels) == 0 {
		row("cell size", "none: these boxes are scanned")
	} else {
		row("fullest cell", grouped(r.FullestCell)+" boxes")
	}
	row("oversized", grouped(r.Oversized))
	row("memory", fmt.Sprintf("%s KiB, %s bytes a box", grouped(kibibytes(r.Bytes)), grouped(r.Bytes/r.Boxes)))
	for _, advice := range r.Advice {
		fmt.Fprintf(&text, "\n%s\n", strings.Join(wrapped(advice, 80), "\n"))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (t queryTimes) describe(what string) string {
	return fmt.Sprintf("%s %s, or %s after Optimize", formatTime(t.Built), what, formatTime(t.Optimized))
}

func kibibytes(bytes int) int { return (bytes + 1023) / 1024 }

func (r report) pairs() string {
	if r.PairsCapped {
		return "more than " + grouped(r.Pairs)
	}
	return grouped(r.Pairs)
}

func (r report) tick() string {
	if r.PairsCapped {
		return "more than " + formatTime(r.Tick)
	}
	return formatTime(r.Tick)
}

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spatial/spatial/hashgrid"
)

type report struct {
	Scene             string        `json:"scene"`
	Boxes             int           `json:"boxes"`
	Pairs             int           `json:"pairs"`
	PairsCapped       bool          `json:"pairs_capped"` // there are more, and the tick was cut short
	Tick              time.Duration `json:"tick_ns"`      // the median
	Ticks             int           `json:"ticks"`
	Kernel            string        `json:"kernel"`
	Workers           int           `json:"workers"`
	SuggestedCellSize float32       `json:"suggested_cell_size"`
	Levels            []level       `json:"levels"`
	Oversized         int           `json:"oversized"`
	FullestCell       int           `json:"fullest_cell"`
	Bytes             int           `json:"bytes"`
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
	row("memory", fmt.Sprintf("%s KiB, %s bytes a box", grouped((r.Bytes+1023)/1024), grouped(r.Bytes/r.Boxes)))
	for _, advice := range r.Advice {
		fmt.Fprintf(&text, "\n%s\n", strings.Join(wrapped(advice, 80), "\n"))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func (r report) pairs() string {
	if r.PairsCapped {
		return "more than " + grouped(r.Pairs)
	}
	return grouped(r.Pairs)
}

func (r report) tick() string {
	if r.PairsCapped {
		return "more than " + rounded(r.Tick)
	}
	return rounded(r.Tick)
}

// grouped writes a count with commas.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// rounded writes a time to about three digits, in ASCII.
func rounded(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}

// wrapped breaks text between words, into lines of at most width bytes.
func wrapped(text string, width int) []string {
	var lines []string
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

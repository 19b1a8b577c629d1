package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spatial/spatial/geom"
)

// grouped writes a count with commas.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

// formatTime writes a time to three digits, in a unit that needs no exponent.
func formatTime(d time.Duration) string {
	const roundsTo1000 = 999.5
	amount := float64(d)
	for _, unit := range []string{"ns", "µs", "ms", "s"} {
		if amount < roundsTo1000 {
			return fmt.Sprintf("%.3g %s", amount, unit)
		}
		amount /= 1000
	}
	return fmt.Sprintf("%.0f s", d.Seconds())
}

// formatNumber writes x with as many digits as it takes to show a change of precision.
func formatNumber(x, precision float64) string {
	if precision > 0 {
		unit := math.Pow(10, math.Floor(math.Log10(precision)))
		x = math.Round(x/unit) * unit
	}
	return formatCoordinate(float32(x))
}

// formatCoordinate writes every digit of x, with no exponent unless it is
// extreme. Map coordinates run to millions, and their last digits matter.
func formatCoordinate(x float32) string {
	format := byte('f')
	if size := math.Abs(float64(x)); size > 1e9 || size < 1e-6 {
		format = 'g'
	}
	return strconv.FormatFloat(float64(x), format, -1, 32)
}

func formatPoint(p geom.Vec3) string {
	return fmt.Sprintf("(%s, %s, %s)", formatCoordinate(p.X), formatCoordinate(p.Y), formatCoordinate(p.Z))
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

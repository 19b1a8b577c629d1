package main

import "github.com/spatial/spatial/benchmarks/internal/report"

// speedups is how many times faster than its yardstick the tick and the box
// query must be.
var speedups = map[string]struct{ tick, box float64 }{
	"uniform-1k":   {20, 3.5},
	"uniform-10k":  {12, 5},
	"uniform-100k": {10, 5},
	"uniform-1M":   {8, 2.5},
	"pile-100k":    {9, 4.5},
	"crowd-100k":   {12, 3},
	"level-100k":   {5, 3},
	"mixed-100k":   {11, 5},
	"stadium-100k": {12, 5},
	"galaxy-100k":  {9, 4},
	"rods-100k":    {22, 12},
	"space-100k":   {11, 5},
}

// portableShare is the part of those targets that the portable kernels must reach.
const portableShare = 1.0 / 3

var meanTargets = map[string]report.Target{"ray": report.AtLeast(2), "nearest8": report.AtLeast(2)}

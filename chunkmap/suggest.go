package chunkmap

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

const (
	// The sample has at least minSample centers, and samplePerChunk for each chunk, so that
	// chance changes the load of a chunk by only about a quarter.
	minSample      = 4096
	samplePerChunk = 16

	// A size is handled as the bits of a positive float32, which grow with its logarithm. So
	// sizes can be searched by ratio in integers, alike on every CPU.
	octave    = 1 << 23     // doubles a size
	sizeStep  = octave / 32 // changes it by about 2%
	leastSize = octave      // the smallest normal float32
	mostSize  = 0x7F7FFFFF  // the largest finite one
	// precision is the ratio of a float32 to the step between it and the next.
	precision = 24 * octave
)

// SuggestSize returns a positive, finite size that divides proxies into about the
// given number of similarly loaded chunks. A few chunks for each worker are
// enough, and fewer than 1 counts as 1.
//
// It follows the bulk of the centers. A dense core is divided, and stray bodies
// around it add nearly empty chunks beyond the number asked for.
//
// It tries sizes on a sample, and allocates. Call it when a scene loads or has
// changed shape, not at every tick.
func SuggestSize(proxies []hashgrid.Proxy, chunks int) float32 {
	chunks = max(1, min(chunks, len(proxies), hashgrid.MaxProxies))
	points := sampleCenters(proxies, min(max(minSample, samplePerChunk*chunks), hashgrid.MaxProxies))
	if len(points) < 2 {
		return 1
	}
	t := trial{points: points, want: float64(min(chunks, len(points)))}

	// Bisect for the size that gives the wanted number of loaded chunks. One below the
	// precision of a typical center would divide nothing further.
	typical, farthest := reach(points[len(points)/2]), reach(points[len(points)-1])
	small := max(typical, leastSize+precision) - precision
	large := min(farthest+octave, mostSize)
	for small+sizeStep < large {
		middle := small + (large-small)/2
		if _, loaded := t.count(middle); loaded > t.want {
			small = middle
		} else {
			large = middle
		}
	}

	// Chunks are aligned to the origin, so a size nearby may leave fewer of them nearly empty
	// at the edges of the scene. An even load counts twice as much as the number of chunks.
	best, bestMisfit := large, math.Inf(1)
	for size := min(large+octave/2, mostSize); size >= max(large, leastSize+octave/4)-octave/4; size -= sizeStep {
		occupied, loaded := t.count(size)
		if misfit := ratio(occupied, t.want) * ratio(loaded, t.want) * ratio(loaded, t.want); misfit < bestMisfit {
			best, bestMisfit = size, misfit
		}
	}
	return math.Float32frombits(max(best, leastSize))
}

// sampleCenters returns a reservoir sample of up to n finite centers, as points in order of
// their reach. Equal centers count once, since no size divides them.
func sampleCenters(proxies []hashgrid.Proxy, n int) []hashgrid.Proxy {
	points := make([]hashgrid.Proxy, 0, min(n, len(proxies)))
	random, seen := rand.NewPCG(1, 2), uint64(0)
	for _, p := range proxies {
		center := p.Bounds.Center()
		if !center.Finite() || p == (hashgrid.Proxy{}) {
			continue
		}
		seen++
		if point := (hashgrid.Proxy{Bounds: geom.Point(center)}); len(points) < n {
			points = append(points, point)
		} else if at := random.Uint64() % seen; at < uint64(n) {
			points[at] = point
		}
	}
	slices.SortFunc(points, func(p, q hashgrid.Proxy) int {
		if order := cmp.Compare(reach(p), reach(q)); order != 0 {
			return order
		}
		a, b := p.Bounds.Min, q.Bounds.Min
		return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y), cmp.Compare(a.Z, b.Z))
	})
	return slices.Compact(points)
}

// reach returns the bits of a point's largest coordinate, without its sign.
func reach(point hashgrid.Proxy) uint32 {
	p := point.Bounds.Min
	return math.Float32bits(max(p.X, -p.X, p.Y, -p.Y, p.Z, -p.Z))
}

// trial partitions a sample at one size after another.
type trial struct {
	points []hashgrid.Proxy
	want   float64
	chunks Map
}

// count returns how many chunks are occupied at the size with the given bits. It also
// returns their effective number, n²/Σload², which is the same if their loads are equal
// and in which nearly empty chunks hardly count.
func (t *trial) count(size uint32) (occupied, loaded float64) {
	t.chunks.partition(t.points, math.Float32frombits(size))
	var squares int64
	for chunk := range t.chunks.Len() {
		load := int64(len(t.chunks.Members(chunk)))
		squares += load * load
	}
	n := float64(len(t.points))
	return float64(t.chunks.Len()), n * n / float64(squares)
}

func ratio(a, b float64) float64 { return max(a/b, b/a) }

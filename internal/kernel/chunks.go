package kernel

import "math"

// NoChunk is what LocateChunks gives for a quotient that is NaN, or is not above the least int32
// and below 2^31.
const NoChunk = math.MinInt32

// LocateChunks finds the cubic chunk that holds the center of each proxy. On each axis, that
// is the floor of (min+max)/2/width, with each step rounded to float32, or else NoChunk.
func (Portable) LocateChunks(x, y, z []int32, proxies []Proxy, width float32) {
	x, y, z = x[:len(proxies)], y[:len(proxies)], z[:len(proxies)]
	for i := range proxies {
		b := &proxies[i].Bounds
		x[i] = chunkOf(b.Min.X, b.Max.X, width)
		y[i] = chunkOf(b.Min.Y, b.Max.Y, width)
		z[i] = chunkOf(b.Min.Z, b.Max.Z, width)
	}
}

func chunkOf(lo, hi, width float32) int32 {
	if quotient := float64((lo + hi) / 2 / width); math.Abs(quotient) < 1<<31 {
		return int32(math.Floor(quotient))
	}
	return NoChunk
}

package scenes

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
)

// Encode writes s in a form that any language can read. It is little-endian:
//
//   - four uint32: boxes, static boxes, frames, queries
//   - for each frame and box, six float32: Min and Max
//   - for each query, thirteen float32: the box, the ray's origin and direction, MaxT
//   - for each of the first [SharedTicks] ticks of the script, if there is one: a
//     uint32 that counts its edits, and for each edit a uint32 index, Min and Max
func (s *Scene) Encode(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16)
	put := func(words ...uint32) {
		b := out.AvailableBuffer()
		for _, word := range words {
			b = binary.LittleEndian.AppendUint32(b, word)
		}
		_, _ = out.Write(b) // Flush reports the first error
	}
	putVectors := func(vectors ...geom.Vec3) {
		for _, v := range vectors {
			put(math.Float32bits(v.X), math.Float32bits(v.Y), math.Float32bits(v.Z))
		}
	}
	put(uint32(s.Len()), uint32(s.Static), uint32(s.Frames), uint32(len(s.Queries)))
	var proxies []hashgrid.Proxy
	for frame := range s.Frames {
		proxies = s.AppendFrame(proxies[:0], frame)
		for _, p := range proxies {
			putVectors(p.Bounds.Min, p.Bounds.Max)
		}
	}
	for _, q := range s.Queries {
		putVectors(q.Box.Min, q.Box.Max, q.Ray.Origin, q.Ray.Dir)
		put(math.Float32bits(q.MaxT))
	}
	for _, edits := range s.Script[:min(len(s.Script), SharedTicks)] {
		put(uint32(len(edits)))
		for _, e := range edits {
			put(uint32(e.Index))
			putVectors(e.Bounds.Min, e.Bounds.Max)
		}
	}
	return out.Flush()
}

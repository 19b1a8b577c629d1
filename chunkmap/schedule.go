package chunkmap

import (
	"fmt"
	"math"

	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/reuse"
)

// Batch is work for one goroutine: indices into the two pair slices
// that were given to [Schedule.Rebuild]. No batch is empty.
//
// [Schedule.Run] lends the schedule's own slices. A solver may reorder each, which
// later runs then see, but must leave the same indices in it.
type Batch struct{ Moving, Static []int32 }

func (b *Batch) len() int { return len(b.Moving) + len(b.Static) }

// Schedule sorts pairs into waves of batches. No two batches of one wave share a
// body, so a solver can work on them at once and write to bodies without locks.
//
// The first wave has a batch for each chunk, with the pairs inside it and the
// static pairs of its bodies. The pairs that cross chunks follow, in as few waves
// as a greedy choice finds. Empty waves are left out, and there are at most 32.
//
// The zero Schedule is empty and ready to use. Between rebuilds, any number of
// goroutines may read or run it.
type Schedule struct {
	_        reuse.NoCopy
	rebuilds reuse.Rebuilds
	batches  reuse.Of[Batch] // wave after wave
	jobEdges reuse.Of[int32] // where each job starts in batches, and then where the last ends
	waves    []wave
	copied   waveCopy

	movingKeys, staticKeys reuse.Of[int32]
	moving, static         groups // by chunk; moving has one more group, of the pairs that cross
	border                 border
}

// Rebuild schedules pairs of the bodies in m. Both sides of a moving pair are
// bodies, in either order. Of a static pair only A is, as
// [hashgrid.Grid.AppendPairsWith] gives them, and a solver must not write to B.
//
// The schedule depends on the arguments alone, and keeps no reference to them. At
// a steady size it allocates nothing. A pair that names a body outside m, or more
// than [math.MaxInt32] pairs in all, panics and leaves the schedule as it was.
func (s *Schedule) Rebuild(m *Map, moving, static []hashgrid.Pair) {
	if len(moving) > math.MaxInt32-len(static) {
		panic(fmt.Sprintf("chunkmap: %d moving and %d static pairs are more than the limit of %d",
			len(moving), len(static), math.MaxInt32))
	}
	chunks, chunkOf := m.Len(), m.chunkOf.S
	movingKeys, staticKeys := s.movingKeys.Resize(len(moving)), s.staticKeys.Resize(len(static))
	keyMoving(movingKeys, moving, chunkOf, int32(chunks))
	keyStatic(staticKeys, static, chunkOf)
	s.rebuilds.Add()
	s.moving.rebuild(movingKeys, chunks+1)
	s.static.rebuild(staticKeys, chunks)
	borderBatches := s.border.rebuild(m, moving, s.moving.of(chunks))

	before := s.batches.S
	most := min(chunks, len(moving)+len(static)) + borderBatches
	s.batches.S = s.batches.Resize(most)[:0]
	s.jobEdges.S = append(s.jobEdges.Resize(most + 1)[:0], 0)
	s.waves = reuse.Resize(s.waves, 1+borderWaves)[:0]
	for chunk := range chunks {
		if s.moving.count(chunk)+s.static.count(chunk) > 0 {
			s.batches.S = append(s.batches.S, Batch{s.moving.of(chunk), s.static.of(chunk)})
		}
	}
	s.endWave()
	for wave := range borderWaves {
		s.batches.S = s.border.appendWave(s.batches.S, wave)
		s.endWave()
	}
	// Batches of a bigger tick would keep its memory alive.
	clear(before[min(len(s.batches.S), len(before)):])
	s.copied.reset(len(moving) + len(static))
}

// keyMoving sets the key of each pair to the chunk of its two bodies, or to crossing if they
// are in different ones.
func keyMoving(keys []int32, pairs []hashgrid.Pair, chunkOf []int32, crossing int32) {
	keys = keys[:len(pairs)]
	for i, p := range pairs {
		if uint(p.A) >= uint(len(chunkOf)) || uint(p.B) >= uint(len(chunkOf)) {
			panic(outsideMap("moving", i, p, len(chunkOf)))
		}
		a, b := chunkOf[p.A], chunkOf[p.B]
		if a != b {
			a = crossing
		}
		keys[i] = a
	}
}

// keyStatic sets the key of each pair to the chunk of its one body.
func keyStatic(keys []int32, pairs []hashgrid.Pair, chunkOf []int32) {
	for i, p := range pairs {
		if uint(p.A) >= uint(len(chunkOf)) {
			panic(outsideMap("static", i, p, len(chunkOf)))
		}
		keys[i] = chunkOf[p.A]
	}
}

func outsideMap(kind string, index int, p hashgrid.Pair, bodies int) string {
	body := p.A
	if uint(body) < uint(bodies) {
		body = p.B
	}
	return fmt.Sprintf("chunkmap: %s pair %d, %v, names body %d, outside a map of %d bodies", kind, index, p, body, bodies)
}

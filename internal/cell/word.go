package cell

// Word is a box clipped to one cell.
//
//	bytes 0-2  the minimum corner, in quanta from the near faces of the cell
//	byte 3     bit 2a is set if the box began in an earlier cell on axis a
//	bytes 4-6  the maximum corner, in quanta from the far faces
//	byte 7     a tag, which tells apart the cells that share a bucket
//
// Two boxes are apart on an axis if the gap below one and the gap above the other add up
// to a whole cell or more. Each field has a spare bit above it to catch that carry, so one
// addition compares all six faces. Two "earlier" bits carry in the same way.
type Word uint64

// Probe is a Word arranged to be added to others. Its corners change places, so that each
// minimum meets a maximum, and its tag is negated, so that an equal tag cancels it.
type Probe uint64

const (
	// Failures has the bits of a sum that mean a failed test: the carries, and the tag's byte.
	Failures = 0xff_808080_2a_808080
	// Earlier is the "began in an earlier cell" bit of axis 0.
	Earlier = 1 << 24

	corners  = 0x00ffffff_00ffffff
	tagShift = 56
)

// Probe returns the probe for the same box in the same cell.
func (w Word) Probe() Probe {
	return Probe((w>>32|w<<32)&corners + w&(0xff*Earlier) - w&(0xff<<tagShift))
}

// Meets reports whether the two boxes have the same tag, overlap in quanta, and
// share no earlier cell on any axis.
func (p Probe) Meets(w Word) bool { return p.Failed(w) == 0 }

// Failed returns 0 if p meets w, and otherwise the bits of Failures that say why not.
func (p Probe) Failed(w Word) uint64 { return (uint64(p) + uint64(w)) & Failures }

// TagProbe returns the part of a probe that names its cell. Alone, it meets
// every word with that tag.
func TagProbe(tag uint8) Probe { return Probe(-tag) << tagShift }

// AxisProbe returns the part of b's probe that belongs to one axis, in the cell
// numbered at on that axis. A probe is the sum of three and a TagProbe.
func (b *Box) AxisProbe(axis int, at int32) Probe {
	from, to := b.Min[axis]-at<<Bits, b.Max[axis]-at<<Bits
	faces := Probe(max(from, 0))<<32 | Probe(max(Quanta-1-to, 0))
	return faces<<(8*axis) | Probe(uint32(from)>>31)*Earlier<<(2*axis)
}

// TagWord returns the part of a word that names its cell.
func TagWord(tag uint8) Word { return Word(tag) << tagShift }

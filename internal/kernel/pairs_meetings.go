package kernel

// MaxOwners is how many entries the AVX2 form of Join compares with their bands at once. It calls
// them the owners.
const MaxOwners = 512

// Meetings is where the AVX2 Join keeps what the owners met, until it has listed it all as candidates.
// It is declared on every architecture, because the generator needs its layout.
type Meetings struct {
	// Bit b of Met[r][i] says that owner i met the entry at position 8r+b of its band.
	Met [Band / 8][MaxOwners]uint8
	// The notes list the bytes of Met that are not zero, owner by owner, each as r·MaxOwners + i.
	Notes [Band/8*MaxOwners + Padding]uint16
	Count int // of notes

	Later [MaxOwners + Band]uint8 // how many entries each owner's band has, if the buckets are short
	First int                     // the first owner
	Skip  int                     // how many entries lie between an owner and its band
	Next  Cursor                  // where to go on when the notes have been listed
}

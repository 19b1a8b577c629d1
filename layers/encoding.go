package layers

import "errors"

// Without the methods below, an encoder would see a struct with no exported
// field, and would silently store every mask as empty.
var errNotStored = errors.New("layers: a Mask is not encoded or decoded, because a layer index lasts for one run of the program; " +
	"if your numbering is fixed, store Mask.Bits and load it with layers.FromBits")

// MarshalText always fails, so that JSON, XML and other text encoders refuse a
// mask and do not lose it. Store [Mask.Bits], or log [Mask.String].
func (Mask) MarshalText() ([]byte, error) { return nil, errNotStored }

// UnmarshalText always fails, and leaves the mask as it was. Use [FromBits].
func (*Mask) UnmarshalText([]byte) error { return errNotStored }

// UnmarshalJSON always fails, whatever the kind of the JSON value, and leaves
// the mask as it was. Use [FromBits].
func (*Mask) UnmarshalJSON([]byte) error { return errNotStored }

// MarshalBinary always fails, so that gob and other binary encoders refuse a
// mask. Store [Mask.Bits].
func (Mask) MarshalBinary() ([]byte, error) { return nil, errNotStored }

// UnmarshalBinary always fails, and leaves the mask as it was. Use [FromBits].
func (*Mask) UnmarshalBinary([]byte) error { return errNotStored }

package layers_test

import (
	"encoding/gob"
	"encoding/json"
	"encoding/xml"
	"io"
	"strings"
	"testing"

	"github.com/spatial/spatial/layers"
)

func TestEncodersRefuseAMaskAndNameTheRemedy(t *testing.T) {
	type body struct{ Layers layers.Mask }
	b := body{layers.Of(3)}
	for name, err := range map[string]error{
		"to JSON":             json.NewEncoder(io.Discard).Encode(b),
		"to JSON, when empty": json.NewEncoder(io.Discard).Encode(body{}),
		"to a JSON key":       json.NewEncoder(io.Discard).Encode(map[layers.Mask]int{b.Layers: 1}),
		"to XML":              xml.NewEncoder(io.Discard).Encode(b),
		"to gob":              gob.NewEncoder(io.Discard).Encode(b),
		"from a JSON object":  json.Unmarshal([]byte(`{"Layers":{}}`), &b),
		"from a JSON number":  json.Unmarshal([]byte(`{"Layers":5}`), &b),
		"from a JSON string":  json.Unmarshal([]byte(`{"Layers":"5"}`), &b),
		"from XML":            xml.Unmarshal([]byte(`<body><Layers>5</Layers></body>`), &b),
		"from binary":         b.Layers.UnmarshalBinary([]byte{5, 0, 0, 0}),
	} {
		for _, want := range []string{"one run", "Mask.Bits", "FromBits"} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want an error with %q", name, err, want)
			}
		}
	}
	if b.Layers != layers.Of(3) {
		t.Errorf("decoding changed the mask to %v", b.Layers)
	}
}

package obj

import (
	"path/filepath"
	"slices"
	"strings"
)

// otherFormats are the model formats that users most often have in place of OBJ.
var otherFormats = []struct {
	name       string
	extensions []string
	signatures []string // how a file starts, which helps when its name does not
}{
	{"glTF", []string{".glb", ".gltf"}, []string{"glTF"}},
	{"STL", []string{".stl"}, []string{"solid"}},
	{"PLY", []string{".ply"}, []string{"ply"}},
	{"FBX", []string{".fbx"}, []string{"Kaydara FBX", "; FBX"}},
	{"Blender", []string{".blend"}, []string{"BLENDER"}},
	{"COLLADA", []string{".dae"}, nil},
	{"USD", []string{".usd", ".usda", ".usdc", ".usdz"}, []string{"#usda", "PXR-USDC"}},
}

// signatureBytes is enough of a file's first line to hold any signature.
const signatureBytes = 16

// otherFormat names the format of a file that could not be read as OBJ, from
// its name or the start of its first line.
func otherFormat(name, opening string) (format string, ok bool) {
	extension := strings.ToLower(filepath.Ext(name))
	opens := func(signature string) bool { return strings.HasPrefix(opening, signature) }
	for _, f := range otherFormats {
		if slices.Contains(f.extensions, extension) || slices.ContainsFunc(f.signatures, opens) {
			return f.name, true
		}
	}
	return "", false
}

package meshes

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spatial/spatial/geom"
)

func TestEveryFormatGivesItsBoxesAndEveryBadFileIsNamed(t *testing.T) {
	encode := func(order binary.ByteOrder, value any) string {
		content, err := binary.Append(nil, order, value)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	corners := []geom.Vec3{{}, {X: 1, Z: 3}, {Y: 2}}
	want := slices.Repeat([]geom.AABB{{Max: geom.V(1, 2, 3)}}, fewestFaces)
	header := fmt.Sprintf("ply\nformat binary_big_endian 1.0\nelement vertex 3\nelement face %d\nend_header\n", fewestFaces)
	triangle := "\x03" + encode(binary.BigEndian, []int32{0, 1, 2})
	good := map[string]string{
		"a.f32": encode(binary.LittleEndian, want),
		"b.obj": "v 0 0 0\nv 1 0 3\nv 0 2 0\n" + strings.Repeat("f 1 2 3\n", fewestFaces),
		"c.ply": header + encode(binary.BigEndian, corners) + strings.Repeat(triangle, fewestFaces),
	}
	bad := map[string]string{
		"a.obj":        good["b.obj"],
		"cut.f32":      good["a.f32"][1:],
		"cut.ply":      header,
		"empty.f32":    "",
		"inverted.f32": good["a.f32"] + encode(binary.LittleEndian, geom.AABB{Min: geom.V(1, 0, 0)}),
	}
	folder := t.TempDir()
	for _, files := range []map[string]string{good, bad} {
		for name, content := range files {
			if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	meshes, err := ReadFolder(folder)
	if len(meshes) != len(good) {
		t.Fatalf("read %d files, want %d: %v", len(meshes), len(good), err)
	}
	for _, m := range meshes {
		if !slices.Equal(m.Faces, want) {
			t.Errorf("%s: got %v", m.Name, m.Faces)
		}
	}
	for name := range bad {
		if !strings.Contains(fmt.Sprint(err), name) {
			t.Errorf("%s is not named in: %v", name, err)
		}
	}
}

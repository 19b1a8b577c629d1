package obj

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/spatial/spatial/geom"
)

const (
	corners  = "v 0 0 0\nv 1 0 0.5\nv 0 -2 0\n"
	triangle = corners + "f 1 2 3\n"
)

func utf16(order unicode.Endianness, mark unicode.BOMPolicy) string {
	text, err := unicode.UTF16(order, mark).NewEncoder().String(triangle)
	if err != nil {
		panic(err)
	}
	return text
}

// forms are ways to write one triangle.
var forms = map[string]string{
	"plain":                triangle,
	"CRLF":                 strings.ReplaceAll(triangle, "\n", "\r\n"),
	"CR":                   strings.ReplaceAll(triangle, "\n", "\r"),
	"no final newline":     strings.TrimSpace(triangle),
	"blanks":               strings.NewReplacer(" ", " \t", "\n", " \n\n ").Replace(triangle),
	"Ctrl-Z":               triangle + "\x1a",
	"final NUL":            triangle + "\x00",
	"NUL on the last line": strings.TrimSpace(triangle) + "\x00",
	"NULs and blanks":      triangle + "\x00\x00 \r\n\t\x00\f\n\n\x00\x1a",
	"NUL in a name":        "g a\x00\n# b\x00c\n" + triangle,
	"continued group":      "g arm \\\n v2_body \\\n f_1 \\\n \xe9\n" + triangle,
	"Windows paths":        "mtllib C:\\a\\\n" + corners + "usemtl b\\\n F 1 2 3\n",
	"undefined normals":    "vn 1.#QNAN0 -1.#IND00 0\n" + triangle,
	"upper case":           strings.ToUpper(triangle),
	"UTF-8 mark":           "\ufeff" + triangle,
	"UTF-16BE":             utf16(unicode.BigEndian, unicode.UseBOM),
	"UTF-16LE":             utf16(unicode.LittleEndian, unicode.UseBOM),
	"Latin-1":              "# caf\xe9\ng \xe9\n" + triangle,
	"comments":             "# C:\\models\\\n" + corners + "f 1 2 3 # 4\n",
	"other statements":     "mtllib a\\\n" + corners + "vt 0 0\nvn 9 9 9\nl 1 2\np 1\ncurv 0 1 \\\n 1 2\nf 1 2 3",
	"textures, normals":    corners + "f 1/7 2//8 3/-1/-1\n",
	"negative indices":     "v 9 9 9\n" + corners + "f -1 -2 -3\nv 9 9 9\n",
	"vertices come later":  "v 0 0 0\nf 1 3 4\n" + corners,
	"continued":            "v 0 \\\n0 0\nv 1 0 0.5\nv 0 -2 0\nf \\ \r\n1 2\\\n3 \\",
	"weights and colors":   "v 0 0 0 1\nv 1 0 0.5 9 9 9\nv 0 -2 0\nf 1 2 3\n",
	"number forms":         "v 0. +0 1e-99\nv 1E0 0 .5\nv 0 -.2e+1 0\nf 1 2 3\n",
	"long face":            corners + "f" + strings.Repeat(" 1 2 3", 20_000),
}

func TestEveryFormGivesTheSameBox(t *testing.T) {
	want := []geom.AABB{{Min: geom.V(0, -2, 0), Max: geom.V(1, 0, 0.5)}}
	for name, text := range forms {
		for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			if got, err := Read(name, r); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: got %v, %v", name, got, err)
			}
		}
	}
}

func TestErrorsNameTheFileTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "1: the file ends with no faces",
		corners:                         "3: the file ends with no faces",
		"\r\n\r\nv 1 3.1+e2 3":          `3: "3.1+e2" is not a number`,
		"v 1,5 2 3":                     `1: "1,5" is not a number`,
		"v 1 2 3 red":                   `1: "red" is not a number`,
		"v 1 \\\n nan 3":                `2: "nan" is not a finite`,
		"v 1 1e39 3":                    `1: "1e39" is not a finite`,
		"g a \\\nb\nv2_body":            `3: "v2_body" is not an OBJ statement`,
		corners + "\x00\x00\n\nf 1 2 3": "4: a NUL byte comes before the end",
		"v 1 2 3\x00\n" + triangle:      "1: a NUL byte comes before the end",
		"v 1 2":                         "1: a vertex needs 3 coordinates",
		"v1 2 3":                        `1: "v1" is not an OBJ statement`,
		corners + "\ufeffv 1 2 3":       `4: "\ufeffv" is not an OBJ statement`,
		corners + "f 1 2":               "4: a face needs 3 vertices",
		corners + "f 0 1 2":             "4: there is no vertex 0",
		corners + "f 1 2 4\nf 1 2 3":    "4: there is no vertex 4",
		corners + "f 1 2 -4":            "4: there is no vertex -4",
		corners + "f 1 2 3.0":           `4: "3.0" is not a vertex index`,
		corners + "f 1 2 3/x":           `4: "3/x" is not a vertex index`,
		utf16(unicode.BigEndian, unicode.IgnoreBOM): `1: "\x00v\x00" is not an OBJ statement`,
		strings.Repeat("v 0 0 0\n", 5):              "5: more than the limit of 4 vertices",
		corners + strings.Repeat("f 1 2 3\n", 5):    "8: more than the limit of 4 faces",
		"f 1 2 3 4 5":                               "1: there is no vertex 5: the limit is 4",
		"\n" + strings.Repeat("#", 200):             "2: the line is longer than the limit of 100 bytes",
		strings.Repeat("\n", 700):                   "601: the file is longer than the limit of 600 lines",
		"v 1 2 -1.#IND00":                           `1: "-1.#IND00" is not a number`,
		triangle + strings.Repeat("#\n", 500):       "the file is longer than the limit of 1000 bytes",
	} {
		_, err := read("a.obj", strings.NewReader(text), limits{1000, 100, 600, 4})
		if err == nil || !strings.HasPrefix(err.Error(), "a.obj: line ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q: got %v, want %s", text, err, want)
		}
	}
}

func TestAFaceKeepsItsCornersInOrder(t *testing.T) {
	mesh, err := ReadMesh("a.obj", strings.NewReader(triangle+"f 4 -1 1 2\nv 3.4028235e38 0 0"))
	if err != nil {
		t.Fatal(err)
	}
	want := []geom.Vec3{{X: math.MaxFloat32}, {Y: -2}, {}, {X: 1, Z: 0.5}}
	if got := mesh.AppendFace(nil, 1); mesh.Len() != 2 || !slices.Equal(got, want) {
		t.Errorf("%d faces, and the second is %v", mesh.Len(), got)
	}
}

func TestOnlyAFaceThatLosesItsShapeCollapses(t *testing.T) {
	for vertices, want := range map[string]bool{
		"v 0 0 5400000\nv 0.02 0 5400000\nv 0 0 5400000.02": true,
		"v 0 0 5400000\nv 2 0 5400000\nv 0 0 5400002":       false,
		"v 0 5 0\nv 1 5.000000001 0\nv 0 5 1":               false,
		"v 7 7 7\nv 7 7 7\nv 7 7 7":                         false,
	} {
		mesh, err := ReadMesh("a.obj", strings.NewReader(vertices+"\nf 1 2 3"))
		if err != nil || mesh.Collapses(0) != want {
			t.Errorf("%q: error %v, or Collapses is not %v", vertices, err, want)
		}
	}
}

func TestAnotherFormatIsNamed(t *testing.T) {
	const binary = "\x00\x01\xfe\n\x80"
	for _, c := range []struct{ name, content, format string }{
		{"a.glb", "glTF\x02" + binary, "glTF"},
		{"a.gltf", `{"asset": {"version": "2.0"}}`, "glTF"},
		{"A.STL", binary, "STL"},
		{"a.ply", "ply\nformat ascii 1.0\nend_header\n0 0 0\n", "PLY"},
		{"a.fbx", "Kaydara FBX Binary  " + binary, "FBX"},
		{"standard input", "solid a\n facet normal 0 0 1\n  vertex 0 0 0\n", "STL"},
		{"renamed.obj", "glTF\x02" + binary, "glTF"},
	} {
		_, err := Read(c.name, strings.NewReader(c.content))
		want := c.name + ": the file is in " + c.format + " format, and only OBJ is read: export it as OBJ"
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := Read("misnamed.stl", strings.NewReader(triangle)); err != nil {
		t.Error(err)
	}
}

func TestPaddingMayBeLongerThanALine(t *testing.T) {
	padded := strings.NewReader(triangle + strings.Repeat("\x00", 1<<20))
	if _, err := read("a.obj", padded, limits{MaxBytes, 100, 600, 4}); err != nil {
		t.Error(err)
	}
}

func TestAFailedReadIsNotTakenForTheEnd(t *testing.T) {
	r := io.MultiReader(strings.NewReader(triangle+"f 1"), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := Read("a.obj", r); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for name, text := range forms {
		if name != "long face" {
			f.Add([]byte(text))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		boxes, err := Read("a.obj", bytes.NewReader(data))
		if (err == nil) != (len(boxes) > 0) {
			t.Fatalf("%d boxes, and error %v", len(boxes), err)
		}
		for _, b := range boxes {
			if !b.Valid() || !b.Min.Finite() || !b.Max.Finite() {
				t.Fatalf("box %v", b)
			}
		}
		again, errAgain := Read("a.obj", iotest.OneByteReader(bytes.NewReader(data)))
		if !slices.Equal(boxes, again) || fmt.Sprint(err) != fmt.Sprint(errAgain) {
			t.Fatalf("whole: %v, %v; a byte at a time: %v, %v", boxes, err, again, errAgain)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var file bytes.Buffer
	for i := range 50_000 {
		fmt.Fprintf(&file, "v %f %f %f\nvn 0.0 1.0 0.0\n", float64(i)/7, float64(i%300)/3, -float64(i)/11)
	}
	for i := range 100_000 {
		fmt.Fprintf(&file, "f %[1]d//%[1]d %[2]d//%[2]d %[3]d//%[3]d\n", i/2+1, i/3+1, i/4+1)
	}
	b.SetBytes(int64(file.Len()))
	for b.Loop() {
		if _, err := Read("a.obj", bytes.NewReader(file.Bytes())); err != nil {
			b.Fatal(err)
		}
	}
}

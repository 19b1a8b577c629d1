// Package meshes reads real geometry for the benchmarks, as one box for each face.
package meshes

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/obj"
)

// Mesh is the boxes of one file, whose name it has without the extension.
type Mesh struct {
	Name  string
	Faces []geom.AABB
}

// fewestFaces is the least that is worth timing. Every index is a plain loop below it.
const fewestFaces = 100

// ReadFolder reads the .f32, .obj and .ply files in a folder and below it. It
// returns those that it can use, and an error that names each of the others.
func ReadFolder(folder string) (meshes []Mesh, err error) {
	var refused []error
	err = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		extension := filepath.Ext(path)
		parse := parsers[strings.ToLower(extension)]
		if err != nil || entry.IsDir() || parse == nil {
			return err
		}
		name := strings.TrimSuffix(entry.Name(), extension)
		faces, err := read(filepath.Join(folder, path), parse)
		if err == nil && slices.ContainsFunc(meshes, func(m Mesh) bool { return m.Name == name }) {
			err = errors.New("another file has the same name")
		}
		if err != nil {
			refused = append(refused, fmt.Errorf("%s: %w", path, err))
			return nil
		}
		meshes = append(meshes, Mesh{name, faces})
		return nil
	})
	return meshes, errors.Join(append(refused, err)...)
}

type parser func(content []byte) ([]geom.AABB, error)

var parsers = map[string]parser{".f32": readBoxes, ".obj": readOBJ, ".ply": readPLY}

func read(path string, parse parser) ([]geom.AABB, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	faces, err := parse(content)
	if err != nil {
		return nil, err
	}
	if len(faces) < fewestFaces {
		return nil, fmt.Errorf("too few faces to time: %d, of at least %d", len(faces), fewestFaces)
	}
	for i, face := range faces {
		if !face.Valid() || !face.Min.Finite() || !face.Max.Finite() {
			return nil, fmt.Errorf("face %d is not a finite box: %v", i, face)
		}
	}
	return faces, nil
}

// readBoxes reads six little-endian float32 for each box, the minimum corner first.
func readBoxes(content []byte) ([]geom.AABB, error) {
	size := binary.Size(geom.AABB{})
	if len(content)%size != 0 {
		return nil, fmt.Errorf("its length is not a multiple of %d bytes", size)
	}
	boxes := make([]geom.AABB, len(content)/size)
	return boxes, binary.Read(bytes.NewReader(content), binary.LittleEndian, boxes)
}

func readOBJ(content []byte) ([]geom.AABB, error) { return obj.Read("OBJ", bytes.NewReader(content)) }

// readPLY returns the box around each face of a binary big-endian PLY file that
// holds float32 positions and int32 triangles, and nothing else.
func readPLY(content []byte) ([]geom.AABB, error) {
	header, body, _ := bytes.Cut(content, []byte("end_header\n"))
	count := func(element string) (n int) {
		_, rest, _ := bytes.Cut(header, []byte("element "+element))
		if _, err := fmt.Sscan(string(rest), &n); err != nil || n < 0 || n > len(body) {
			return 0
		}
		return n
	}
	vertices := make([]geom.Vec3, count("vertex"))
	faces := make([]struct {
		Count   uint8
		Corners [3]uint32
	}, count("face"))
	in := bytes.NewReader(body)
	err := errors.Join(binary.Read(in, binary.BigEndian, vertices), binary.Read(in, binary.BigEndian, faces))
	if err != nil || in.Len() > 0 || !bytes.Contains(header, []byte("binary_big_endian")) {
		return nil, errors.New("not a big-endian PLY file of bare triangles")
	}
	boxes := make([]geom.AABB, len(faces))
	for i, f := range faces {
		c := f.Corners
		if f.Count != 3 || int64(max(c[0], c[1], c[2])) >= int64(len(vertices)) {
			return nil, fmt.Errorf("face %d is not a triangle of the file's vertices", i)
		}
		boxes[i] = geom.Point(vertices[c[0]]).Union(geom.Point(vertices[c[1]])).Union(geom.Point(vertices[c[2]]))
	}
	return boxes, nil
}

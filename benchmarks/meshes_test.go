package benchmarks

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/obj"
	"github.com/spatial/spatial/layers"
)

var data = flag.String("data", "", "a folder of meshes: OBJ, or big-endian PLY of bare triangles")

func BenchmarkMesh(b *testing.B) {
	if *data == "" {
		b.Skip("no -data folder")
	}
	files, err := os.ReadDir(*data)
	if err != nil {
		b.Fatal(err)
	}
	meshes := 0
	for _, file := range files {
		name := file.Name()
		read, known := map[string]func([]byte) ([]geom.AABB, error){
			".obj": func(content []byte) ([]geom.AABB, error) { return obj.Read(name, bytes.NewReader(content)) },
			".ply": readPLY,
		}[filepath.Ext(name)]
		if !known {
			continue
		}
		meshes++
		b.Run("file="+name, func(b *testing.B) {
			content, readErr := os.ReadFile(filepath.Join(*data, name))
			boxes, err := read(content)
			if err := errors.Join(readErr, err); err != nil {
				b.Fatal(err)
			}
			proxies := make([]hashgrid.Proxy, len(boxes))
			for i, box := range boxes {
				proxies[i] = hashgrid.Proxy{ID: uint64(i), Bounds: box, Layers: layers.Of(0)}
			}
			tick(b, proxies)
		})
	}
	if meshes == 0 {
		b.Fatalf("%s has no .obj or .ply file", *data)
	}
}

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

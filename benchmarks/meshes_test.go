package benchmarks

import (
	"flag"
	"testing"

	"github.com/spatial/spatial/benchmarks/internal/meshes"
	"github.com/spatial/spatial/internal/testkit/scenes"
)

var data = flag.String("data", "", "a folder of .f32, .obj or .ply files")

func BenchmarkMesh(b *testing.B) {
	if *data == "" {
		b.Skip("no -data folder")
	}
	found, err := meshes.ReadFolder(*data)
	if err != nil {
		b.Logf("left out:\n%v", err)
	}
	if len(found) == 0 {
		b.Fatalf("%s has no .f32, .obj or .ply file to time", *data)
	}
	for _, m := range found {
		b.Run("file="+m.Name, func(b *testing.B) { tick(b, scenes.OfFaces(m.Name, m.Faces)[0].Build(1).Last()) })
	}
}

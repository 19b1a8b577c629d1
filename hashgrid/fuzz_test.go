package hashgrid_test

import (
	"math"
	"testing"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/gen"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// fuzzQuery fuzzes a query made of two vectors and a length, in a seeded scene
// to which it adds boxes at the query's own coordinates.
func fuzzQuery(f *testing.F, check func(t *testing.T, in *fixture, at, along geom.Vec3, length float32)) {
	for seed := range uint64(20) {
		r := gen.Seeded(seed)
		s := r.Scene(fuzzedProxies)
		cast, maxT := r.Ray(s)
		f.Add(seed, r.CellSize(s), cast.Origin.X, cast.Origin.Y, cast.Origin.Z, cast.Dir.X, cast.Dir.Y, cast.Dir.Z, maxT)
	}
	f.Fuzz(func(t *testing.T, seed uint64, cellSize, x, y, z, dx, dy, dz, length float32) {
		if !(cellSize >= 0 && cellSize <= math.MaxFloat32) {
			cellSize = 0
		}
		at, along := geom.V(x, y, z), geom.V(dx, dy, dz)
		s := gen.Seeded(seed).Scene(fuzzedProxies)
		for i, b := range []geom.AABB{geom.Point(at.Add(along)), geom.Box(at.Add(along.Scale(length)), along)} {
			s.Proxies[i] = hashgrid.Proxy{ID: uint64(i), Bounds: b, Layers: layerZero}
		}
		check(t, newFixture(t, s, cellSize), at, along, length)
	})
}

const fuzzedProxies = 300

func FuzzRay(f *testing.F) {
	fuzzQuery(f, func(t *testing.T, in *fixture, at, along geom.Vec3, maxT float32) {
		in.checkRay(t, ray.Ray{Origin: at, Dir: along}, maxT, layers.All())
	})
}

func FuzzSweep(f *testing.F) {
	fuzzQuery(f, func(t *testing.T, in *fixture, at, along geom.Vec3, half float32) {
		in.checkSweep(t, shapecast.Sweep{Box: geom.Box(at, geom.V(half, in.Unit, half)), Motion: along}, layers.All())
	})
}

func FuzzNearest(f *testing.F) {
	fuzzQuery(f, func(t *testing.T, in *fixture, at, along geom.Vec3, maxDistance float32) {
		in.checkNearest(t, at, int(math.Float32bits(along.X)%40), maxDistance, layers.All())
	})
}

func FuzzVolume(f *testing.F) {
	fuzzQuery(f, func(t *testing.T, in *fixture, at, along geom.Vec3, reach float32) {
		// Planes that are refused leave the empty frustum, which is a query too.
		corner, _ := geom.NewFrustum(geom.Plane{Normal: along, D: -along.Dot(at)}, geom.Plane{Normal: at, D: reach})
		for _, v := range []geom.Volume{
			geom.Point(at).Union(geom.Point(at.Add(along))),
			geom.Sphere{Center: at, Radius: reach},
			geom.Cone{Apex: at, Facing: along, Range: reach, FOVDegrees: along.Y},
			corner,
		} {
			in.checkVolume(t, v, layers.All())
		}
	})
}

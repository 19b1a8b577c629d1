package hashgrid_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
)

// stage is a scene that is ready for volume queries.
type stage struct {
	grid    *hashgrid.Grid
	proxies []hashgrid.Proxy
	queries []scenes.Query
	ids     []uint64
}

func forEachStage(b *testing.B, recipes []scenes.Recipe, run func(*testing.B, *stage)) {
	for _, recipe := range recipes {
		b.Run(recipe.Name, func(b *testing.B) {
			scene := recipe.Build(1)
			s := &stage{grid: new(hashgrid.Grid), proxies: scene.Last(), queries: scene.Queries}
			if err := s.grid.Rebuild(s.proxies); err != nil {
				b.Fatal(err)
			}
			run(b, s)
		})
	}
}

// volumeAt makes a volume of some size at a query.
type volumeAt func(q scenes.Query, size float32) geom.Volume

// sizeToFind returns the least size at which a volume finds so many proxies.
func (s *stage) sizeToFind(proxies int, q scenes.Query, at volumeAt) float32 {
	lo, hi := -10.0, 30.0
	for range 16 {
		if middle := (lo + hi) / 2; s.grid.CountOverlapping(at(q, float32(math.Exp2(middle))), layers.All()) < proxies {
			lo = middle
		} else {
			hi = middle
		}
	}
	return float32(math.Exp2(hi))
}

// The three ways to ask for a volume, and the loop that does without a grid.

func (s *stage) appendAll(v geom.Volume) {
	s.ids = s.grid.AppendOverlapping(s.ids[:0], v, layers.All())
}
func (s *stage) count(v geom.Volume) { s.grid.CountOverlapping(v, layers.All()) }

func (s *stage) iterate(v geom.Volume) {
	ids := s.ids[:0]
	for id := range s.grid.Overlapping(v, layers.All()) {
		ids = append(ids, id)
	}
	s.ids = ids
}

func (s *stage) loop(v geom.Volume) {
	f, ids := v.(geom.Frustum), s.ids[:0]
	for i := range s.proxies {
		if f.Overlaps(s.proxies[i].Bounds) {
			ids = append(ids, s.proxies[i].ID)
		}
	}
	s.ids = ids
}

// quickest returns the least time, of b.N tries, that each job takes. The jobs
// take turns, so that a change in the machine's speed falls on all of them.
func quickest(b *testing.B, jobs ...func()) []float64 {
	least := make([]float64, len(jobs))
	for try := range b.N {
		for i, job := range jobs {
			start := time.Now()
			job()
			if took := float64(time.Since(start)); try == 0 || took < least[i] {
				least[i] = took
			}
		}
	}
	return least
}

func asking(volumes []geom.Volume, ask func(geom.Volume)) func() {
	return func() {
		for _, v := range volumes {
			ask(v)
		}
	}
}

func sphereAt(q scenes.Query, radius float32) geom.Volume {
	return geom.Sphere{Center: q.Box.Center(), Radius: radius}
}

func cubeAt(q scenes.Query, radius float32) geom.Volume { return sphereAt(q, radius).Bounds() }

func coneAt(degrees float32) volumeAt {
	return func(q scenes.Query, radius float32) geom.Volume {
		return geom.Cone{Apex: q.Box.Center(), Facing: q.Ray.Dir, Range: radius, FOVDegrees: degrees}
	}
}

// BenchmarkRoundVolumes reports the time of a sphere or cone over that of the box
// around it. The box is the scene's own query, or holds 300 proxies or a tenth.
func BenchmarkRoundVolumes(b *testing.B) {
	forEachStage(b, scenes.Standard(), func(b *testing.B, s *stage) {
		for _, size := range []struct {
			name             string
			proxies, queries int
		}{{"small", 0, 4000}, {"medium", 300, 300}, {"large", len(s.proxies) / 10, 8}} {
			radii := make([]float32, size.queries)
			for i, q := range s.queries[:size.queries] {
				if radii[i] = (q.Box.Max.X - q.Box.Min.X) / 2; size.proxies > 0 {
					radii[i] = s.sizeToFind(size.proxies, q, cubeAt)
				}
			}
			for _, kind := range []struct {
				name string
				at   volumeAt
			}{{"sphere", sphereAt}, {"cone90", coneAt(90)}, {"cone220", coneAt(220)}} {
				var shapes, boxes []geom.Volume
				for i, radius := range radii {
					shapes, boxes = append(shapes, kind.at(s.queries[i], radius)), append(boxes, cubeAt(s.queries[i], radius))
				}
				b.Run(size.name+"/"+kind.name, func(b *testing.B) {
					t := quickest(b, asking(shapes, s.appendAll), asking(boxes, s.appendAll),
						asking(shapes, s.iterate), asking(boxes, s.iterate), asking(shapes, s.count), asking(boxes, s.count))
					b.ReportMetric(t[0]/float64(len(shapes)), "ns/op")
					b.ReportMetric(t[0]/t[1], "append/box")
					b.ReportMetric(t[2]/t[3], "iterate/box")
					b.ReportMetric(t[4]/t[5], "count/box")
				})
			}
		}
	})
}

// capsuleAt lies along a query's ray, and is so many times as long as it is thick.
func capsuleAt(slenderness float32) volumeAt {
	return func(q scenes.Query, reach float32) geom.Volume {
		radius := reach / (1 + slenderness)
		arm := q.Ray.Dir.Normalize().Scale(reach - radius)
		return geom.Capsule{A: q.Box.Center().Sub(arm), B: q.Box.Center().Add(arm), Radius: radius}
	}
}

// orientedAt is capsuleAt for an oriented box.
func orientedAt(slenderness float32) volumeAt {
	return func(q scenes.Query, reach float32) geom.Volume {
		u := q.Ray.Dir.Normalize()
		v := u.Cross(geom.V(0.3, 1, 0.2)).Normalize()
		width := reach / (1 + slenderness)
		return geom.OrientedBox{Center: q.Box.Center(), Half: geom.V(reach, width, width), Axes: [3]geom.Vec3{u, v, u.Cross(v)}}
	}
}

// BenchmarkObliqueVolumes reports the time of a capsule or an oriented box over that of
// the box around it. Each is as long as a cube that holds so many proxies is wide.
func BenchmarkObliqueVolumes(b *testing.B) {
	forEachStage(b, scenes.Standard(), func(b *testing.B, s *stage) {
		for _, proxies := range []int{8, 300, 3000, 50_000} {
			reaches := make([]float32, min(max(60_000/proxies, 12), 1000))
			for i := range reaches {
				reaches[i] = s.sizeToFind(min(proxies, len(s.proxies)), s.queries[i], cubeAt)
			}
			for _, kind := range []struct {
				name string
				at   volumeAt
			}{
				{"capsule1", capsuleAt(1)}, {"capsule8", capsuleAt(8)}, {"capsule99", capsuleAt(99)},
				{"oriented1", orientedAt(1)}, {"oriented8", orientedAt(8)}, {"oriented99", orientedAt(99)},
			} {
				var shapes, boxes []geom.Volume
				for i, reach := range reaches {
					shapes = append(shapes, kind.at(s.queries[i], reach))
					boxes = append(boxes, shapes[i].Bounds())
				}
				b.Run(fmt.Sprint(proxies, "/", kind.name), func(b *testing.B) {
					t := quickest(b, asking(shapes, s.appendAll), asking(boxes, s.appendAll))
					b.ReportMetric(t[0]/float64(len(shapes)), "ns/op")
					b.ReportMetric(t[0]/t[1], "shape/box")
				})
			}
		}
	})
}

// cameraAt looks along a query's ray, from a distance before its box to as far
// beyond, through 60 by 90 degrees.
func cameraAt(q scenes.Query, distance float32) geom.Volume {
	forward := q.Ray.Dir
	right := geom.V(-forward.Z, 0, forward.X).Scale(1 / float32(math.Hypot(float64(forward.X), float64(forward.Z))))
	up := geom.V(-right.Z*forward.Y, right.Z*forward.X-right.X*forward.Z, right.X*forward.Y)
	eye := q.Box.Center().Sub(forward.Scale(distance))
	var m [16]float32
	for i, row := range []geom.Vec3{right, up.Scale(1.732), forward.Scale(1.001), forward} {
		m[i], m[4+i], m[8+i], m[12+i] = row.X, row.Y, row.Z, -row.Dot(eye)
	}
	m[14] -= distance / 500
	return geom.FrustumFromMatrix(m, geom.DepthZeroToOne)
}

// BenchmarkFrustum reports how many times faster a frustum query is than a loop
// over Overlaps, by the share of the scene that it sees.
func BenchmarkFrustum(b *testing.B) {
	forEachStage(b, append(scenes.Standard(), scenes.Uniform(10), scenes.Uniform(100)), func(b *testing.B, s *stage) {
		for _, percent := range []int{0, 1, 10, 50, 100} {
			cameras := make([]geom.Volume, min(max(400_000/len(s.proxies), 2), 500))
			for i := range cameras {
				q := s.queries[i]
				cameras[i] = cameraAt(q, s.sizeToFind(len(s.proxies)*percent/100, q, cameraAt))
			}
			b.Run(fmt.Sprint("sees=", percent), func(b *testing.B) {
				t := quickest(b, asking(cameras, s.loop), asking(cameras, s.appendAll), asking(cameras, s.iterate), asking(cameras, s.count))
				b.ReportMetric(t[1]/float64(len(cameras)), "ns/op")
				b.ReportMetric(t[0]/t[1], "loop/append")
				b.ReportMetric(t[0]/t[2], "loop/iterate")
				b.ReportMetric(t[0]/t[3], "loop/count")
			})
		}
	})
}

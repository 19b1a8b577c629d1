package jobs

import (
	"slices"

	"github.com/spatial/spatial"
	"github.com/spatial/spatial/benchmarks/internal/gopeers"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/grid64"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// indexes builds each thing that a scene's queries can be asked of.
var indexes = map[string]func(*Subject) queries{
	"grid":     func(s *Subject) queries { return s.gridQueries(s.grid()) },
	"centers":  func(s *Subject) queries { return s.gridQueries(Index(Centers(s.last()))) },
	"layered":  func(s *Subject) queries { return s.gridQueries(Index(withRareLayer(s.last()))) },
	"snapshot": func(s *Subject) queries { return s.snapshotQueries(s.played().Snapshot()) },
	"realm":    func(s *Subject) queries { return s.snapshotQueries(theRealm(s.newRealms().Snapshot())) },
	"workers":  func(s *Subject) queries { return s.gridQueries(indexWith(twoWorkers, s.last())) },

	"optimized":         func(s *Subject) queries { return s.gridQueries(optimized(Index(s.last()))) },
	"optimized-centers": func(s *Subject) queries { return s.gridQueries(optimized(Index(Centers(s.last())))) },
	"optimized-layered": func(s *Subject) queries { return s.gridQueries(optimized(Index(withRareLayer(s.last())))) },
	"optimized-workers": func(s *Subject) queries { return s.gridQueries(optimized(indexWith(twoWorkers, s.last()))) },
	"optimized-snapshot": func(s *Subject) queries {
		w := newWorld(s.last(), s.Len())
		w.Optimize()
		w.Tick()
		return s.snapshotQueries(w.Snapshot())
	},

	"grid64": (*Subject).grid64Queries,
	"across": (*Subject).acrossQueries,
	"map":    (*Subject).mapQueries,
	"loop":   (*Subject).loopQueries,
}

func optimized(g *hashgrid.Grid) *hashgrid.Grid {
	g.Optimize()
	return g
}

// rareLayer is the layer that one proxy in 700 is on, in the index "layered".
var rareLayer = layers.Of(1)

func withRareLayer(proxies []hashgrid.Proxy) []hashgrid.Proxy {
	proxies = slices.Clone(proxies)
	for i := 0; i < len(proxies); i += 700 {
		proxies[i].Layers = rareLayer
	}
	return proxies
}

func (s *Subject) gridQueries(g *hashgrid.Grid) queries {
	return allQueries(s, g, loopsOfGrid(g), func(h hashgrid.Hit) float32 { return h.T })
}

func (s *Subject) snapshotQueries(snapshot spatial.Snapshot[uint64]) queries {
	return allQueries(s, snapshot, loopsOfSnapshot(snapshot), func(h spatial.Hit[uint64]) float32 { return h.T })
}

func (s *Subject) grid64Queries() queries {
	g := new(grid64.Grid)
	Must(g.Rebuild(widenAll(s.last())))
	var ask questions[grid64.Volume, grid64.Ray, grid64.Sweep, grid64.Vec3, float64]
	for i, sweep := range Sweeps(s.last(), s.Queries) {
		q := &s.Queries[i]
		sphere, r := Sphere(q), grid64.Ray{Origin: widen(q.Ray.Origin), Dir: widen(q.Ray.Dir)}
		ask.boxes = append(ask.boxes, widenBox(q.Box))
		ask.spheres = append(ask.spheres, grid64.Sphere{Center: widen(sphere.Center), Radius: float64(sphere.Radius)})
		ask.rays = append(ask.rays, limited[grid64.Ray, float64]{r, float64(q.MaxT)})
		ask.sweeps = append(ask.sweeps, grid64.Sweep{Box: widenBox(sweep.Box), Motion: widen(sweep.Motion)})
		ask.points = append(ask.points, r.Origin)
	}
	return commonQueries(g, loopsOfGrid64(g), ask)
}

// acrossQueries is for a scene whose boxes alternate between two far clusters. It casts
// from just outside one into the other, and searches from points all along the way.
func (s *Subject) acrossQueries() queries {
	const count = 500
	var ask questions[geom.Volume, ray.Ray, shapecast.Sweep, geom.Vec3, float32]
	for i := range count {
		from := s.last()[2*i].Bounds.Center().Add(geom.V(100, 100, 100))
		r := ray.Ray{Origin: from, Dir: s.last()[2*i+1].Bounds.Center().Sub(from)}
		ask.rays = append(ask.rays, limited[ray.Ray, float32]{r, Unlimited})
		ask.sweeps = append(ask.sweeps, shapecast.Sweep{Box: geom.Point(from).Grow(0.5), Motion: r.Dir})
		ask.points = append(ask.points, r.At(float32(i)/count))
	}
	return commonQueries(s.grid(), loopsOfGrid(s.grid()), ask)
}

func (s *Subject) mapQueries() queries {
	g := gopeers.NewMapGrid(s.last())
	g.Rebuild(s.last())
	var found []int32
	return queries{"box": each(s.Queries, func(q *scenes.Query) int {
		found = g.AppendOverlapping(found[:0], q.Box)
		return len(found)
	})}
}

// loopQueries answers with a plain loop over the proxies.
func (s *Subject) loopQueries() queries {
	proxies := s.last()
	var ids []uint64
	timed := s.frustumQueries(func(f *geom.Frustum) int {
		ids = ids[:0]
		for i := range proxies {
			if f.Overlaps(proxies[i].Bounds) {
				ids = append(ids, proxies[i].ID)
			}
		}
		return len(ids)
	})
	timed["distances"] = each(s.Queries[:fewQueries], func(q *scenes.Query) (inRange int) {
		for i := range proxies {
			if proxies[i].Bounds.Distance(q.Ray.Origin) <= Unlimited {
				inRange++
			}
		}
		return inRange
	})
	return timed
}

package jobs

import (
	"maps"

	"github.com/spatial/spatial/benchmarks/internal/timing"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/internal/testkit/scenes"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

// queries times each kind of query that one index answers, by name.
type queries map[string]func() Result

// searcher is what Grid, Snapshot and grid64.Grid have in common. Their types differ.
type searcher[Volume, Ray, Sweep, Point, Float, Hit, Neighbor any] interface {
	AppendOverlapping([]uint64, Volume, layers.Mask) []uint64
	CountOverlapping(Volume, layers.Mask) int
	Raycast(Ray, Float, layers.Mask) (Hit, bool)
	RaycastAny(Ray, Float, layers.Mask) bool
	RaycastFunc(Ray, Float, layers.Mask, func(Hit) (Hit, bool)) (Hit, bool)
	AppendRaycast([]Hit, Ray, Float, layers.Mask) []Hit
	Shapecast(Sweep, layers.Mask) (Hit, bool)
	AppendShapecast([]Hit, Sweep, layers.Mask) []Hit
	Nearest(Point, Float, layers.Mask) (Neighbor, bool)
	NearestFunc(Point, Float, layers.Mask, func(Neighbor) bool) (Neighbor, bool)
	AppendNearest([]Neighbor, Point, int, Float, layers.Mask) []Neighbor
}

// questions is a scene's queries, in the types of one searcher.
type questions[Volume, Ray, Sweep, Point, Float any] struct {
	boxes, spheres []Volume
	rays           []limited[Ray, Float]
	sweeps         []Sweep
	points         []Point
}

type limited[Ray, Float any] struct {
	ray  Ray
	maxT Float
}

// fewQueries is how many are timed of a kind that visits every proxy.
const fewQueries = 3

// commonQueries returns the queries that every searcher has.
func commonQueries[Volume, Ray, Sweep, Point any, Float float32 | float64, Hit, Neighbor any](
	in searcher[Volume, Ray, Sweep, Point, Float, Hit, Neighbor],
	loop loops[Volume, Ray, Sweep, Point, Float],
	ask questions[Volume, Ray, Sweep, Point, Float],
) queries {
	type cast = limited[Ray, Float]
	all, unlimited := layers.All(), Float(Unlimited)
	var hits []Hit
	var neighbors []Neighbor
	return queries{
		"box":       each(ask.boxes, overlapping(in.AppendOverlapping)),
		"sphere":    each(ask.spheres, overlapping(in.AppendOverlapping)),
		"box-count": each(ask.boxes, func(v *Volume) int { return in.CountOverlapping(*v, all) }),
		"box-range": each(ask.boxes, func(v *Volume) int { return loop.overlapping(*v) }),

		"ray":     each(ask.rays, func(c *cast) int { return Found(in.Raycast(c.ray, c.maxT, all)) }),
		"ray-any": each(ask.rays, func(c *cast) int { return Found(c, in.RaycastAny(c.ray, c.maxT, all)) }),
		"ray-func": each(ask.rays, func(c *cast) int {
			return Found(in.RaycastFunc(c.ray, c.maxT, all, func(h Hit) (Hit, bool) { return h, true }))
		}),
		"ray-all": each(ask.rays, func(c *cast) int {
			hits = in.AppendRaycast(hits[:0], c.ray, c.maxT, all)
			return len(hits)
		}),
		"ray8":      each(ask.rays, func(c *cast) int { return loop.rayHits(c.ray, c.maxT, 8) }),
		"ray-range": each(ask.rays, func(c *cast) int { return loop.rayHits(c.ray, c.maxT, everything) }),

		"sweep": each(ask.sweeps, func(s *Sweep) int { return Found(in.Shapecast(*s, all)) }),
		"sweep-all": each(ask.sweeps[:len(ask.sweeps)/10], func(s *Sweep) int {
			hits = in.AppendShapecast(hits[:0], *s, all)
			return len(hits)
		}),
		"sweep-range": each(ask.sweeps[:len(ask.sweeps)/10], func(s *Sweep) int { return loop.sweepHits(*s, everything) }),

		"nearest":      each(ask.points, func(p *Point) int { return Found(in.Nearest(*p, unlimited, all)) }),
		"nearest-rare": each(ask.points, func(p *Point) int { return Found(in.Nearest(*p, unlimited, rareLayer)) }),
		"nearest8": each(ask.points, func(p *Point) int {
			neighbors = in.AppendNearest(neighbors[:0], *p, 8, unlimited, all)
			return len(neighbors)
		}),
		"neighbors8":    each(ask.points, func(p *Point) int { return loop.neighbors(*p, 8) }),
		"neighbors-all": each(ask.points[:fewQueries], func(p *Point) int { return loop.neighbors(*p, everything) }),
		"refuse-all": each(ask.points[:fewQueries], func(p *Point) (offered int) {
			in.NearestFunc(*p, unlimited, all, func(Neighbor) bool {
				offered++
				return false
			})
			return offered
		}),
	}
}

// searcher32 is what Grid and Snapshot have in common.
type searcher32[Hit, Neighbor any] interface {
	searcher[geom.Volume, ray.Ray, shapecast.Sweep, geom.Vec3, float32, Hit, Neighbor]
	AppendClosestHits([]Hit, []ray.Ray, float32, layers.Mask) []Hit
	AppendSlide([]Hit, shapecast.Sweep, layers.Mask) ([]Hit, geom.Vec3)
}

// questions32 returns the scene's queries for a Grid or a Snapshot.
func (s *Subject) questions32() (ask questions[geom.Volume, ray.Ray, shapecast.Sweep, geom.Vec3, float32]) {
	ask.boxes = volumes(s.Queries, func(q *scenes.Query) geom.AABB { return q.Box })
	ask.spheres = volumes(s.Queries, Sphere)
	ask.sweeps = Sweeps(s.last(), s.Queries)
	for _, q := range s.Queries {
		ask.rays = append(ask.rays, limited[ray.Ray, float32]{q.Ray, q.MaxT})
		ask.points = append(ask.points, q.Ray.Origin)
	}
	return ask
}

// allQueries returns the queries of a Grid or a Snapshot.
func allQueries[Hit, Neighbor any](s *Subject, in searcher32[Hit, Neighbor], loop loops32, hitT func(Hit) float32) queries {
	search := overlapping(in.AppendOverlapping)
	timed := commonQueries(in, loop, s.questions32())
	maps.Copy(timed, s.frustumQueries(func(f *geom.Frustum) int {
		var v geom.Volume = f
		return search(&v)
	}))
	timed["cone"] = func() Result { return Each(volumes(s.Queries, Cone), search) }
	timed["batch"] = func() Result { return batch(s.Queries, in.AppendClosestHits, hitT) }
	maps.Copy(timed, turnedQueries("", s.Queries, 1, search))
	maps.Copy(timed, turnedQueries("long-", s.Queries[:len(s.Queries)/50], 10, search))
	timed["step"] = func() Result {
		return Each(s.steps(), func(step *shapecast.Sweep) int { return Found(in.Shapecast(*step, layers.All())) })
	}
	timed["slide"] = func() Result {
		var stops []Hit
		return Each(s.steps(), func(step *shapecast.Sweep) int {
			stops, _ = in.AppendSlide(stops[:0], *step, layers.All())
			return len(stops)
		})
	}
	return timed
}

// batch times casting all the rays in one call. They must share a maxT, so a ray that is
// longer or shorter than the first has its direction scaled.
func batch[Hit any](asked []scenes.Query, cast func([]Hit, []ray.Ray, float32, layers.Mask) []Hit, hitT func(Hit) float32) (r Result) {
	maxT, rays := asked[0].MaxT, make([]ray.Ray, len(asked))
	for i, q := range asked {
		rays[i] = ray.Ray{Origin: q.Ray.Origin, Dir: q.Ray.Dir.Scale(q.MaxT / maxT)}
	}
	var hits []Hit
	r.Nanoseconds = timing.Median(func() { hits = cast(hits[:0], rays, maxT, layers.All()) }) / float64(len(rays))
	for _, h := range hits {
		if hitT(h) <= maxT {
			r.Count++
		}
	}
	return r
}

// turnedQueries times search on capsules and oriented boxes of a length, and on the boxes around them.
func turnedQueries(prefix string, asked []scenes.Query, length float32, search func(*geom.Volume) int) queries {
	shaped := func(shape func(*scenes.Query) geom.Volume) func() Result {
		return func() Result { return Each(volumes(asked, shape), search) }
	}
	return queries{
		prefix + "capsule":         shaped(func(q *scenes.Query) geom.Volume { return capsule(q, length) }),
		prefix + "capsule-bounds":  shaped(func(q *scenes.Query) geom.Volume { return aroundCapsule(capsule(q, length)) }),
		prefix + "oriented":        shaped(func(q *scenes.Query) geom.Volume { return orientedBox(q, length) }),
		prefix + "oriented-bounds": shaped(func(q *scenes.Query) geom.Volume { return aroundOrientedBox(orientedBox(q, length)) }),
	}
}

// frustumQueries times search on views that see a tenth, half and all of the scene.
func (s *Subject) frustumQueries(search func(*geom.Frustum) int) queries {
	seeing := func(fraction float64) func() Result {
		return func() Result { return Each([]geom.Frustum{View(s.grid(), fraction)}, search) }
	}
	return queries{"frustum-tenth": seeing(0.1), "frustum-half": seeing(0.5), "frustum-all": seeing(1)}
}

// each is [Each], for later.
func each[Q any](queries []Q, ask func(*Q) int) func() Result {
	return func() Result { return Each(queries, ask) }
}

// overlapping turns an AppendOverlapping method into a query that counts its results.
func overlapping[Volume any](search func([]uint64, Volume, layers.Mask) []uint64) func(*Volume) int {
	var ids []uint64
	all := layers.All()
	return func(v *Volume) int {
		ids = search(ids[:0], *v, all)
		return len(ids)
	}
}

// volumes makes a shape of each query. They become interfaces now, which may
// allocate, and not while they are timed.
func volumes[V geom.Volume](queries []scenes.Query, shape func(*scenes.Query) V) []geom.Volume {
	made := make([]geom.Volume, len(queries))
	for i := range queries {
		made[i] = shape(&queries[i])
	}
	return made
}

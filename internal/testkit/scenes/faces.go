package scenes

import (
	"math"
	"slices"

	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
)

// OfFaces returns two recipes for the boxes around the faces of a mesh, of which
// there must be at least one. In NAME-near a query starts beside a face, as in the
// standard scenes. In NAME-far it starts anywhere within the mesh's bounds, as a
// camera does, and its ray aims at a face.
func OfFaces(name string, faces []geom.AABB) []Recipe {
	return nearAndFar(name, len(faces), 0, func(dice, int) []geom.AABB { return faces })
}

func nearAndFar(name string, size int, stream uint64, makeFaces func(d dice, n int) []geom.AABB) []Recipe {
	recipe := func(suffix string, pick func(near, far []Query) []Query) Recipe {
		return Recipe{Name: name + suffix, Size: size, stream: stream, layout: func(d dice, n int) layout {
			faces := makeFaces(d, n)
			return layout{faces: faces, queries: pick(queriesOfFaces(d, faces))}
		}}
	}
	return []Recipe{
		recipe("-near", func(near, _ []Query) []Query { return near }),
		recipe("-far", func(_, far []Query) []Query { return far }),
	}
}

func queriesOfFaces(d dice, faces []geom.AABB) (near, far []Query) {
	bounds, longestSides := faces[0], make([]float64, len(faces))
	for i, face := range faces {
		bounds = bounds.Union(face)
		sides := widened(face.Max).sub(widened(face.Min))
		longestSides[i] = slices.Max(sides[:])
	}
	slices.Sort(longestSides)
	unit := longestSides[len(faces)/2]
	lo, hi := widened(bounds.Min), widened(bounds.Max)
	size := hi.sub(lo)

	heading := func(length float64) vec {
		v := d.heading(1)
		if size[2] < unit { // the mesh is a flat map, so queries stay in its plane
			v[2] = 0
		}
		return v.withLength(length)
	}
	draw := func(isFar bool) []Query {
		queries := make([]Query, QueryCount)
		for i := range queries {
			index := d.IntN(len(faces))
			target := widened(faces[index].Min).add(widened(faces[index].Max)).scale(0.5)
			at, direction, length := target.add(heading(2*unit)), heading(1), 100*unit
			if isFar {
				at = vec{d.between(lo[0], hi[0]), d.between(lo[1], hi[1]), d.between(lo[2], hi[2])}
				direction = target.sub(at).withLength(1)
				length = math.Hypot(size[0], math.Hypot(size[1], size[2]))
			}
			queries[i] = Query{
				Box:  box(at, splat(2*unit)),
				Ray:  ray.Ray{Origin: at.rounded(), Dir: direction.rounded()},
				MaxT: float32(length),
				Near: index,
			}
		}
		return queries
	}
	near = draw(false)
	return near, draw(true)
}

package main

import (
	"github.com/spatial/spatial"
	"github.com/spatial/spatial/examples/internal/exact"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/ray"
	"github.com/spatial/spatial/shapecast"
)

const (
	bulletSpeed  = 600 // 10 meters a step, which is 100 times the thickness of a wall
	bulletRadius = 0.01
	bulletMass   = 0.005
	volley       = 20 // bullets
)

type bullet struct{ position, velocity geom.Vec3 }

// fire shoots a volley down into the bin, from just below its rim.
func (s *sim) fire() {
	muzzle := geom.V(0, binHeight-1, 0)
	for range volley {
		target := s.dice.Offset(1.5 * binReach(len(s.balls)))
		s.bullets = append(s.bullets, bullet{muzzle, target.Sub(muzzle).Normalize().Scale(bulletSpeed)})
		s.fired++
	}
}

// moveBullets stops each bullet at the first thing on its path. It tests the whole
// path and not just its end, so no speed carries a bullet through anything.
func (s *sim) moveBullets() {
	snapshot := s.broad.world.Snapshot()
	defer snapshot.Release()
	flying := s.bullets[:0]
	for _, b := range s.bullets {
		path := ray.Ray{Origin: b.position, Dir: b.velocity.Scale(dt)}
		sweep := shapecast.Sweep{Box: geom.Point(b.position).Grow(bulletRadius), Motion: path.Dir}

		first, hit := snapshot.ShapecastFunc(sweep, solid, func(h spatial.Hit[key]) (_ spatial.Hit[key], ok bool) {
			if h.Key < 0 {
				return h, true // a wall is its box
			}
			h.T, h.Normal, ok = exact.Raycast(path, s.balls[h.Key].target())
			return h, ok
		})

		switch {
		case !hit:
			flying = append(flying, bullet{path.At(1), b.velocity})
		case first.Key < 0:
			s.wallHits++
		default:
			struck := &s.balls[first.Key]
			struck.velocity = struck.velocity.Add(b.velocity.Scale(bulletMass))
			s.sleep.wake(first.Key)
			s.ballHits++
		}
	}
	s.bullets = flying
}

// target returns where the center of a bullet is when it touches b.
func (b ball) target() geom.Sphere {
	return geom.Sphere{Center: b.Center, Radius: b.Radius + bulletRadius}
}

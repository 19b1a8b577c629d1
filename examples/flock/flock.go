package main

import (
	"math"

	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/particles"
)

// Lengths are in meters, and speeds in meters a tick.
const (
	sight   = 5   // how far a bird sees
	comfort = 2   // it avoids birds that are closer than this
	speed   = 0.5 // every bird's
	room    = 8   // square meters of sky for each, so that it sees about ten others

	// The weights of Reynolds's three rules.
	alignment  = 0.3   // fly as the neighbors do
	cohesion   = 0.005 // fly toward their middle
	separation = 0.03  // fly away from those that are too close
)

// flock is birds in a square sky that wraps around, which makes it a torus.
type flock struct {
	side       float32
	positions  []geom.Vec3
	velocities []geom.Vec3
	steered    []geom.Vec3 // the next velocities

	cloud     *particles.Cloud
	neighbors particles.Lists
}

// newFlock scatters birds that fly in all directions.
func newFlock(birds, workers int) *flock {
	f := &flock{side: float32(math.Sqrt(float64(birds) * room)), steered: make([]geom.Vec3, birds)}
	f.cloud = particles.New(particles.Options{Period: geom.V(f.side, f.side, 0), Workers: workers})
	d := dice.New(1)
	for range birds {
		f.positions = append(f.positions, geom.V(d.Between(0, f.side), d.Between(0, f.side), 0))
		f.velocities = append(f.velocities, geom.V(d.Between(-1, 1), d.Between(-1, 1), 0).Normalize().Scale(speed))
	}
	return f
}

// look finds the birds that each one sees.
func (f *flock) look() error {
	if err := f.cloud.Rebuild(f.positions, sight); err != nil {
		return err
	}
	f.cloud.Fill(&f.neighbors)
	return nil
}

// fly steers every bird by what it saw, and then moves them all.
func (f *flock) fly() {
	for bird := range f.positions {
		f.steered[bird] = f.steer(bird)
	}
	f.velocities, f.steered = f.steered, f.velocities

	// The cloud takes positions outside the period too. Bringing them back keeps them small,
	// and so precise. The offset from the middle of the sky does that.
	middle := geom.V(f.side/2, f.side/2, 0)
	for bird, p := range f.positions {
		f.positions[bird] = middle.Add(f.cloud.Offset(middle, p.Add(f.velocities[bird])))
	}
}

// steer returns a bird's next velocity.
func (f *flock) steer(bird int) geom.Vec3 {
	velocity, neighbors := f.velocities[bird], f.neighbors.Of(bird)
	if len(neighbors) == 0 {
		return velocity
	}
	var along, toward, away geom.Vec3
	for _, other := range neighbors {
		// A plain difference would point the long way round to a neighbor across the seam.
		offset := f.cloud.Offset(f.positions[bird], f.positions[other])
		along = along.Add(f.velocities[other].Sub(velocity))
		toward = toward.Add(offset)
		if offset.Dot(offset) < comfort*comfort {
			away = away.Sub(offset.Normalize())
		}
	}
	share := 1 / float32(len(neighbors))
	turn := along.Scale(alignment * share).Add(toward.Scale(cohesion * share)).Add(away.Scale(separation))
	return velocity.Add(turn).Normalize().Scale(speed)
}

// survey returns how many birds each saw on average, and how well they agree with those on
// a heading. That is the mean cosine of the angle between two: 0 for chance, and 1 for all alike.
func (f *flock) survey() (seen, agreement float64) {
	for bird, velocity := range f.velocities {
		for _, other := range f.neighbors.Of(bird) {
			seen++
			agreement += float64(velocity.Dot(f.velocities[other]) / (speed * speed))
		}
	}
	return seen / float64(len(f.velocities)), agreement / seen
}

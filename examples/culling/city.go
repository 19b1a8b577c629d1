package main

import (
	"github.com/spatial/spatial/examples/internal/dice"
	"github.com/spatial/spatial/examples/internal/exact"
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/hashgrid"
	"github.com/spatial/spatial/layers"
	"github.com/spatial/spatial/ray"
)

const blockSize = 44 // meters, from the middle of one street to that of the next

type kind int

const (
	pavement kind = iota
	building
	car
	trunk
	crown // of a tree: the sphere that fills its box
	kinds
)

type prop struct {
	kind   kind
	bounds geom.AABB
}

func (p prop) sphere() geom.Sphere {
	return geom.Sphere{Center: p.bounds.Center(), Radius: (p.bounds.Max.Y - p.bounds.Min.Y) / 2}
}

type city struct {
	reach float32 // from the middle to an edge
	props []prop
	grid  hashgrid.Grid
}

// newCity builds a square city, so many blocks across.
func newCity(blocks int) (*city, error) {
	c, d := &city{reach: float32(blocks) * blockSize / 2}, dice.New(1)
	for i := range blocks * blocks {
		slot := geom.V(float32(i%blocks)+0.5, 0, float32(i/blocks)+0.5)
		c.addBlock(slot.Scale(blockSize).Sub(geom.V(c.reach, 0, c.reach)), d)
	}
	return c, c.index()
}

// index builds the grid. The city never changes, so once is enough.
func (c *city) index() error {
	proxies := make([]hashgrid.Proxy, len(c.props))
	for i, p := range c.props {
		proxies[i] = hashgrid.Proxy{ID: uint64(i), Bounds: p.bounds, Layers: layers.Of(int(p.kind))}
	}
	return c.grid.Rebuild(proxies)
}

// pick returns the first prop on a ray. The grid offers the boxes that the ray
// enters, and a crown is hit only if its sphere is.
func (c *city) pick(r ray.Ray, maxT float32) (hashgrid.Hit, bool) {
	return c.grid.RaycastFunc(r, maxT, layers.All(), func(h hashgrid.Hit) (hashgrid.Hit, bool) {
		ok := true
		if p := c.props[h.Index]; p.kind == crown {
			h.T, h.Normal, ok = exact.Raycast(r, p.sphere())
		}
		return h, ok
	})
}

// addBlock adds 20 props: a pavement, four buildings, five trees of two parts each,
// and five cars.
func (c *city) addBlock(middle geom.Vec3, d dice.Dice) {
	stand := func(k kind, offset geom.Vec3, width, height, depth float32) {
		box := geom.AABB{Min: geom.V(-width/2, 0, -depth/2), Max: geom.V(width/2, height, depth/2)}
		c.props = append(c.props, prop{k, box.Translate(middle.Add(offset))})
	}
	stand(pavement, geom.Vec3{}, 35, 0.2, 35)

	tallest := d.Between(8, 18)
	if d.OneIn(7) {
		tallest = 45
	}
	for _, lot := range []geom.Vec3{{X: -7, Z: -7}, {X: 7, Z: -7}, {X: -7, Z: 7}, {X: 7, Z: 7}} {
		stand(building, lot, d.Between(8, 12), d.Between(4, tallest), d.Between(8, 12))
	}

	for i := range 5 {
		along, across := float32(6*i-12), d.Between(3, 5)
		tree := geom.V(along, 0, 15.5)
		if d.OneIn(2) {
			tree = geom.V(15.5, 0, along)
		}
		stand(trunk, tree, 0.5, 2.5, 0.5)
		stand(crown, tree.Add(geom.V(0, 2, 0)), across, across, across)

		if lane := []float32{-20, 20}[d.IntN(2)]; d.OneIn(2) {
			stand(car, geom.V(along, 0, lane), 4.2, 1.4, 1.8)
		} else {
			stand(car, geom.V(lane, 0, along), 1.8, 1.4, 4.2)
		}
	}
}

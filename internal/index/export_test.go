package index

import (
	"github.com/spatial/spatial/geom"
	"github.com/spatial/spatial/layers"
)

// The test kit imports this package by way of hashgrid, so tests that use it must be
// outside. These are the parts that they look at.

type (
	Census = census
	Tree   = tree
	Node   = node
	Plan   = plan
	Center = center
)

const FirstID, InvalidID, UnfitID = firstID, invalidID, unfitID

var (
	AppendCrowded = appendCrowded
	ChoosePlan    = choosePlan
	Grown         = grown
	NoCells       = noCells
)

// LastTree returns the tree of the last level.
func (g *Grid) LastTree() Tree { return g.levels[len(g.levels)-1].tree }

// TakeTree makes every search of an optimized grid go down its tree, or none.
func (g *Grid) TakeTree(always bool) {
	route := startKinds(0)
	if always && g.optimized.built {
		route = anywhere
	}
	g.optimized.forCasts, g.optimized.forBatches, g.optimized.forNearest = route, route, route
}

// TakesTree reports whether a cast from p goes down the optimized tree.
func (g *Grid) TakesTree(p geom.Vec3) bool { return g.takesTree(g.optimized.forCasts, &p) }

// NearestWork returns the work of finding the eight nearest, by the optimized tree if there is one.
func (g *Grid) NearestWork(p geom.Vec3, mask layers.Mask) int64 {
	return int64(g.tryNearest(p, mask, g.optimized.built))
}

// TrialWork returns the work of choosing the routes of an optimized grid.
func (g *Grid) TrialWork() int64 { return int64(g.chooseRoutes()) }

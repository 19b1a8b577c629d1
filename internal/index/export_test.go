package index

// The test kit imports this package by way of hashgrid, so tests that use it must be
// outside. These are the parts that they look at.

type (
	Census    = census
	Tree      = tree
	Node      = node
	Plan      = plan
	Center    = center
	SliceRoom = sliceRoom
)

const FirstID, InvalidID, UnfitID = firstID, invalidID, unfitID

var (
	AppendCrowded = appendCrowded
	SingleLeaf    = singleLeaf
	ChoosePlan    = choosePlan
	Grown         = grown
	NoCells       = noCells
)

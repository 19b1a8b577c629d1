// Asm generates the AVX2 passes, with avo. Each function that main calls writes the pass of
// the same name in package kernel, whose portable form says what it must do. The program in
// the folder dispatch writes the Go code that calls them.
//
// Operands are in Go's order: the destination comes last, and a comparison or subtraction
// takes its second operand first. Helpers such as add and sub take theirs in the usual order.
package main

import . "github.com/mmcloughlin/avo/build"

//go:generate go run ./dispatch ..

// The purego tag lets this program build before its output exists.
//go:generate go run -tags purego . -out ../avx2_amd64.s

func main() {
	Package("github.com/spatial/spatial/internal/kernel")
	ConstraintExpr("!purego")
	packTable, firstsTable = newPackTable(), newFirstsTable()

	gaps()
	classify()
	tally()
	scatter()
	locate()
	expand()
	count()
	distribute()

	countLater()
	meet()
	listMeetings()
	cross()
	overlaps()
	verify()

	cells()
	match()
	filter()
	scan()
	guessInSphere()
	guessInCone()
	keepInPlanes()
	guessInCapsule()
	guessInSlabs()

	aim()
	matchBeam()
	intersect()

	listNearCells()
	estimate()
	cutoff()
	selectEstimates()
	measure()
	order()

	descend()
	descendEach()
	gather()
	gatherItems()
	prefetch()
	weighCuts()

	locateChunks()

	boundParticles()
	locateParticles()
	gatherParticles()
	listNeighbors()
	pairNeighbors()

	Generate()
}

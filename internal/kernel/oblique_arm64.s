//go:build !purego

#include "search_arm64.h"

// Each vector has an axis in each of its first three lanes, and zero in the last.
#define vAxesMask 8
#define vZero     9

#define LOAD_MASKS \
	VMOVQ $-1, $0xffffffff, V(vAxesMask) \
	ZERO4(vZero)

// NEXT_BOX loads the next item's box, as offsets from a point.
#define NEXT_BOX(origin) \
	MOVW.P 4(rSlots), rSlot                         \
	MADD   rItemSize, rItems, rSlot, rItem          \
	LOAD_BOX(Proxy_Bounds, rItem, vItemLo, vItemHi) \
	FSUB4(origin, vItemLo, vItemLo)                 \
	FSUB4(origin, vItemHi, vItemHi)                 \
	AND4(vAxesMask, vItemLo, vItemLo)               \
	AND4(vAxesMask, vItemHi, vItemHi)

// SUM puts the sum of the lanes of v in each, and DOT does so for a product.
#define SUM(v) \
	FADDP4(v, v, v) \
	FADDP4(v, v, v)

#define DOT(a, b, d) \
	FMUL4(a, b, d) \
	SUM(d)

#define vClosest 4 // point of the box, and then the line to it
#define vShare   5 // of the segment, at its closest point
#define vBegins  6
#define vEnds    7

#define vStart     14
#define vAlong     15 // the segment
#define vPerLength 16
#define vInner     17
#define vOuter     18
#define vOne       19

// These are capsuleLimits.
#define vError       20
#define vLeastMargin 21
#define vLargest     22
#define vHalf        23

// ON_SEGMENT sets vShare from vClosest, or to zero for a NaN.
#define ON_SEGMENT \
	DOT(vClosest, vPerLength, vShare) \
	FMAXNM4(vZero, vShare, vShare)    \
	FMIN4(vOne, vShare, vShare)

#define ON_BOX \
	FMUL4(vShare, vAlong, vClosest)      \
	FMAXNM4(vItemLo, vClosest, vClosest) \
	FMINNM4(vItemHi, vClosest, vClosest)

// func guessInCapsuleNEON(found *Slots, n int, items []Item, c *geom.Capsule) (kept, doubts int)
TEXT ·guessInCapsuleNEON(SB), NOSPLIT, $0-64
	MOVD  found+0(FP), rSlots
	MOVD  n+8(FP), rLeft
	MOVD  items_base+16(FP), rItems
	MOVD  c+40(FP), rItem
	BEGIN_KEEPING
	MOVD  ZR, rDoubts
	CBZ   rLeft, done
	LOAD_MASKS
	MOVD  $·capsuleLimits(SB), rTemp
	VLD4R (rTemp), [X32(vError), X32(vLeastMargin), X32(vLargest), X32(vHalf)]
	FADD4(vHalf, vHalf, vOne)

	// A capsule has the layout of a box, followed by its radius.
	LOAD_BOX(0, rItem, vStart, vAlong)
	LANE(3, vAlong, vOuter)
	FSUB4(vStart, vAlong, vAlong)
	AND4(vAxesMask, vAlong, vAlong)
	DOT(vAlong, vAlong, vPerLength)
	FDIV4(vPerLength, vOne, vPerLength)
	FMUL4(vAlong, vPerLength, vPerLength)

	// The margin is NaN if the capsule is too large.
	FABS4(vAlong, vBegins)
	SUM(vBegins)
	FADD4(vOuter, vBegins, vBegins)
	FCMGE4(vBegins, vLargest, vEnds)
	FMUL4(vError, vBegins, vBegins)
	FADD4(vLeastMargin, vBegins, vBegins)
	ORN4(vEnds, vBegins, vBegins)
	FSUB4(vBegins, vOuter, vInner)
	FADD4(vBegins, vOuter, vOuter)

slot:
	NEXT_BOX(vStart)
	FADD4(vItemHi, vItemLo, vClosest)
	FMUL4(vHalf, vClosest, vClosest)
	ON_SEGMENT
	ON_BOX
	ON_SEGMENT
	ON_BOX
	ON_SEGMENT
	FMLS4(vShare, vAlong, vClosest)

	FMUL4(vClosest, vItemLo, vItemLo)
	FMUL4(vClosest, vItemHi, vItemHi)
	FMIN4(vItemHi, vItemLo, vBegins)
	SUM(vBegins)
	DOT(vClosest, vAlong, vEnds)
	FMAX4(vZero, vEnds, vEnds)
	FSUBS  F(vEnds), F(vBegins)
	DOT(vClosest, vClosest, vClosest)
	FSQRTS F(vClosest), F(vClosest)
	FCMPS  F(vClosest), F(vInner)
	CSET   GT, rInside
	FADDS  F(vLeastMargin), F(vClosest)
	FMULS  F(vOuter), F(vClosest)
	FCMPS  F(vClosest), F(vBegins)
	KEEP_GUESS
	SUB    $1, rLeft
	CBNZ   rLeft, slot

done:
	MOVD rCount, kept+48(FP)
	MOVD rDoubts, doubts+56(FP)
	RET

#define rGroups     R12
#define rGroupCount R13
#define rGroup      R14
#define rGroupsLeft R15

// Once a box is in these, each vector has a slab in each lane.
#define vMiddleX 17
#define vMiddleY 18
#define vMiddleZ 19
#define vHalfX   20
#define vHalfY   21
#define vHalfZ   22

#define vCenter   14
#define vExtent   15
#define vBackward 16
#define vNearest  24
#define vInside   25
#define vOutside  10

// These take half of a slabLanes.
#define vX     4
#define vY     5
#define vZ     6
#define vReach 7

// func guessInSlabsNEON(found *Slots, n int, items []Item, bounds *[2][4]float32, groups []slabLanes) (kept, doubts int)
TEXT ·guessInSlabsNEON(SB), NOSPLIT, $0-88
	MOVD found+0(FP), rSlots
	MOVD n+8(FP), rLeft
	MOVD items_base+16(FP), rItems
	MOVD bounds+40(FP), rTemp
	VLD1 (rTemp), [X32(vCenter), X32(vExtent)]
	MOVD groups_base+48(FP), rGroups
	MOVD groups_len+56(FP), rGroupCount
	BEGIN_KEEPING
	MOVD ZR, rDoubts
	LOAD_MASKS
	FNEG4(vExtent, vBackward)
	SPREAD(0x3f000000, vHalf)

slot:
	NEXT_BOX(vCenter)
	FMAXNM4(vBackward, vItemLo, vItemLo)
	FMINNM4(vExtent, vItemHi, vItemHi)
	FMUL4(vHalf, vItemLo, vItemLo)
	FMUL4(vHalf, vItemHi, vItemHi)
	FADD4(vItemLo, vItemHi, vNearest)
	FSUB4(vItemLo, vItemHi, vItemHi)
	LANE(0, vNearest, vMiddleX)
	LANE(1, vNearest, vMiddleY)
	LANE(2, vNearest, vMiddleZ)
	LANE(0, vItemHi, vHalfX)
	LANE(1, vItemHi, vHalfY)
	LANE(2, vItemHi, vHalfZ)
	ORN4(vZero, vZero, vInside)
	ZERO4(vOutside)
	MOVD rGroups, rGroup
	MOVD rGroupCount, rGroupsLeft

group:
	VLD1.P 64(rGroup), [X32(vX), X32(vY), X32(vZ), X32(vReach)]
	FMUL4(vMiddleX, vX, vNearest)
	FMLA4(vMiddleY, vY, vNearest)
	FMLA4(vMiddleZ, vZ, vNearest)
	FABS4(vNearest, vNearest)
	ORR4(vReach, vReach, vItemLo)
	VLD1.P 64(rGroup), [X32(vX), X32(vY), X32(vZ), X32(vReach)]
	FMLS4(vHalfX, vX, vNearest)
	FMLS4(vHalfY, vY, vNearest)
	FMLS4(vHalfZ, vZ, vNearest)
	FCMGT4(vNearest, vItemLo, vItemLo)
	FCMGT4(vReach, vNearest, vReach)
	AND4(vItemLo, vInside, vInside)
	ORR4(vReach, vOutside, vOutside)
	SUB    $1, rGroupsLeft
	CBNZ   rGroupsLeft, group

	NARROW(vOutside, vInside, vInside)
	GET2(vInside, 0)
	CMN  $1, rTemp
	CSET EQ, rInside
	GET2(vInside, 1)
	UBFX $0, rTemp, $63, rTemp // without its sign, this is positive if the box is outside any slab
	CMP  $0, rTemp
	KEEP_GUESS
	SUB  $1, rLeft
	CBNZ rLeft, slot

	MOVD rCount, kept+72(FP)
	MOVD rDoubts, doubts+80(FP)
	RET

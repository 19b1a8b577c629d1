//go:build !purego

#include "neon_arm64.h"

// One box of the group is in every lane, and each lane takes one share of the others.

#define rOut    R0
#define rBox    R1
#define rBoxes  R2 // of the group that are left
#define rOther  R3
#define rOthers R4 // groups that are left
#define rRow    R5 // the size of a row of Boxes

#define vMinX 0
#define vMinY 1
#define vMinZ 2
#define vMaxX 3
#define vMaxY 4
#define vMaxZ 5

#define vFirst   6 // four of the others
#define vSecond  7
#define vGap     8 // to each of them
#define vGap2    9
#define vLeast   10
#define vAllBits 11

#define WIDEN \
	SMAX4(vFirst, vGap, vGap) \
	SMAX4(vSecond, vGap2, vGap2)

// ABOVE takes in the next row of the others, which is a minimum.
#define ABOVE(max) \
	VLD1.P 32(rOther), [X32(vFirst), X32(vSecond)] \
	FSUB4(max, vFirst, vFirst)                     \
	FSUB4(max, vSecond, vSecond)                   \
	WIDEN

// BELOW is ABOVE for a maximum.
#define BELOW(min) \
	VLD1.P 32(rOther), [X32(vFirst), X32(vSecond)] \
	FSUB4(vFirst, min, vFirst)                     \
	FSUB4(vSecond, min, vSecond)                   \
	WIDEN

#define TAKE_LEAST(gap) \
	ADD4(vAllBits, gap, gap) \
	UMIN4(gap, vLeast, vLeast)

#define STORE_SHARE(share) \
	GET4(vLeast, share) \
	MOVW rTemp, (share*4*const_Group)(rOut)

// func gapsNEON(out *[Shares][Group]uint32, group *Boxes, others []Boxes)
TEXT ·gapsNEON(SB), NOSPLIT, $0-40
	MOVD  out+0(FP), rOut
	MOVD  group+8(FP), rBox
	MOVD  $const_Group, rBoxes
	MOVD  $(4*const_Group), rRow
	SPREAD(-1, vAllBits)

box:
	VLD1R.P (rBox)(rRow), [X32(vMinX)]
	VLD1R.P (rBox)(rRow), [X32(vMinY)]
	VLD1R.P (rBox)(rRow), [X32(vMinZ)]
	VLD1R.P (rBox)(rRow), [X32(vMaxX)]
	VLD1R.P (rBox)(rRow), [X32(vMaxY)]
	VLD1R.P (rBox)(rRow), [X32(vMaxZ)]
	SPREAD(-1, vLeast)
	MOVD    others_base+16(FP), rOther
	MOVD    others_len+24(FP), rOthers
	CBZ     rOthers, store

other:
	ZERO4(vGap)
	ZERO4(vGap2)
	ABOVE(vMaxX)
	ABOVE(vMaxY)
	ABOVE(vMaxZ)
	BELOW(vMinX)
	BELOW(vMinY)
	BELOW(vMinZ)
	TAKE_LEAST(vGap)
	TAKE_LEAST(vGap2)
	SUB   $1, rOthers
	CBNZ  rOthers, other

store:
	STORE_SHARE(0)
	STORE_SHARE(1)
	STORE_SHARE(2)
	STORE_SHARE(3)
	ADD  $4, rOut
	SUB  $(Boxes__size-4), rBox // back to the first row, one box on
	SUB  $1, rBoxes
	CBNZ rBoxes, box
	RET

//go:build !purego

#include "neon_arm64.h"

#define rOut    R0
#define rFirst  R1 // the start of the output
#define rEnds   R2
#define rPoints R3 // how many are left to search around
#define rSelf   R4
#define rCount  R5
#define rLeft   R6
#define rPlain  R7
#define rLater  R8
#define rFrom   R9

// The arrays of the particles, and the next element of each to test.
#define rXs      R10
#define rYs      R11
#define rZs      R12
#define rIndexes R13
#define rX       R14
#define rY       R15
#define rZ       R16
#define rIndex   R17

// A step has two vectors for each axis.
#define vX  0
#define vX2 1
#define vY  2
#define vY2 3
#define vZ  4
#define vZ2 5

#define vCenterX 6
#define vCenterY 7
#define vCenterZ 8
#define vPeriodX 9
#define vPeriodY 10
#define vPeriodZ 11
#define vAroundX 12 // the period less the center
#define vAroundY 13
#define vAroundZ 14
#define vScale4  15
#define vSquare  16 // of the radius
#define vWeights 17
#define vNaN     18
#define vBack    19
#define vForth   20

#define LOAD_EIGHT \
	VLD1.P 32(rX), [X32(vX), X32(vX2)] \
	VLD1.P 32(rY), [X32(vY), X32(vY2)] \
	VLD1.P 32(rZ), [X32(vZ), X32(vZ2)]

// SHORT_WAY turns coordinates into the scaled magnitude of ShortWay, which is the least of the
// three ways that it compares.
#define SHORT_WAY(center, period, around, v) \
	FSUB4(v, period, vBack)     \
	FADD4(center, vBack, vBack) \
	FADD4(v, around, vForth)    \
	FABD4(center, v, v)         \
	FMIN4(vBack, v, v)          \
	FMIN4(vForth, v, v)         \
	FMUL4(vScale4, v, v)

// NEAR sets the lanes of x whose offsets are within the radius.
#define NEAR(x, y, z) \
	FMUL4(x, x, x) \
	FMUL4(y, y, y) \
	FMUL4(z, z, z) \
	FADD4(y, x, x) \
	FADD4(z, x, x) \
	FCMGE4(x, vSquare, x)

// APPEND_NEAR appends the indexes of those among eight offsets, and sets the flags to GT if more
// steps follow. The NaNs after the last point keep the lanes past it out.
#define APPEND_NEAR \
	NEAR(vX, vY, vZ)                            \
	NEAR(vX2, vY2, vZ2)                         \
	NARROW(vX2, vX, vX)                         \
	AND4(vWeights, vX, vX)                      \
	CHOOSE(vX)                                  \
	VLD1.P 32(rIndex), [X32(vX), X32(vX2)]      \
	TBL32(vOrder, vX, vY)                       \
	TBL32(vOrder2, vX, vY2)                     \
	VST1.P [X32(vY), X32(vY2)], (rOut)(rPacked) \
	SUBS   $8, rLeft

// func listNeighborsNEON(out []int32, ends []uint32, p *Particles, first int, s *ParticleSearch)
TEXT ·listNeighborsNEON(SB), NOSPLIT, $0-72
	MOVD  out_base+0(FP), rFirst
	MOVD  ends_base+24(FP), rEnds
	MOVD  ends_len+32(FP), rPoints
	MOVD  p+48(FP), rIndexes
	MOVD  first+56(FP), rSelf
	MOVD  s+64(FP), rFrom
	CBZ   rPoints, done
	MOVD  rFirst, rOut
	MOVD  Particles_X(rIndexes), rXs
	MOVD  Particles_Y(rIndexes), rYs
	MOVD  Particles_Z(rIndexes), rZs
	MOVD  Particles_Index(rIndexes), rIndexes
	MOVD  ParticleSearch_Count(rFrom), rCount
	MOVBU ParticleSearch_Plain(rFrom), rPlain
	MOVBU ParticleSearch_LaterOnly(rFrom), rLater
	VLD3R (rFrom), [X32(vPeriodX), X32(vPeriodY), X32(vPeriodZ)]
	LOAD_SPREAD(ParticleMetric_Scale(rFrom), vScale4)
	LOAD_SPREAD(ParticleMetric_Limit(rFrom), vSquare)
	SPREAD(-1, vNaN)
	LOAD_PACKING(8)
	VLD1  (rWeights), [X32(vWeights)]

point:
	LOAD_SPREAD((rXs)(rSelf<<2), vCenterX)
	LOAD_SPREAD((rYs)(rSelf<<2), vCenterY)
	LOAD_SPREAD((rZs)(rSelf<<2), vCenterZ)

	// For the moment the point is a NaN, so that it does not find itself.
	FMOVS F(vNaN), (rXs)(rSelf<<2)
	CMP   $0, rLater
	CSINC EQ, ZR, rSelf, rFrom
	ADD   rFrom<<2, rXs, rX
	ADD   rFrom<<2, rYs, rY
	ADD   rFrom<<2, rZs, rZ
	ADD   rFrom<<2, rIndexes, rIndex
	SUB   rFrom, rCount, rLeft
	CBZ   rPlain, periodic

plain:
	LOAD_EIGHT
	FSUB4(vCenterX, vX, vX)
	FSUB4(vCenterX, vX2, vX2)
	FSUB4(vCenterY, vY, vY)
	FSUB4(vCenterY, vY2, vY2)
	FSUB4(vCenterZ, vZ, vZ)
	FSUB4(vCenterZ, vZ2, vZ2)
	APPEND_NEAR
	BGT plain

next:
	FMOVS  F(vCenterX), (rXs)(rSelf<<2)
	SUB    rFirst, rOut, rTemp
	LSR    $2, rTemp
	MOVW.P rTemp, 4(rEnds)
	ADD    $1, rSelf
	SUB    $1, rPoints
	CBNZ   rPoints, point

done:
	RET

periodic:
	FSUB4(vCenterX, vPeriodX, vAroundX)
	FSUB4(vCenterY, vPeriodY, vAroundY)
	FSUB4(vCenterZ, vPeriodZ, vAroundZ)

eight:
	LOAD_EIGHT
	SHORT_WAY(vCenterX, vPeriodX, vAroundX, vX)
	SHORT_WAY(vCenterX, vPeriodX, vAroundX, vX2)
	SHORT_WAY(vCenterY, vPeriodY, vAroundY, vY)
	SHORT_WAY(vCenterY, vPeriodY, vAroundY, vY2)
	SHORT_WAY(vCenterZ, vPeriodZ, vAroundZ, vZ)
	SHORT_WAY(vCenterZ, vPeriodZ, vAroundZ, vZ2)
	APPEND_NEAR
	BGT eight
	B   next

#define rRuns   R0
#define rSource R1
#define rTo     R2
#define rAt     R3

// COPY_EIGHT copies part of one array, at byte offsets.
#define COPY_EIGHT(from, to) \
	ADD  rFrom, from, rTemp           \
	VLD1 (rTemp), [X32(vX), X32(vX2)] \
	ADD  rAt, to, rTemp               \
	VST1 [X32(vX), X32(vX2)], (rTemp)

#define LOAD_ARRAYS(x, y, z, index) \
	MOVD Particles_X(rSource), x \
	MOVD Particles_Y(rSource), y \
	MOVD Particles_Z(rSource), z \
	MOVD Particles_Index(rSource), index

// func gatherParticlesNEON(dst, src *Particles, runs []ParticleRun, count int)
TEXT ·gatherParticlesNEON(SB), NOSPLIT, $0-48
	MOVD dst+0(FP), rSource
	LOAD_ARRAYS(rX, rY, rZ, rIndex)
	MOVD src+8(FP), rSource
	LOAD_ARRAYS(rXs, rYs, rZs, rIndexes)
	MOVD runs_base+16(FP), rRuns
	MOVD runs_len+24(FP), rLeft
	MOVD ZR, rAt
	CBZ  rLeft, done

run:
	LDPW.P 8(rRuns), (rFrom, rTo)
	LSL    $2, rFrom
	LSL    $2, rTo

eight:
	// An empty run is copied like a short one, which saves a branch that is hard to predict.
	COPY_EIGHT(rXs, rX)
	COPY_EIGHT(rYs, rY)
	COPY_EIGHT(rZs, rZ)
	COPY_EIGHT(rIndexes, rIndex)
	ADD  $32, rAt
	ADD  $32, rFrom
	SUBS rTo, rFrom, rTemp
	BLT  eight
	SUB  rTemp, rAt
	SUB  $1, rLeft
	CBNZ rLeft, run

done:
	ADD  rAt, rX
	SPREAD(0x7fc00000, vX) // NaN
	DUP4(vX2)
	VST1 [X32(vX), X32(vX2)], (rX)
	RET

#define rOwners R1
#define rLists  R4
#define rPages  R5

#define vOwner 6
#define vLower 2
#define vUpper 3

#define PAIR_FOUR(v) \
	SMIN4(vOwner, v, vLower) \
	SMAX4(vOwner, v, vUpper) \
	VST2.P [X32(vLower), X32(vUpper)], 32(rOut)

// func pairNeighborsNEON(out []Pair, owners []int32, lists []ParticleList, pages [][]int32)
TEXT ·pairNeighborsNEON(SB), NOSPLIT, $0-96
	MOVD out_base+0(FP), rOut
	MOVD owners_base+24(FP), rOwners
	MOVD lists_base+48(FP), rLists
	MOVD lists_len+56(FP), rPoints
	MOVD pages_base+72(FP), rPages
	CBZ  rPoints, done

list:
	VLD1R.P 4(rOwners), [X32(vOwner)]
	LDPW    ParticleList_From(rLists), (rFrom, rTo)
	MOVWU.P ParticleList__size(rLists), rIndex // its page
	ADD     rIndex<<1, rIndex // a slice is three words
	MOVD    (rPages)(rIndex<<3), rIndex
	ADD     rFrom<<2, rIndex
	SUB     rFrom, rTo, rLeft

eight:
	VLD1.P 32(rIndex), [X32(vX), X32(vX2)]
	PAIR_FOUR(vX)
	PAIR_FOUR(vX2)
	SUBS   $8, rLeft
	BGT    eight

	// Take back the pairs past the end of the list.
	ADD  rLeft<<3, rOut
	SUB  $1, rPoints
	CBNZ rPoints, list

done:
	RET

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

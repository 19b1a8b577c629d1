//go:build !purego

#include "neon_arm64.h"

#define rOut    R0
#define rBoxes  R1
#define rEnd    R2
#define rStride R3
#define rBox    R4
#define rBins   R5
#define rTable  R6
#define rBin    R7
#define rCount  R8
#define rLeft   R9
#define rCosts  R10
#define rAxes   R11

// The fourth lanes of these mean nothing.
#define vLo      0
#define vNegHi   1
#define vCenter  2
#define vLowest  3
#define vHighest 4
#define vPerUnit 5 // bins
#define vBinLo   6
#define vBinHi   7
#define vSides   8
#define vFaces   9

#define vUnit     10
#define vZero     11
#define vMaxSide  12
#define vGirth    13
#define vNextAxis 14
#define vInfinity 15

// A bin is the two vectors of a TreeBox, and then its count. The table has a row for each axis.
#define BIN_SHIFT 6
#define BIN_SIZE  (1<<BIN_SHIFT)
#define BIN_COUNT 32
#define ROW_SIZE  (const_MaxBins*BIN_SIZE)

// NEXT_BOX loads a box and its doubled center, and sets the flags to LO if more follow.
#define NEXT_BOX \
	VLD1.P (rBox)(rStride), [X32(vLo), X32(vNegHi)] \
	FSUB4(vNegHi, vLo, vCenter)                     \
	CMP    rEnd, rBox

#define CLEAR_BIN(axis) \
	FMOVQ F(vInfinity), (axis*ROW_SIZE)(rBin)    \
	FMOVQ F(vInfinity), (axis*ROW_SIZE+16)(rBin) \
	MOVD  ZR, (axis*ROW_SIZE+BIN_COUNT)(rBin)

// ADD_TO_BIN adds the box to the bin on one axis whose offset is in that lane of vCenter.
#define ADD_TO_BIN(axis) \
	GET4(vCenter, axis)                     \
	ADD  rTemp, rTable, rBin                \
	ADD  $(axis*ROW_SIZE), rBin             \
	VLD1 (rBin), [X32(vBinLo), X32(vBinHi)] \
	FMIN4(vLo, vBinLo, vBinLo)              \
	FMIN4(vNegHi, vBinHi, vBinHi)           \
	VST1 [X32(vBinLo), X32(vBinHi)], (rBin) \
	MOVD BIN_COUNT(rBin), rTemp             \
	ADD  $1, rTemp                          \
	MOVD rTemp, BIN_COUNT(rBin)

#define EMPTY_PILE \
	ORR4(vInfinity, vInfinity, vLo)    \
	ORR4(vInfinity, vInfinity, vNegHi) \
	MOVD ZR, rCount

// WEIGH adds the bin at rBin to the pile, and leaves the pile's cost in vFaces. The sides of an
// empty pile are negative, and count as zero.
#define WEIGH \
	VLD1   (rBin), [X32(vBinLo), X32(vBinHi)] \
	MOVD   BIN_COUNT(rBin), rTemp             \
	ADD    rTemp, rCount                      \
	FMIN4(vBinLo, vLo, vLo)                   \
	FMIN4(vBinHi, vNegHi, vNegHi)             \
	FADD4(vNegHi, vLo, vSides)                \
	FSUB4(vSides, vZero, vSides)              \
	FMUL4(vUnit, vSides, vSides)              \
	FMAX4(vZero, vSides, vSides)              \
	FMIN4(vMaxSide, vSides, vSides)           \
	TBL16(vNextAxis, vSides, vCenter)         \
	FMUL4(vGirth, vSides, vFaces)             \
	FADD4(vCenter, vFaces, vFaces)            \
	FMUL4(vSides, vFaces, vFaces)             \
	LANE(2, vFaces, vSides)                   \
	FADDP4(vFaces, vFaces, vFaces)            \
	FADDS  F(vSides), F(vFaces)               \
	SCVTFS rCount, F(vSides)                  \
	FMULS  F(vSides), F(vFaces)

// func weighCutsNEON(out *Cuts, boxes []TreeBox, step, bins int)
TEXT ·weighCutsNEON(SB), $3072-48 // the frame is the table
	MOVD out+0(FP), rOut
	MOVD boxes_base+8(FP), rBoxes
	MOVD boxes_len+16(FP), rEnd
	MOVD step+32(FP), rStride
	MOVD bins+40(FP), rBins
	MOVD $TreeBox__size, rTemp
	MUL  rTemp, rStride
	MADD rTemp, rBoxes, rEnd, rEnd
	MOVD $table-3072(SP), rTable
	SPREAD(const_Endless, vInfinity)
	DUP4(vLowest)
	FNEG4(vInfinity, vHighest)
	ZERO4(vZero)
	MOVD rBoxes, rBox

bound:
	// FMIN would prefer a negative zero, unlike stretch.
	NEXT_BOX
	FCMGT4(vCenter, vLowest, vSides)
	BIT4(vSides, vCenter, vLowest)
	FMAX4(vCenter, vHighest, vHighest)
	BLO bound

	MOVD  $·cutLimits(SB), rTemp
	VLD4R (rTemp), [X32(vBinLo), X32(vBinHi), X32(vSides), X32(vFaces)]
	ORR4(vSides, vSides, vMaxSide)
	ORR4(vFaces, vFaces, vGirth)
	MOVD  rBins, rTemp
	DUP4(vPerUnit)
	SCVTF4(vPerUnit, vPerUnit)
	FSUB4(vBinLo, vPerUnit, vPerUnit)
	FSUB4(vLowest, vHighest, vHighest)
	FDIV4(vHighest, vPerUnit, vPerUnit)
	FMIN4(vBinHi, vPerUnit, vPerUnit)
	FMOVQ F(vLowest), Cuts_Origin(rOut)
	FMOVQ F(vPerUnit), Cuts_Scale(rOut)

	MOVD rTable, rBin
	MOVD rBins, rLeft

clear:
	CLEAR_BIN(0)
	CLEAR_BIN(1)
	CLEAR_BIN(2)
	ADD  $BIN_SIZE, rBin
	SUB  $1, rLeft
	CBNZ rLeft, clear
	MOVD rBoxes, rBox

box:
	NEXT_BOX
	FSUB4(vLowest, vCenter, vCenter)
	FMUL4(vPerUnit, vCenter, vCenter)
	FCVTMS4(vCenter, vCenter)
	SHL4(BIN_SHIFT, vCenter, vCenter)
	ADD_TO_BIN(0)
	ADD_TO_BIN(1)
	ADD_TO_BIN(2)
	BLO box

	VMOVQ $0x0b0a090807060504, $0x0302010003020100, V(vNextAxis)
	TBL16(vNextAxis, vPerUnit, vUnit)
	FMINV4(vUnit, vUnit)
	LANE(0, vUnit, vUnit)
	ADD   $Cuts_Costs, rOut, rCosts
	MOVD  $3, rAxes

axis:
	EMPTY_PILE
	MOVD ZR, rLeft

below:
	ADD   rLeft<<BIN_SHIFT, rTable, rBin
	WEIGH
	FMOVS F(vFaces), (rCosts)(rLeft<<2)
	ADD   $1, rLeft
	CMP   rBins, rLeft
	BLT   below
	EMPTY_PILE
	SUB   $1, rLeft

above:
	ADD   rLeft<<BIN_SHIFT, rTable, rBin
	WEIGH
	SUB   $1, rLeft
	FMOVS (rCosts)(rLeft<<2), F(vSides)
	FADDS F(vSides), F(vFaces)
	FMOVS F(vFaces), (rCosts)(rLeft<<2)
	CBNZ  rLeft, above

	ADD  $ROW_SIZE, rTable
	ADD  $(4*const_MaxBins), rCosts
	SUB  $1, rAxes
	CBNZ rAxes, axis
	RET

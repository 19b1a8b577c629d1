//go:build !purego

#include "neon_arm64.h"

#define rBeam    R0
#define rCast    R1
#define rLayout  R2
#define rLimits  R3
#define rKey     R4
#define rStride  R5
#define rStep    R6
#define rFastest R7

// A value for each axis takes two vectors: X and Y, and then Z twice.
#define vHalf   0
#define vSign   2 // of the motion
#define vCenter 4
#define vSpeed  6
#define vPace   8
#define vLead   10
#define vTrail  12
#define vA      14
#define vB      16

// A load or a store cannot add to a register's number, so these name the second vectors.
#define vPace2 9
#define vLead2 11
#define vA2    15
#define vB2    17

// These have one value in both lanes. The first four take a row of beamLimits.
#define vLimit0  18
#define vLimit1  19
#define vLimit2  20
#define vLimit3  21
#define vFrom    22
#define vTop     23 // speed
#define vRate    24
#define vOneHalf 25
#define vSignBit 26
#define vC       27

// BOTH applies an instruction to two such values, and EACH to one of them and a single vector.
#define BOTH(op, m, n, d) \
	op(m, n, d) \
	op((m+1), (n+1), (d+1))

#define EACH(op, m, n, d) \
	op(m, n, d) \
	op(m, (n+1), (d+1))

// FROM is EACH with the operands the other way around.
#define FROM(op, m, n, d) \
	op(m, n, d) \
	op((m+1), n, (d+1))

#define LOAD_PAIR(offset, d, second) \
	FMOVQ (cellLayout_Axes+offset)(rLayout), F(d) \
	FMOVQ (cellLayout_Axes+offset+16)(rLayout), F(second)

#define STORE_PAIR(v, second, field) \
	FMOVQ F(v), field(rBeam) \
	FMOVQ F(second), (field+16)(rBeam)

#define NEXT_LIMITS VLD4R.P 32(rLimits), [V(vLimit0).D2, V(vLimit1).D2, V(vLimit2).D2, V(vLimit3).D2]

// ACROSS sets the first lane of d to the least or the greatest over the axes.
#define ACROSS(op, pairwise, v, d) \
	op(v, (v+1), d) \
	pairwise(d, d)

// STEP_ON adds the first cell on an axis, which is in vB, to the key, and sets rStep to that axis's step.
#define STEP_ON(axis) \
	MOVWU (cellLayout_Table+cellTable_Stride+4*axis)(rLayout), rStride \
	GET2((vB+axis/2), axis%2)                                          \
	MADDW rStride, rKey, rTemp, rKey                                   \
	GET2((vSign+axis/2), axis%2)                                       \
	CMP   $0, rTemp                                                    \
	CNEG  NE, rStride, rStep                                           \
	LSL   $32, rStep                                                   \
	ORR   $(1<<(8*axis)), rStep                                        \
	MOVD  rStep, (Beam_Steps+8*axis)(rBeam)

// TO_SIDES converts a value to float32 in one vector, and puts rTemp in the last lane, for time.
#define TO_SIDES(v) \
	FCVTN(v, v)       \
	FCVTN_2((v+1), v) \
	SET4(v, 3)

// From here on, a value takes two vectors because it has a lane for each of the eight tests.
#define vEntered     28 // the bytes that pick the axis on which each test enters
#define vLeft        30 // and leaves
#define vEnterWeight 0
#define vLeaveWeight 4

// LANES_OF turns the axes in the low bytes of 16-bit lanes into the bytes that pick their lanes.
#define LANES_OF(axes, d) \
	UXTL4(axes, d)            \
	HIGHS(axes, axes, axes)   \
	UXTL4(axes, (d+1))        \
	EACH(MUL4, vLimit0, d, d) \
	EACH(ADD4, vLimit1, d, d)

#define SHIFT(op, bits, n, d) \
	op(bits, n, d) \
	op(bits, (n+1), (d+1))

#define CONVERT(op, v) \
	op(v, v) \
	op((v+1), (v+1))

// func aimNEON(b *Beam, c *Cast, l *cell.Layout, from float64) (ok bool)
TEXT ·aimNEON(SB), NOSPLIT, $0-33
	MOVD b+0(FP), rBeam
	MOVD c+8(FP), rCast
	MOVD l+16(FP), rLayout
	MOVD $·beamLimits(SB), rLimits
	MOVB ZR, ok+32(FP)
	MOVD $0x8000000000000000, rTemp
	DUP2(vSignBit)

	NEXT_LIMITS // 0.5, Pad, ExactError, MaxHalf
	ORR4(vLimit0, vLimit0, vOneHalf)
	LOAD_WIDE(Cast_Box(rCast), vCenter)
	LOAD_WIDE((Cast_Box+12)(rCast), vHalf)
	LOAD_WIDE(Cast_Motion(rCast), vSpeed)
	LOAD_PAIR(cellAxes_Origin, vA, vA2)
	LOAD_PAIR(cellAxes_Scale, vB, vB2)
	EACH(AND4, vSignBit, vSpeed, vSign)
	BOTH(FSUB2, vCenter, vHalf, vHalf)
	EACH(FMUL2, vOneHalf, vHalf, vHalf)
	BOTH(FADD2, vHalf, vCenter, vCenter)
	BOTH(FSUB2, vA, vCenter, vCenter)
	BOTH(FMUL2, vB, vCenter, vCenter)
	BOTH(FMUL2, vB, vHalf, vHalf)
	EACH(FADD2, vLimit1, vHalf, vHalf)
	EACH(BIC4, vSignBit, vCenter, vA)
	EACH(FMUL2, vLimit2, vA, vA)
	BOTH(FADD2, vA, vHalf, vHalf)
	ACROSS(FMAX2, FMAXP2, vHalf, vC)
	FCMPD F(vLimit3), F(vC)
	BHI   done // also for a NaN

	NEXT_LIMITS // Still, MinPulses, StoredError, 1/Quanta
	EACH(BIC4, vSignBit, vSpeed, vSpeed)
	BOTH(FMUL2, vB, vSpeed, vSpeed)
	EACH(FADD2, vLimit0, vSpeed, vSpeed)
	FADD2(vOneHalf, vOneHalf, vC)
	FROM(FDIV2, vSpeed, vC, vPace)
	ACROSS(FMAX2, FMAXP2, vSpeed, vTop)
	FIRST2(vTop, vTop)
	FMUL2(vLimit1, vTop, vRate)
	FMOVD F(vRate), Beam_Rate(rBeam)

	// vA is how far ahead the level's middle is, and vB how far from there the box touches the level.
	LOAD_PAIR(cellAxes_Middle, vA, vA2)
	LOAD_PAIR(cellAxes_Half, vB, vB2)
	BOTH(FSUB2, vCenter, vA, vA)
	BOTH(EOR4, vSign, vA, vA)
	BOTH(FADD2, vHalf, vB, vB)
	BOTH(FADD2, vB, vA, vTrail)
	BOTH(FMUL2, vPace, vTrail, vTrail)
	ACROSS(FMIN2, FMINP2, vTrail, vC)
	FMOVD  F(vC), Beam_End(rBeam)
	BOTH(FSUB2, vB, vA, vA)
	BOTH(FMUL2, vPace, vA, vA)
	ACROSS(FMAX2, FMAXP2, vA, vA)
	FMOVD  from+24(FP), F(vFrom)
	FCMPD  F(vFrom), F(vA)
	FCSELD GT, F(vA), F(vFrom), F(vFrom)
	FMOVD  F(vFrom), Beam_Start(rBeam)
	MOVD   $1, rTemp
	MOVB   rTemp, ok+32(FP)
	FCMPD  F(vC), F(vFrom)
	BGT    done

	FIRST2(vFrom, vFrom)
	EACH(FMUL2, vFrom, vSpeed, vA)
	BOTH(EOR4, vSign, vA, vA)
	BOTH(FADD2, vA, vCenter, vCenter)
	EACH(BIC4, vSignBit, vCenter, vA)
	EACH(FMUL2, vLimit2, vA, vA)
	BOTH(FADD2, vA, vHalf, vHalf)

	// vA becomes the cell of the trailing corner.
	BOTH(EOR4, vSign, vHalf, vA)
	BOTH(FSUB2, vA, vCenter, vA)
	EACH(FMUL2, vLimit3, vA, vA)
	CONVERT(FRINTM2, vA)
	FCVTNS2(vA, vB)
	FCVTNS2((vA+1), (vB+1))
	MOVWU (cellLayout_Table+cellTable_Base)(rLayout), rKey
	STEP_ON(0)
	STEP_ON(1)
	STEP_ON(2)
	MOVD  rStep, (Beam_Steps+24)(rBeam)
	LSL   $32, rKey
	MOVD  rKey, Beam_At(rBeam)

	NEXT_LIMITS // Quanta, Quanta/2, MaxPulses, MaxWeight
	EACH(FADD2, vOneHalf, vA, vA)
	EACH(FMUL2, vLimit0, vA, vA)
	BOTH(FSUB2, vA, vCenter, vA)
	BOTH(EOR4, vSign, vA, vA)
	EACH(FADD2, vLimit1, vHalf, vTrail)
	BOTH(FADD2, vA, vTrail, vLead)
	BOTH(FSUB2, vA, vTrail, vTrail)

	// vPace becomes the pulses for a quantum.
	EACH(FMUL2, vRate, vPace, vPace)
	EACH(FMIN2, vLimit2, vPace, vPace)
	FROM(FSUB2, vLead, vLimit0, vA)
	BOTH(FMUL2, vPace, vA, vA)
	CONVERT(FCVTNS2, vA)
	MOVD  $3, rTemp
	DUP2(vC)
	VMOVQ $0, $1, V(vB)
	VMOVQ $2, $2, V(vB2)
	EACH(BIC4, vC, vA, vA)
	BOTH(ORR4, vB, vA, vA)
	STORE_PAIR(vA, vA2, Beam_Next)
	BOTH(FADD2, vHalf, vHalf, vA)
	BOTH(FMUL2, vPace, vA, vA)
	CONVERT(FCVTNS2, vA)
	STORE_PAIR(vA, vA2, Beam_Lag)
	CONVERT(FCVTNS2, vPace)
	SHIFT(SHL2, const_cellBits, vPace, vPace)
	STORE_PAIR(vPace, vPace2, Beam_Delta)

	// Find the first of the fastest axes, and its row of testAxes.
	HIGHS(vSpeed, vSpeed, vC)
	MOVD  $1, rFastest
	FCMPD F(vTop), F(vC)
	CINC  NE, rFastest, rFastest
	FCMPD F(vTop), F(vSpeed)
	CSEL  EQ, ZR, rFastest, rFastest
	MOVD  $·testAxes(SB), rTemp
	ADD   rFastest<<4, rTemp
	VLD1  (rTemp), [X32(vA)]

	// Make the sides: vSpeed gets the weights, and vSign the near bytes.
	FDIV2(vTop, vLimit3, vC)
	EACH(FMUL2, vC, vSpeed, vSpeed)
	FCVTDS F(vLimit3), F(vC)
	GET4(vC, 0)
	TO_SIDES(vSpeed)
	MOVD   ZR, rTemp
	TO_SIDES(vLead)
	TO_SIDES(vTrail)
	UZP2((vSign+1), vSign, vSign)
	USHR4(29, vSign, vSign)
	VMOVQ  $0x100000000, $2, V(vC)
	ORR4(vC, vSign, vSign)
	MOVD   $const_NoByte, rTemp
	SET4(vSign, 3)

	FCVTDS F(vLimit0), F(vLimit2)
	LANE(0, vLimit2, vLimit2)
	SPREAD(0x04040404, vLimit0)
	SPREAD(0x03020100, vLimit1)
	SPREAD(0x00ff00ff, vC)
	USHR4(8, vA, vB)
	AND4(vC, vA, vA)
	AND4(vC, vB, vB)
	LANES_OF(vA, vEntered)
	LANES_OF(vB, vLeft)

	// This is setTest.
	FROM(TBL16, vEntered, vSign, vA)
	FROM(TBL16, vLeft, vSign, vB)
	SPREAD(4, vC)
	EACH(EOR4, vC, vB, vB)
	SHIFT(SLI4, 8, vB, vA)
	TRUNCATE((vA+1), vA, vA)
	FMOVQ F(vA), Beam_Picks(rBeam)

	FROM(TBL16, vEntered, vSpeed, vEnterWeight)
	FROM(TBL16, vLeft, vSpeed, vLeaveWeight)
	FROM(TBL16, vEntered, vLead, vA)
	FROM(TBL16, vLeft, vTrail, vB)
	BOTH(FMUL4, vLeaveWeight, vA, vA)
	BOTH(FMUL4, vEnterWeight, vB, vB)
	BOTH(FADD4, vB, vA, vA)
	CONVERT(FCVTZS4, vA)
	STORE_PAIR(vA, vA2, Beam_Bounds)

	EACH(FMUL4, vLimit2, vLeaveWeight, vLead)
	EACH(FMUL4, vLimit2, vEnterWeight, vTrail)
	CONVERT(FCVTZS4, vLead)
	CONVERT(FCVTZS4, vTrail)
	SHIFT(USHR4, const_cellBits, vLead, vA)
	SHIFT(USHR4, const_cellBits, vTrail, vB)
	SHIFT(SLI4, 8, vB, vA)
	TRUNCATE((vA+1), vA, vA)
	FMOVQ F(vA), Beam_Weights(rBeam)
	ZERO4(vC)
	FROM(SUB4, vLead, vC, vLead)
	SPREAD(1, vC)
	EACH(ADD4, vC, vTrail, vTrail)
	SHIFT(SLI4, 16, vTrail, vLead)
	STORE_PAIR(vLead, vLead2, Beam_Slopes)

done:
	RET

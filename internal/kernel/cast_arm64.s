//go:build !purego

#include "search_arm64.h"

#define rCell R15
#define rBeam R16

// The first half of these is for the first byte of each of a beam's eight tests,
// and the second half is for the second.
#define vPicks     11
#define vPicks2    12 // from the second word of a vector
#define vAxes      13 // the axis of each pick
#define vByWeights 14

#define vSlopes   15
#define vSlopes2  16
#define vLastFour 17 // the last four bounds, in the first cell
#define vBounds   18 // in this cell
#define vBounds2  19
#define vBytes    20
#define vSums     21
#define vTagBytes 22 // where eight words have their tags
#define vTag      23 // the tag of the cell, eight times
#define vTagMask  24 // zero if that tag is zero, and so is not compared
#define vStrays   25 // set for the words of other cells

// TESTS sets the lanes of d for the tests that one word of v fails.
#define TESTS(picks, v, d) \
	TBL16(picks, v, vBytes)         \
	UMULL8(vByWeights, vBytes, d)   \
	UMLAL8_2(vByWeights, vBytes, d) \
	CMGT8(vBounds, d, d)

// MISSES leaves four lanes for each word of v, of which some are set if it fails a test.
#define MISSES(v) \
	TESTS(vPicks, v, vSums) \
	TESTS(vPicks2, v, v)    \
	UMAXP8(v, vSums, v)

// func matchBeamNEON(out *[CastBatch]int32, e *Entries, cells []BeamCell, b *Beam) (n, done int)
TEXT ·matchBeamNEON(SB), NOSPLIT, $0-64
	MOVD out+0(FP), rFirst
	MOVD e+8(FP), rWords
	MOVD cells_base+16(FP), rCell
	MOVD cells_len+24(FP), rSteps
	MOVD b+40(FP), rBeam
	BEGIN(const_CastBatch)
	MOVD ZR, rStep
	CBZ  rSteps, done

	VMOVQ $0x0e0c0a0806040200, $0x0f0d0b0907050301, V(vSwap)
	FMOVQ Beam_Picks(rBeam), F(vPicks)
	FMOVQ Beam_Weights(rBeam), F(vByWeights)
	TBL16(vSwap, vPicks, vPicks)
	TBL16(vSwap, vByWeights, vByWeights)
	SPREAD(0x0808080808080808, vPicks2)
	ORR4(vPicks, vPicks2, vPicks2)
	SPREAD(0x0404040404040404, vAxes)
	BIC4(vAxes, vPicks, vAxes)
	ADD   $Beam_Slopes, rBeam, rTemp
	VLD2  (rTemp), [V(vSlopes).H8, V(vSlopes2).H8]
	FMOVQ (Beam_Bounds+16)(rBeam), F(vLastFour)
	MOVD  Beam_Limit(rBeam), rOther
	GET4(vLastFour, const_LimitTest-4)
	ADD   rOther->const_LimitShift, rTemp
	ADD   $1, rTemp
	SET4(vLastFour, const_LimitTest-4)
	VMOVQ $0xff1fff17ff0fff07, $0xff3fff37ff2fff27, V(vTagBytes)

cell:
	MOVBU (BeamCell_Offsets+const_TagShift/8)(rCell), rTemp
	ORR   rTemp<<16, rTemp
	DUP4(vTag)
	CMTST8(vTag, vTag, vTagMask)
	FMOVS BeamCell_Offsets(rCell), F(vBytes)
	TBL16(vAxes, vBytes, vBytes)
	UXTL8(vBytes, vSums)
	UXTL8_2(vBytes, vBytes)
	FMOVQ Beam_Bounds(rBeam), F(vBounds)
	ORR4(vLastFour, vLastFour, vBounds2)
	SMLAL4(vSlopes, vSums, vBounds)
	SMLAL4_2(vSlopes, vSums, vBounds2)
	SMLAL4(vSlopes2, vBytes, vBounds)
	SMLAL4_2(vSlopes2, vBytes, vBounds2)
	SQXTN4(vBounds, vBounds)
	SQXTN4_2(vBounds2, vBounds)
	LDPW  BeamCell_From(rCell), (rOther, rEnd) // and To
	SEEK

eight:
	NEXT_WORDS
	TBL64(vTagBytes, v01, vStrays)
	EOR4(vTag, vStrays, vStrays)
	CMTST8(vTagMask, vStrays, vStrays)
	MISSES(v01)
	MISSES(v23)
	MISSES(v45)
	MISSES(v67)
	UMAXP8(v23, v01, v01)
	UMAXP8(v67, v45, v45)
	UMAXP8(v45, v01, v01)
	ORR4(vStrays, v01, v01)
	APPEND_SLOTS
	BGT eight
	ADD $BeamCell__size, rCell
	ADD $1, rStep
	CMP rSteps, rStep
	BLT cell
	B   done

full:
	SUB  rLeft, rEnd, rOther
	MOVW rOther, BeamCell_From(rCell)

done:
	FOUND
	MOVD rOut, n+48(FP)
	MOVD rStep, done+56(FP)
	RET

#define rCast    R9
#define rMask    R10
#define rClosest R11
#define rBestKey R12
#define rKey     R13
#define rAxis    R14

// Each of these is the first of two vectors from LOAD_WIDE.
#define vCastMin  11
#define vCastMax  13
#define vMotion   15
#define vBackward 17 // set where the motion's sign is
#define vFrom     19
#define vTo       21

#define vLatest   23
#define vInfinity 24
#define vZero     25
#define vEnter    0
#define vLeave    1
#define vSpare    2

// CROSSINGS turns the corners of an item into the times at which the cast enters and leaves it, in
// one of the two vectors. Resting on a face gives 0/0, and that NaN is ignored.
#define CROSSINGS(i) \
	FSUB2((vCastMax+i), (vFrom+i), (vFrom+i)) \
	FSUB2((vCastMin+i), (vTo+i), (vTo+i))     \
	FDIV2((vMotion+i), (vFrom+i), (vFrom+i))  \
	FDIV2((vMotion+i), (vTo+i), (vTo+i))      \
	ORR4((vFrom+i), (vFrom+i), vSpare)        \
	BIT4((vBackward+i), (vTo+i), (vFrom+i))   \
	BIT4((vBackward+i), vSpare, (vTo+i))

// func intersectNEON(out []Ranked, slots []int32, items []Item, c *Cast, maxT float32) (n, closest int)
TEXT ·intersectNEON(SB), NOSPLIT, $0-104
	MOVD  out_base+0(FP), rOut
	MOVD  slots_base+24(FP), rSlots
	MOVD  slots_len+32(FP), rLeft
	MOVD  items_base+48(FP), rItems
	MOVD  c+72(FP), rCast
	FMOVS maxT+80(FP), F(vLatest)
	MOVD  $Item__size, rItemSize
	MOVD  ZR, rCount
	MOVD  ZR, rClosest
	CBZ   rLeft, done
	MOVD  $-1, rBestKey
	MOVWU Cast_Mask(rCast), rMask
	LOAD_WIDE(Cast_Box(rCast), vCastMin)
	LOAD_WIDE((Cast_Box+12)(rCast), vCastMax)
	LOAD_WIDE(Cast_Motion(rCast), vMotion)
	SSHR2(63, vMotion, vBackward)
	SSHR2(63, (vMotion+1), (vBackward+1))
	MOVD  $0x7ff0000000000000, rTemp
	DUP2(vInfinity)
	ZERO4(vZero)

slot:
	MOVWU.P 4(rSlots), rSlot
	MADD    rItemSize, rItems, rSlot, rItem
	LOAD_WIDE(Proxy_Bounds(rItem), vFrom)
	LOAD_WIDE((Proxy_Bounds+12)(rItem), vTo)
	CROSSINGS(0)
	CROSSINGS(1)
	FMAXNM2(vZero, vFrom, vEnter)
	FMAXNM2((vFrom+1), vEnter, vEnter)
	FMAXP2(vEnter, vEnter)
	FMINNM2(vInfinity, vTo, vLeave)
	FMINNM2((vTo+1), vLeave, vLeave)
	FMINP2(vLeave, vLeave)

	// The axis is the first that it enters at that time. With none, the last lane gives NoAxis.
	FIRST2(vEnter, vEnter)
	FCMEQ2(vEnter, vFrom, vFrom)
	FCMEQ2(vEnter, (vFrom+1), (vFrom+1))
	UZP1((vFrom+1), vFrom, vFrom)
	NARROW(vFrom, vFrom, vFrom)
	FMOVD F(vFrom), rAxis
	ORR   $(1<<48), rAxis
	RBIT  rAxis, rAxis
	CLZ   rAxis, rAxis
	ORR   rAxis<<28, rSlot

	FCVTDS F(vEnter), F(vSpare)
	STORE_RESULT(vSpare, rKey)

	MOVWU  Proxy_Layers(rItem), rLayers
	TSTW   rMask, rLayers
	FCCMPD NE, F(vLeave), F(vEnter), $FLAG_HI
	FCCMPS LS, F(vLatest), F(vSpare), $FLAG_HI
	CSET   LS, rTemp
	CCMP   LS, rKey, rBestKey, $FLAG_HI
	CSEL   LO, rKey, rBestKey, rBestKey
	CSEL   LO, rCount, rClosest, rClosest
	ADD    rTemp, rCount
	SUB    $1, rLeft
	CBNZ   rLeft, slot

done:
	MOVD rCount, n+88(FP)
	MOVD rClosest, closest+96(FP)
	RET

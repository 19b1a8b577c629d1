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

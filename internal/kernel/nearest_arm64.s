//go:build !purego

#include "search_arm64.h"

#define rCell      R15
#define rEstimates R16

#define vSquares  20 // of the eight entries of a step
#define vSquares2 21
#define vLow      22 // the halves of four words
#define vHigh     23
#define vGaps     24
#define vTerm     25

// These describe the cell, and are the same in every lane.
#define vNear     7 // the halves of the point's word
#define vFar      8
#define vOutsideX 14
#define vOutsideY 15
#define vOutsideZ 16

#define vMost    9
#define vTopByte 10
#define vByteX   17 // picks one byte of each lane
#define vByteY   18
#define vByteZ   19

// SQUARED sets d to the square of the gap on one axis.
#define SQUARED(byte, outside, d) \
	TBL16(byte, vGaps, d) \
	ADD4(outside, d, d)   \
	SCVTF4(d, d)          \
	FMUL4(d, d, d)

// ESTIMATE sets squares for the four words in first and second. It then sets the lanes of first
// for those that are too far, that have another tag, or that share an "earlier" bit with the point.
#define ESTIMATE(first, second, squares) \
	UZP1(second, first, vLow)           \
	UZP2(second, first, vHigh)          \
	UQSUB16(vNear, vLow, vGaps)         \
	UQSUB16(vFar, vHigh, vTerm)         \
	ORR4(vTerm, vGaps, vGaps)           \
	SQUARED(vByteX, vOutsideX, squares) \
	SQUARED(vByteY, vOutsideY, vTerm)   \
	FADD4(vTerm, squares, squares)      \
	SQUARED(vByteZ, vOutsideZ, vTerm)   \
	FADD4(vTerm, squares, squares)      \
	AND4(vNear, vLow, vLow)             \
	EOR4(vFar, vHigh, vHigh)            \
	ORR4(vHigh, vLow, vLow)             \
	CMTST4(vTopByte, vLow, vLow)        \
	CMGT4(vMost, squares, first)        \
	ORR4(vLow, first, first)

// func estimateNEON(out *Estimates, e *Entries, cells []NearCell, limit int32) (done int)
TEXT ·estimateNEON(SB), NOSPLIT, $0-56
	MOVD  out+0(FP), rEstimates
	MOVD  e+8(FP), rWords
	MOVD  cells_base+16(FP), rCell
	MOVD  cells_len+24(FP), rSteps
	ADD   $Estimates_Slots, rEstimates, rFirst
	BEGIN(const_EstimateBatch)
	MOVD  Estimates_Len(rEstimates), rTemp
	ADD   rTemp<<2, rOut
	ADD   rTemp<<2, rEstimates, rOutA
	MOVD  ZR, rStep
	CBZ   rSteps, done
	LOAD_SPREAD(limit+40(FP), vMost)
	SPREAD(0xff000000, vTopByte)
	VMOVQ $0x8080800480808000, $0x8080800c80808008, V(vByteX)
	SPREAD(1, vTerm)
	ADD4(vTerm, vByteX, vByteY)
	ADD4(vTerm, vByteY, vByteZ)

cell:
	VLD2R (rCell), [X32(vNear), X32(vFar)]
	ADD   $NearCell_Outside, rCell, rTemp
	VLD3R (rTemp), [X32(vOutsideX), X32(vOutsideY), X32(vOutsideZ)]
	LDPW  NearCell_From(rCell), (rOther, rEnd) // and To
	SEEK
	BLE   next

eight:
	NEXT_WORDS
	ESTIMATE(v01, v23, vSquares)
	ESTIMATE(v45, v67, vSquares2)
	NARROW(v45, v01, v01)
	APPEND_SLOTS
	TBL32(vOrder, vSquares, v45)
	TBL32(vOrder2, vSquares, v67)
	VST1.P [X32(v45), X32(v67)], (rOutA)(rPacked)
	BGT    eight

next:
	ADD $NearCell__size, rCell
	ADD $1, rStep
	CMP rSteps, rStep
	BLT cell
	B   done

full:
	SUB  rLeft, rEnd, rOther
	MOVW rOther, NearCell_From(rCell)

done:
	FOUND
	MOVD rOut, Estimates_Len(rEstimates)
	MOVD rStep, done+48(FP)
	RET

// These are the least and the second least of each of the eight subsets.
#define vLeast   0
#define vLeast2  1
#define vSecond  2
#define vSecond2 3

// These count down from k, for each value that one of those exceeds.
#define vSpare  4
#define vSpare2 5
#define vSpare3 6
#define vSpare4 7

#define vEndless 8
#define vLanes   9

#define KEEP_TWO(squares, least, second) \
	SMAX4(squares, least, vTerm) \
	SMIN4(squares, least, least) \
	SMIN4(vTerm, second, second)

// PAD makes the lanes of squares endless from the count in vGaps on, and takes four from that count.
#define PAD(squares) \
	CMGT4(vGaps, vLanes, vTerm)    \
	BIT4(vTerm, vEndless, squares) \
	SUB4(vHigh, vGaps, vGaps)

#define COUNT_DOWN(values, spare) \
	CMGT4(vLow, values, vTerm) \
	ADD4(vTerm, spare, spare)

// CLEAR_SPENT zeroes the values that exceed k others or more.
#define CLEAR_SPENT(values, spare) \
	CMGT4(vTerm, spare, spare) \
	AND4(spare, values, values)

// func cutoffNEON(e *Estimates, k int) (square int32)
TEXT ·cutoffNEON(SB), NOSPLIT, $64-20
	MOVD e+0(FP), rWord
	MOVD Estimates_Len(rWord), rLeft
	SPREAD(const_Endless, vEndless)
	DUP4(vLeast)
	DUP4(vLeast2)
	DUP4(vSecond)
	DUP4(vSecond2)
	CBZ  rLeft, rank

eight:
	VLD1.P 32(rWord), [X32(vSquares), X32(vSquares2)]
	SUBS   $8, rLeft
	BGE    keep
	ADD    $8, rLeft, rTemp
	DUP4(vGaps)
	SPREAD(4, vHigh)
	VMOVQ  $0x200000001, $0x400000003, V(vLanes)
	PAD(vSquares)
	PAD(vSquares2)

keep:
	KEEP_TWO(vSquares, vLeast, vSecond)
	KEEP_TWO(vSquares2, vLeast2, vSecond2)
	BGT eight

rank:
	// The kth least value is the largest one that exceeds fewer than k others.
	MOVD $values-64(SP), rWord
	VST1 [X32(vLeast), X32(vLeast2), X32(vSecond), X32(vSecond2)], (rWord)
	MOVD k+8(FP), rTemp
	DUP4(vSpare)
	DUP4(vSpare2)
	DUP4(vSpare3)
	DUP4(vSpare4)
	MOVD $const_MaxCutoff, rLeft

other:
	VLD1R.P 4(rWord), [X32(vLow)]
	COUNT_DOWN(vLeast, vSpare)
	COUNT_DOWN(vLeast2, vSpare2)
	COUNT_DOWN(vSecond, vSpare3)
	COUNT_DOWN(vSecond2, vSpare4)
	SUB     $1, rLeft
	CBNZ    rLeft, other

	ZERO4(vTerm)
	CLEAR_SPENT(vLeast, vSpare)
	CLEAR_SPENT(vLeast2, vSpare2)
	CLEAR_SPENT(vSecond, vSpare3)
	CLEAR_SPENT(vSecond2, vSpare4)
	SMAX4(vLeast2, vLeast, vLeast)
	SMAX4(vSecond2, vSecond, vSecond)
	SMAX4(vSecond, vLeast, vLeast)
	SMAXV4(vLeast, vLeast)
	FMOVS F(vLeast), square+16(FP)
	RET

#define vAbove 7

// OUT_OF_RANGE sets the lanes of v that are not in (above, upTo].
#define OUT_OF_RANGE(v) \
	CMGT4(vAbove, v, vTerm) \
	CMGT4(vMost, v, v)      \
	ORN4(vTerm, v, v)

// func selectNEON(out *[EstimateBatch]int32, e *Estimates, above, upTo int32) (n int)
TEXT ·selectNEON(SB), NOSPLIT, $0-32
	MOVD out+0(FP), rFirst
	MOVD e+8(FP), rWord
	MOVD rFirst, rOut
	MOVD Estimates_Len(rWord), rLeft
	ADD  $Estimates_Slots, rWord, rSlot
	LOAD_SPREAD(above+16(FP), vAbove)
	LOAD_SPREAD(upTo+20(FP), vMost)
	LOAD_PACKING(8)

eight:
	STEP(8, rLeft, vWeights)
	VLD1.P 32(rWord), [X32(v01), X32(v23)]
	OUT_OF_RANGE(v01)
	OUT_OF_RANGE(v23)
	NARROW(v23, v01, v01)
	APPEND_SLOTS
	BGT    eight

	FOUND
	MOVD rOut, n+24(FP)
	RET

#define rMask  R9
#define rLeast R10
#define rMost  R11
#define rKey   R12

// func measureNEON(out []Ranked, slots []int32, items []Item, t *Target, least, most uint64) (n int)
TEXT ·measureNEON(SB), NOSPLIT, $0-104
	MOVD  out_base+0(FP), rOut
	MOVD  slots_base+24(FP), rSlots
	MOVD  slots_len+32(FP), rLeft
	MOVD  items_base+48(FP), rItems
	MOVD  t+72(FP), rMask
	MOVD  least+80(FP), rLeast
	MOVD  most+88(FP), rMost
	MOVD  $Item__size, rItemSize
	MOVD  ZR, rCount
	CBZ   rLeft, done
	LOAD_POINT(Target_Point(rMask))
	MOVWU Target_Mask(rMask), rMask

slot:
	MOVWU.P 4(rSlots), rSlot
	MADD    rItemSize, rItems, rSlot, rItem
	DISTANCE
	STORE_RESULT(vItemLo, rKey)
	MOVWU   Proxy_Layers(rItem), rLayers
	TSTW    rMask, rLayers
	CCMP    NE, rKey, rLeast, $FLAG_LO
	CCMP    HS, rMost, rKey, $FLAG_LO
	CINC    HS, rCount, rCount
	SUB     $1, rLeft
	CBNZ    rLeft, slot

done:
	MOVD rCount, n+96(FP)
	RET

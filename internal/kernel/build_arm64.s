//go:build !purego

#include "neon_arm64.h"

// Gaps puts one box of the group in every lane, and each lane takes one subset of the others.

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

#define STORE_SUBSET(subset) \
	GET4(vLeast, subset) \
	MOVW rTemp, (subset*4*const_Group)(rOut)

// func gapsNEON(out *[Subsets][Group]uint32, group *Boxes, others []Boxes)
TEXT ·gapsNEON(SB), NOSPLIT, $0-40
	MOVD out+0(FP), rOut
	MOVD group+8(FP), rBox
	MOVD $const_Group, rBoxes
	MOVD $(4*const_Group), rRow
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
	SUB  $1, rOthers
	CBNZ rOthers, other

store:
	STORE_SUBSET(0)
	STORE_SUBSET(1)
	STORE_SUBSET(2)
	STORE_SUBSET(3)
	ADD  $4, rOut
	SUB  $(Boxes__size-4), rBox // back to the first row, one box on
	SUB  $1, rBoxes
	CBNZ rBoxes, box
	RET

#define rProxy  R0
#define rLeft   R1
#define rLayers R2

#define rBlocks     R3
#define rClassifier R4
#define rUnfit      R5
#define rBlock      R6

#define vLo      0
#define vHi      1
#define vValid   2
#define vSlack   3
#define vWithin  4
#define vReach   5
#define vHorizon 6
#define vShift   7

// func classifyNEON(blocks []Block, proxies []Proxy, s *Classifier)
TEXT ·classifyNEON(SB), NOSPLIT, $0-56
	MOVD blocks_base+0(FP), rBlocks
	MOVD proxies_base+24(FP), rProxy
	MOVD proxies_len+32(FP), rLeft
	MOVD s+48(FP), rClassifier
	CBZ  rLeft, done
	LOAD_FRAME(Classifier_Frame, rClassifier)
	LOAD_AXES((Classifier_Frame+cellFrame_Within)(rClassifier), vWithin)
	SPREAD(const_cellHorizon, vHorizon)
	MOVW Classifier_Reach(rClassifier), rTemp
	DUP4(vReach)
	MOVW Classifier_Shift(rClassifier), rTemp
	NEG  rTemp, rTemp
	DUP4(vShift)
	MOVD $const_Unfit, rUnfit

proxy:
	LOAD_BOX(Proxy_Bounds, rProxy, vLo, vHi)
	MOVWU Proxy_Layers(rProxy), rLayers
	FSUB4(vLo, vHi, vValid)
	FCMGEZ4(vValid, vValid)
	QUANTIZE(vLo)
	QUANTIZE(vHi)

	// The slack is negative if the box is too long, or was clamped at either end.
	SUB4(vHi, vLo, vSlack)
	ADD4(vReach, vSlack, vSlack)
	SUB4(vHi, vWithin, vHi)
	ORR4(vHi, vSlack, vSlack)
	ADD4(vLo, vWithin, vHi)
	ORR4(vHi, vSlack, vSlack)

	ADD4(vHorizon, vLo, vLo)
	USHL4(vShift, vLo, vLo)
	FMOVS F(vLo), rBlock
	GET4(vLo, 1)
	ORR   rTemp<<const_BlockBits, rBlock
	GET4(vLo, 2)
	ORR   rTemp<<(2*const_BlockBits), rBlock

	// Invalid is all ones.
	NARROW(vValid, vSlack, vSlack)
	GET2(vSlack, 0)
	TST   $SIGNS, rTemp
	CSEL  EQ, rBlock, rUnfit, rBlock
	GET2(vSlack, 1)
	MVN   rTemp, rTemp
	TST   $XYZ, rTemp
	CCMPW EQ, rLayers, $0, $FLAG_EQ
	CSINV NE, rBlock, ZR, rBlock

	MOVD.P rBlock, 8(rBlocks)
	ADD    $Proxy__size, rProxy
	SUB    $1, rLeft
	CBNZ   rLeft, proxy

done:
	RET

#define rPart     R7
#define rItems    R8
#define rIndex    R9
#define rBinOf    R11
#define rBins     R12
#define rBin      R13
#define rSlot     R14
#define rItem     R15
#define rItemSize R16
#define rBinSize  R17
#define rSlotOf   R19

// The front of a box is its minimum corner and Max.X. The back is the rest.
#define vFront    8
#define vBack     9
#define vBinFront 10
#define vBinBack  11
#define vFlip     12
#define vNew      13
#define vOld      14

// func scatterNEON(items []Item, slots []int32, proxies []Proxy, first int, binOf []int32, bins []Bin)
TEXT ·scatterNEON(SB), NOSPLIT, $0-128
	MOVD  items_base+0(FP), rItems
	MOVD  slots_base+24(FP), rSlotOf
	MOVD  proxies_base+48(FP), rProxy
	MOVD  proxies_len+56(FP), rLeft
	MOVD  first+72(FP), rIndex
	MOVD  binOf_base+80(FP), rBinOf
	MOVD  bins_base+104(FP), rBins
	CBZ   rLeft, done
	MOVD  $Item__size, rItemSize
	MOVD  $Bin__size, rBinSize
	VMOVQ $0, $0x8000000000000000, V(vFlip) // negates Max.X

proxy:
	MOVW   (rSlotOf), rBin
	MOVW   (rBinOf)(rBin<<2), rBin
	MADD   rBinSize, rBins, rBin, rBin
	LDPW   Bin_Layers(rBin), (rPart, rSlot) // and Next
	MOVW.P rSlot, 4(rSlotOf)
	MADD   rItemSize, rItems, rSlot, rItem
	MOVWU  Proxy_Layers(rProxy), rLayers
	ORR    rLayers, rPart
	ADD    $1, rSlot
	STPW   (rPart, rSlot), Bin_Layers(rBin)

	MOVD  Proxy_ID(rProxy), rPart
	FMOVQ Proxy_Bounds(rProxy), F(vFront)
	FMOVQ (Proxy_Bounds+16)(rProxy), F(vBack) // and both masks
	MOVD  rPart, Proxy_ID(rItem)
	FMOVQ F(vFront), Proxy_Bounds(rItem)
	FMOVQ F(vBack), (Proxy_Bounds+16)(rItem)
	MOVW  rIndex, Item_Index(rItem)

	// FMIN and FMAX would treat zeros and NaNs unlike stretch.
	FMOVQ Bin_Bounds(rBin), F(vBinFront)
	FMOVD (Bin_Bounds+16)(rBin), F(vBinBack)
	EOR4(vFlip, vFront, vNew)
	EOR4(vFlip, vBinFront, vOld)
	FCMGT4(vNew, vOld, vNew)
	BIT4(vNew, vFront, vBinFront)
	FCMGT4(vBinBack, vBack, vNew)
	BIT4(vNew, vBack, vBinBack)
	FMOVQ F(vBinFront), Bin_Bounds(rBin)
	FMOVD F(vBinBack), (Bin_Bounds+16)(rBin)

	ADD  $1, rIndex
	ADD  $Proxy__size, rProxy
	SUB  $1, rLeft
	CBNZ rLeft, proxy

done:
	RET

// The next passes use these names for other registers.
#undef rLeft
#undef rItem
#undef rPart
#undef vLo
#undef vHi
#undef vShift

#define rRecords R0
#define rFrom    R1
#define rTo      R2

// These point to where the next record goes.
#define rLow   R3
#define rHigh  R4
#define rKeys  R5
#define rSlots R6

// POINT sets four registers to the fields of a record.
#define POINT(index, low, high, keys, slots) \
	MOVD Records_Low(rRecords), low     \
	MOVD Records_High(rRecords), high   \
	MOVD Records_Keys(rRecords), keys   \
	MOVD Records_Slots(rRecords), slots \
	ADD  index<<2, low                  \
	ADD  index<<2, high                 \
	ADD  index<<2, keys                 \
	ADD  index<<2, slots

// INDEX is the reverse of POINT: it gives the number of the next record.
#define INDEX(index) \
	MOVD Records_Low(rRecords), index \
	SUB  index, rLow, index           \
	LSR  $2, index

#define vLow   0
#define vHigh  1
#define vKeys  2
#define vSlots 3
#define vNear  5 // the bits of a position within its cell

#define rAt     R7
#define rItem   R8
#define rLayout R9
#define rBase   R10
#define rTotal  R11
#define rCells  R12
#define rPart   R13

#define vLo          6
#define vHi          7
#define vSide        8
#define vMisfit      9
#define vLowShifts   12
#define vReachShifts 13
#define vSums        14

// MORE_CELLS is how many cells follow the first on an axis, for the High in rTemp.
#define MORE_CELLS(axis, d) UBFX $(axis*const_ReachBits+const_cellBits), rTemp, $(const_ReachBits-const_cellBits), d

// func locateNEON(r *Records, wide []int32, at *Located, items []Item, from, to int, l *cell.Layout)
TEXT ·locateNEON(SB), NOSPLIT, $0-88
	MOVD  r+0(FP), rRecords
	MOVD  at+32(FP), rAt
	MOVD  items_base+40(FP), rItem
	MOVD  from+64(FP), rFrom
	MOVD  to+72(FP), rTo
	MOVD  l+80(FP), rLayout
	MOVD  $Item__size, rPart
	MADD  rPart, rItem, rFrom, rItem
	MOVD  Located_End(rAt), rPart
	POINT(rPart, rLow, rHigh, rKeys, rSlots)
	MOVD  Located_Cells(rAt), rTotal
	MOVWU (cellLayout_Table+cellTable_Base)(rLayout), rBase
	LOAD_LAYOUT(rLayout)
	SPREAD(const_cellQuanta-1, vNear)
	VMOVQ $(8<<32), $16, V(vLowShifts)
	VMOVQ $(const_ReachBits<<32), $(2*const_ReachBits), V(vReachShifts)
	B     more

item:
	LOAD_BOX(Proxy_Bounds, rItem, vLo, vHi)
	COVER(vLo, vHi)
	SUB4(vLo, vHi, vSide)
	AND4(vNear, vLo, vLow)
	ADD4(vLow, vSide, vHigh)
	ORR4(vSide, vHigh, vMisfit)
	USHR4(const_ReachBits, vMisfit, vMisfit)

	// Each field is a sum over the axes. The lanes of vSums are Low, High, the key
	// less its base, and whether the item is outside or wide.
	USHL4(vLowShifts, vLow, vLow)
	USHL4(vReachShifts, vHigh, vHigh)
	SSHR4(const_cellBits, vLo, vKeys)
	MUL4(vStride, vKeys, vKeys)
	ADDP4(vHigh, vLow, vLow)
	ADDP4(vMisfit, vKeys, vKeys)
	ADDP4(vKeys, vLow, vSums)
	GET4(vSums, 3)
	CBNZ rTemp, misfit

	FMOVS.P F(vSums), 4(rLow)
	MOVW.P  rFrom, 4(rSlots)
	GET4(vSums, 2)
	ADD     rBase, rTemp
	MOVW.P  rTemp, 4(rKeys)
	GET4(vSums, 1)
	MOVW.P  rTemp, 4(rHigh)

	MORE_CELLS(0, rCells)
	ADD  $1, rCells
	MORE_CELLS(1, rPart)
	MADD rPart, rCells, rCells, rCells
	MORE_CELLS(2, rPart)
	MADD rPart, rCells, rCells, rCells
	ADD  rCells, rTotal

next:
	ADD $Item__size, rItem
	ADD $1, rFrom

more:
	CMP  rTo, rFrom
	BLT  item
	MOVD rTotal, Located_Cells(rAt)
	INDEX(rPart)
	MOVD rPart, Located_End(rAt)
	RET

misfit:
	// An item that is outside has a negative side.
	NARROW(vSide, vSide, vSide)
	FMOVD F(vSide), rPart
	TST   $SIGNS, rPart
	BNE   next
	MOVD  wide_base+8(FP), rPart
	MOVD  Located_Wide(rAt), rCells
	MOVW  rFrom, (rPart)(rCells<<2)
	ADD   $1, rCells
	MOVD  rCells, Located_Wide(rAt)
	B     next

// These point to the next record to read.
#define rOldLow   R15
#define rOldHigh  R16
#define rOldKeys  R17
#define rOldSlots R19

#define rTable   R7
#define rStrides R8
#define rRound   R9 // the first record of this round
#define rLeft    R10
#define rAxes    R11

#define vStep    15
#define vBeyond  16
#define vEarlier 17
#define vChosen  18
#define vWeights 19
#define vField   20
#define vShift   21

// APPEND stores the chosen lanes of v.
#define APPEND(v, to) \
	TBL16(vOrder, v, v) \
	VST1.P [X32(v)], (to)(rPacked)

// FAR_GAP is farGaps for one axis of vHigh.
#define FAR_GAP(d) \
	AND4(vField, vHigh, d) \
	UQSUB4(d, vNear, d)    \
	USHR4(const_ReachBits, vHigh, vHigh)

// func expandNEON(r *Records, from, to int, t *cell.Table)
TEXT ·expandNEON(SB), NOSPLIT, $0-32
	MOVD r+0(FP), rRecords
	MOVD from+8(FP), rFrom
	MOVD to+16(FP), rTo
	MOVD t+24(FP), rTable
	CMP  rTo, rFrom
	BGE  done
	POINT(rTo, rLow, rHigh, rKeys, rSlots)
	LOAD_PACKING(4)
	SPREAD(const_cellQuanta, vStep)
	SPREAD((const_cellMaxSpan-1)*const_cellQuanta, vBeyond)
	SPREAD(const_cellQuanta-1, vNear)
	SPREAD(const_cellEarlier, vEarlier)
	ADD  $cellTable_Stride, rTable, rStrides
	MOVD $3, rAxes

axis:
	VLD1R.P 4(rStrides), [X32(vStride)]
	MOVD    rFrom, rRound

round:
	// Each round reads the records that the one before added.
	POINT(rRound, rOldLow, rOldHigh, rOldKeys, rOldSlots)
	SUB  rRound, rTo, rLeft
	MOVD rTo, rRound

four:
	STEP(4, rLeft, vWeights)
	VLD1.P 16(rOldLow), [X32(vLow)]
	VLD1.P 16(rOldHigh), [X32(vHigh)]
	VLD1.P 16(rOldKeys), [X32(vKeys)]
	VLD1.P 16(rOldSlots), [X32(vSlots)]
	CMTST4(vBeyond, vHigh, vChosen)
	NARROW(vChosen, vChosen, vChosen)
	AND4(vChosen, vWeights, vWeights)
	CHOOSE(vWeights)
	BIC4(vNear, vLow, vLow)
	ORR4(vEarlier, vLow, vLow)
	SUB4(vStep, vHigh, vHigh)
	ADD4(vStride, vKeys, vKeys)
	APPEND(vLow, rLow)
	APPEND(vHigh, rHigh)
	APPEND(vKeys, rKeys)
	APPEND(vSlots, rSlots)
	BGT    four

	INDEX(rTo)
	CMP rTo, rRound
	BLT round

	SHL4(const_ReachBits, vStep, vStep)
	SHL4(const_ReachBits, vBeyond, vBeyond)
	SHL4(8, vNear, vNear)
	SHL4(2, vEarlier, vEarlier)
	SUB  $1, rAxes
	CBNZ rAxes, axis

	// A key shifted left by 32-Shift has its tag on top.
	POINT(rFrom, rLow, rHigh, rKeys, rSlots)
	SUB   rFrom, rTo, rLeft
	SPREAD(const_cellQuanta-1, vNear)
	SPREAD((1<<const_ReachBits)-1, vField)
	MOVWU cellTable_Shift(rTable), rTemp
	NEG   rTemp, rTemp
	ADD   $32, rTemp
	DUP4(vShift)

finish:
	VLD1   (rHigh), [X32(vHigh)]
	VLD1.P 16(rKeys), [X32(vKeys)]
	FAR_GAP(vSums)
	FAR_GAP(vSide)
	SLI4(8, vSide, vSums)
	FAR_GAP(vSide)
	SLI4(16, vSide, vSums)
	USHL4(vShift, vKeys, vKeys)
	USHR4(24, vKeys, vKeys)
	SLI4(24, vKeys, vSums)
	VST1.P [X32(vSums)], 16(rHigh)
	SUBS   $4, rLeft
	BGT    finish

done:
	RET

//go:build !purego

#include "search_arm64.h"

#define rLayout R2
#define rArg    R4
#define rBase   R5
#define rShift  R6
#define rKey    R7
#define rProbe  R1
#define rFrom   R9
#define rTo     R11

// These are sets of axes, with one bit of SIGNS for each.
#define rTwo    R10 // on which there are two cells
#define rSecond R12 // on which this cell is the second

#define vFirst    2
#define vMore     3 // the cells after the first
#define vCell     4
#define vFrom     5
#define vTo       6
#define vEarlier  7
#define vZero     8
#define vOne      9
#define vLast     10 // position in a cell
#define vBytes    11 // the shift of each axis in a corner
#define vEarliers 12

// IF_NEGATIVE sets the flags to NE if a lane of v is negative, and leaves their signs in rTemp.
#define IF_NEGATIVE(v) \
	NARROW(v, v, v)   \
	FMOVD F(v), rTemp \
	ANDS  $SIGNS, rTemp

// func cellsNEON(out *Runs, r *Region, l *cell.Layout, starts []uint32, skip *[3]int32) (n int, more bool)
TEXT ·cellsNEON(SB), NOSPLIT, $0-65
	MOVD out+0(FP), rOut
	MOVD r+8(FP), rArg
	MOVD l+16(FP), rLayout
	MOVD starts_base+24(FP), rStarts
	MOVD ZR, rCount
	MOVB ZR, more+64(FP)
	LOAD_LAYOUT(rLayout)
	LOAD_BOX(Region_Box, rArg, vLo, vHi)
	COVER(vLo, vHi)
	SUB4(vLo, vHi, vTo)
	IF_NEGATIVE(vTo)
	BNE  done

	MOVD  skip+48(FP), rArg
	FMOVD (rArg), F(vCell)
	MOVW  8(rArg), rTemp
	SET4(vCell, 2)
	SSHR4(const_cellBits, vLo, vFirst)
	ADD4(vCell, vFirst, vFirst)
	SSHR4(const_cellBits, vHi, vMore)
	SUB4(vFirst, vMore, vMore)
	SPREAD(1, vOne)
	SUB4(vMore, vOne, vTo)
	IF_NEGATIVE(vTo)
	CSET  NE, rTemp
	MOVB  rTemp, more+64(FP)
	ZERO4(vZero)
	SUB4(vMore, vZero, vTo)
	IF_NEGATIVE(vTo)
	MOVD  rTemp, rTwo
	IF_NEGATIVE(vMore)
	BNE   done

	LDPW  (cellLayout_Table+cellTable_Base)(rLayout), (rBase, rShift) // and Shift
	VMOVQ $((const_cellQuanta-1)*0x100000001), $(const_cellQuanta-1), V(vLast)
	VMOVQ $(8<<32), $16, V(vBytes)
	VMOVQ $(const_cellEarlier*0x400000001), $(const_cellEarlier<<4), V(vEarliers)
	MOVD  ZR, rSecond

cell:
	FMOVD rSecond, F(vCell)
	UXTL4(vCell, vCell)
	UMIN4(vOne, vCell, vCell)
	ADD4(vFirst, vCell, vCell)

	// This is AxisProbe. The halves of the probe, and the key, are sums over the axes.
	SHL4(const_cellBits, vCell, vTo)
	SUB4(vTo, vLo, vFrom)
	SUB4(vTo, vHi, vTo)
	SSHR4(31, vFrom, vEarlier)
	BIC4(vEarlier, vFrom, vFrom)
	USHL4(vBytes, vFrom, vFrom)
	UQSUB4(vTo, vLast, vTo)
	USHL4(vBytes, vTo, vTo)
	BIT4(vEarliers, vEarlier, vTo)
	MUL4(vStride, vCell, vCell)
	ADDP4(vFrom, vTo, vTo)
	ADDP4(vCell, vCell, vCell)
	ADDP4(vCell, vTo, vTo)
	FMOVD F(vTo), rProbe
	GET4(vTo, 2)
	ADDW  rBase, rTemp, rKey

	// The tag is the byte below the bucket.
	LSL  $8, rKey
	LSR  rShift, rKey
	SUB  rKey<<56, rProbe
	LSR  $8, rKey
	ADD  rKey<<2, rStarts, rKey
	LDPW (rKey), (rFrom, rTo)
	ADD  rCount<<4, rOut, rTemp
	MOVD rProbe, Run_Probe(rTemp)
	STPW (rFrom, rTo), Run_From(rTemp)
	CMP  rFrom, rTo
	CINC NE, rCount, rCount

	// Go on to the next subset of rTwo.
	SUB  rTwo, rSecond
	ANDS rTwo, rSecond
	BNE  cell

done:
	MOVD rCount, n+56(FP)
	RET

#define rRun R15

// func matchNEON(out *Slots, e *Entries, runs []Run) (n, done int)
TEXT ·matchNEON(SB), NOSPLIT, $0-56
	MOVD out+0(FP), rFirst
	MOVD e+8(FP), rWords
	MOVD runs_base+16(FP), rRun
	MOVD runs_len+24(FP), rSteps
	BEGIN(const_SlotBatch)
	MOVD ZR, rStep
	CBZ  rSteps, done

run:
	LDPW Run_From(rRun), (rOther, rEnd) // and To
	MOVD Run_Probe(rRun), rTemp
	DUP2(vProbe)
	SEEK

eight:
	MEET
	BGT eight
	ADD $Run__size, rRun
	ADD $1, rStep
	CMP rSteps, rStep
	BLT run
	B   done

full:
	SUB  rLeft, rEnd, rOther
	MOVW rOther, Run_From(rRun)

done:
	FOUND
	MOVD rOut, n+40(FP)
	MOVD rStep, done+48(FP)
	RET

#define rRegion R9
#define rMask   R10

#define LOAD_REGION \
	LOAD_BOX(Region_Box, rRegion, vLo, vHi) \
	MOVWU Region_Mask(rRegion), rMask

// KEEP appends rSlot to the output if rItem is in the region.
#define KEEP \
	MOVW  rSlot, (rOut)(rCount<<2)     \
	MOVWU Proxy_Layers(rItem), rLayers \
	AND   rMask, rLayers               \
	OVERLAP                            \
	CCMPW EQ, rLayers, $0, $FLAG_EQ    \
	CINC  NE, rCount, rCount

// func filterNEON(slots []int32, items []Item, r *Region) (n int)
TEXT ·filterNEON(SB), NOSPLIT, $0-64
	MOVD slots_base+0(FP), rSlots
	MOVD slots_len+8(FP), rLeft
	MOVD items_base+24(FP), rItems
	MOVD r+48(FP), rRegion
	LOAD_REGION
	MOVD rSlots, rOut
	MOVD $Item__size, rItemSize
	MOVD ZR, rCount
	CBZ  rLeft, done

slot:
	MOVW.P 4(rSlots), rSlot
	MADD   rItemSize, rItems, rSlot, rItem
	KEEP
	SUB    $1, rLeft
	CBNZ   rLeft, slot

done:
	MOVD rCount, n+56(FP)
	RET

// func scanNEON(out []int32, items []Item, from, to int, r *Region) (n int)
TEXT ·scanNEON(SB), NOSPLIT, $0-80
	MOVD out_base+0(FP), rOut
	MOVD items_base+24(FP), rItems
	MOVD from+48(FP), rSlot
	MOVD to+56(FP), rTo
	MOVD r+64(FP), rRegion
	LOAD_REGION
	MOVD $Item__size, rItemSize
	MADD rItemSize, rItems, rSlot, rItem
	MOVD ZR, rCount
	B    more

item:
	KEEP
	ADD $Item__size, rItem
	ADD $1, rSlot

more:
	CMP  rTo, rSlot
	BLT  item
	MOVD rCount, n+72(FP)
	RET

#define vRadius 14

// func keepInSphereNEON(found *Slots, n int, items []Item, s *geom.Sphere, mask layers.Mask) (kept int)
TEXT ·keepInSphereNEON(SB), NOSPLIT, $0-64
	MOVD  found+0(FP), rSlots
	MOVD  n+8(FP), rLeft
	MOVD  items_base+16(FP), rItems
	MOVD  s+40(FP), rRegion
	MOVWU mask_bits+48(FP), rMask
	BEGIN_KEEPING
	CBZ   rLeft, done
	LOAD_POINT((rRegion))
	LANE(3, vPoint, vRadius)

slot:
	MOVW.P 4(rSlots), rSlot
	MADD   rItemSize, rItems, rSlot, rItem
	MOVW   rSlot, (rOut)(rCount<<2)
	MOVWU  Proxy_Layers(rItem), rLayers
	AND    rMask, rLayers
	DISTANCE
	FCMPS  F(vRadius), F(vItemLo)
	CCMPW  LS, rLayers, $0, $FLAG_EQ
	CINC   NE, rCount, rCount
	SUB    $1, rLeft
	CBNZ   rLeft, slot

done:
	MOVD rCount, kept+56(FP)
	RET

#define rWedge   R9
#define rConcave R13

// The first five are the vectors of a wedgeLanes.
#define vFaces    15
#define vApex     16
#define vNormals  17
#define vNormals2 18
#define vFloors   19
#define vError    20
#define vAtApex   21
#define vBackward 22 // the signs of the reaches along -u and -v
#define vReaches  4
#define vDepth    5
#define vEdges    6
#define vMargin   7

// func guessInWedgeNEON(found *Slots, n int, items []Item, w *wedgeLanes) (kept, doubts int)
TEXT ·guessInWedgeNEON(SB), NOSPLIT, $0-64
	MOVD  found+0(FP), rSlots
	MOVD  n+8(FP), rLeft
	MOVD  items_base+16(FP), rItems
	MOVD  w+40(FP), rWedge
	BEGIN_KEEPING
	MOVD  ZR, rDoubts
	VLD1  (rWedge), [X32(vFaces), X32(vApex), X32(vNormals), X32(vNormals2)]
	FMOVQ wedgeLanes_floors(rWedge), F(vFloors)
	FMOVS wedgeLanes_margin(rWedge), F(vError)
	FMOVS wedgeLanes_atApex(rWedge), F(vAtApex)
	MOVW  wedgeLanes_concave(rWedge), rConcave
	MOVD  $0x80000000, rTemp
	DUP2(vBackward)
	ZERO4(vZero)

slot:
	MOVW.P 4(rSlots), rSlot
	MADD   rItemSize, rItems, rSlot, rItem
	LOAD_BOX(Proxy_Bounds, rItem, vItemLo, vItemHi)
	TBL32(vFaces, vItemLo, vReaches)
	FSUB4(vApex, vReaches, vReaches)
	EOR4(vBackward, vReaches, vReaches)

	// This is the depth that exact.Sketch describes. A NaN spreads to it.
	FMUL4(vNormals, vReaches, vEdges)
	FMUL4(vNormals2, vReaches, vDepth)
	FMAXP4(vDepth, vEdges, vEdges)
	FADDP4(vEdges, vEdges, vEdges)
	FMAX4(vFloors, vReaches, vDepth)
	FMIN4(vEdges, vDepth, vDepth)
	FMINV4(vDepth, vDepth)
	FMAXV4(vEdges, vEdges)
	CMP    $0, rConcave
	FCSELS EQ, F(vDepth), F(vEdges), F(vDepth)
	FMAXV4(vReaches, vMargin)
	FMULS  F(vError), F(vMargin)

	// Sum the squared gaps between the apex and the box.
	FMIN4(vZero, vReaches, vReaches)
	FMUL4(vReaches, vReaches, vReaches)
	FADDP4(vReaches, vReaches, vReaches)
	FADDP4(vReaches, vReaches, vReaches)

	// GT is false for a NaN, so that such an item is neither surely inside nor surely outside.
	FCMPS  F(vMargin), F(vDepth)
	CSET   GT, rInside
	FNEGS  F(vMargin), F(vMargin)
	FCMPS  F(vDepth), F(vMargin)
	FCCMPS GT, F(vAtApex), F(vReaches), $FLAG_EQ
	KEEP_GUESS
	SUB    $1, rLeft
	CBNZ   rLeft, slot

	MOVD rCount, kept+48(FP)
	MOVD rDoubts, doubts+56(FP)
	RET

#define vNormalXY 15
#define vNormalZ  16
#define vOffset   17
#define vUpward   18 // the axes on which the normal is positive
#define vUsed     19 // and those on which it is not zero

// func keepInsideNEON(found *Slots, n int, items []Item, plane *geom.Plane) (kept int)
TEXT ·keepInsideNEON(SB), NOSPLIT, $0-56
	MOVD found+0(FP), rSlots
	MOVD n+8(FP), rLeft
	MOVD items_base+16(FP), rItems
	MOVD plane+40(FP), rTemp
	VLD1 (rTemp), [X32(vUsed)]
	BEGIN_KEEPING
	FCVTL(vUsed, vNormalXY)
	FCVTL_2(vUsed, vNormalZ)
	HIGHS(vNormalZ, vNormalZ, vOffset)
	ZERO4(vZero)
	FCMGT4(vZero, vUsed, vUpward)
	FCMGT4(vUsed, vZero, vUsed)
	ORR4(vUpward, vUsed, vUsed)

slot:
	// This is exact.Admits. An unused axis is cleared, since zero times an infinite side is NaN.
	MOVW.P 4(rSlots), rSlot
	MADD   rItemSize, rItems, rSlot, rItem
	MOVW   rSlot, (rOut)(rCount<<2)
	LOAD_BOX(Proxy_Bounds, rItem, vItemLo, vItemHi)
	BIT4(vUpward, vItemHi, vItemLo)
	AND4(vUsed, vItemLo, vItemLo)
	FCVTL_2(vItemLo, vItemHi)
	FCVTL(vItemLo, vItemLo)
	FMUL2(vNormalXY, vItemLo, vItemLo)
	FMULD  F(vNormalZ), F(vItemHi)
	FADDP2(vItemLo, vItemLo)
	FADDD  F(vItemHi), F(vItemLo)
	FADDD  F(vOffset), F(vItemLo)
	FCMPD  $(0.0), F(vItemLo)
	CINC   PL, rCount, rCount
	SUB    $1, rLeft
	CBNZ   rLeft, slot

	MOVD rCount, kept+48(FP)
	RET

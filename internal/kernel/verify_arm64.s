//go:build !purego

#include "neon_arm64.h"

#define rOut      R0
#define rCount    R1
#define rLeft     R2
#define rSlots    R3
#define rSlot     R4
#define rItems    R5
#define rItem     R6
#define rItemSize R7
#define rLayers   R8

// The box that items are compared with.
#define vLo 0
#define vHi 1

#define vItemLo 2
#define vItemHi 3

// OVERLAP sets the flags to EQ if the box of rItem overlaps that box.
#define OVERLAP \
	LOAD_BOX(Proxy_Bounds, rItem, vItemLo, vItemHi) \
	FCMGT4(vHi, vItemLo, vItemLo)                   \
	FCMGT4(vItemHi, vLo, vItemHi)                   \
	ORR4(vItemHi, vItemLo, vItemLo)                 \
	NARROW(vItemLo, vItemLo, vItemLo)               \
	FMOVD F(vItemLo), rTemp                         \
	TST   $XYZ, rTemp

#define rSlotsB   R9
#define rItemsB   R10
#define rItemB    R11
#define rLayersB  R12
#define rIgnores  R13
#define rIgnoresB R14
#define rIndex    R15
#define rIndexB   R16
#define rLowFirst R17
#define rPair     R19
#define rSwapped  R20

// func verifyNEON(out []Pair, a, b []int32, itemsA, itemsB []Item, lowFirst bool) (n int)
TEXT ·verifyNEON(SB), NOSPLIT, $0-136
	MOVD  out_base+0(FP), rOut
	MOVD  a_base+24(FP), rSlots
	MOVD  a_len+32(FP), rLeft
	MOVD  b_base+48(FP), rSlotsB
	MOVD  itemsA_base+72(FP), rItems
	MOVD  itemsB_base+96(FP), rItemsB
	MOVBU lowFirst+120(FP), rLowFirst
	MOVD  $Item__size, rItemSize
	MOVD  ZR, rCount
	CBZ   rLeft, done

pair:
	MOVW.P 4(rSlots), rItem
	MOVW.P 4(rSlotsB), rItemB
	MADD   rItemSize, rItems, rItem, rItem
	MADD   rItemSize, rItemsB, rItemB, rItemB

	MOVWU Item_Index(rItem), rIndex
	MOVWU Item_Index(rItemB), rIndexB
	ORR   rIndexB<<32, rIndex, rPair
	ROR   $32, rPair, rSwapped
	CMP   $0, rLowFirst
	CCMPW NE, rIndex, rIndexB, $FLAG_EQ
	CSEL  GT, rSwapped, rPair, rPair
	MOVD  rPair, (rOut)(rCount<<3)

	LDPW  Proxy_Layers(rItem), (rLayers, rIgnores)
	LDPW  Proxy_Layers(rItemB), (rLayersB, rIgnoresB)
	BIC   rIgnoresB, rLayers
	BIC   rIgnores, rLayersB
	LOAD_BOX(Proxy_Bounds, rItemB, vLo, vHi)
	OVERLAP
	CCMPW EQ, rLayers, $0, $FLAG_EQ
	CCMPW NE, rLayersB, $0, $FLAG_EQ
	CINC  NE, rCount, rCount

	SUB  $1, rLeft
	CBNZ rLeft, pair

done:
	MOVD rCount, n+128(FP)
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

#define rTo R11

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

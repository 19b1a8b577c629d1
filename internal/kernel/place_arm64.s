//go:build !purego

#include "neon_arm64.h"

#define rProxy  R0
#define rLeft   R1
#define rLayers R2

#define rBlocks R3
#define rSieve  R4
#define rUnfit  R5
#define rBlock  R6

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
	MOVD s+48(FP), rSieve
	CBZ  rLeft, done
	LOAD_FRAME(Classifier_Frame, rSieve)
	LOAD_AXES((Classifier_Frame+cellFrame_Within)(rSieve), vWithin)
	SPREAD(const_cellHorizon, vHorizon)
	MOVW Classifier_Reach(rSieve), rTemp
	DUP4(vReach)
	MOVW Classifier_Shift(rSieve), rTemp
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
#define rPlaces   R10
#define rBinOf    R11
#define rBins     R12
#define rBin      R13
#define rSlot     R14
#define rItem     R15
#define rItemSize R16
#define rBinSize  R17

// The front of a box is its minimum corner and Max.X. The back is the rest.
#define vFront    8
#define vBack     9
#define vBinFront 10
#define vBinBack  11
#define vFlip     12
#define vNew      13
#define vOld      14

// func scatterNEON(items []Item, proxies []Proxy, first int, places, binOf []int32, bins []Bin)
TEXT ·scatterNEON(SB), NOSPLIT, $0-128
	MOVD  items_base+0(FP), rItems
	MOVD  proxies_base+24(FP), rProxy
	MOVD  proxies_len+32(FP), rLeft
	MOVD  first+48(FP), rIndex
	MOVD  places_base+56(FP), rPlaces
	MOVD  binOf_base+80(FP), rBinOf
	MOVD  bins_base+104(FP), rBins
	CBZ   rLeft, done
	MOVD  $Item__size, rItemSize
	MOVD  $Bin__size, rBinSize
	VMOVQ $0, $0x8000000000000000, V(vFlip) // negates Max.X

proxy:
	MOVW   (rPlaces), rBin
	MOVW   (rBinOf)(rBin<<2), rBin
	MADD   rBinSize, rBins, rBin, rBin
	LDPW   Bin_Layers(rBin), (rPart, rSlot) // and Next
	MOVW.P rSlot, 4(rPlaces)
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

//go:build !purego

#include "search_arm64.h"

// BEGIN_PAIRS is BEGIN for Candidates in rFirst.
#define BEGIN_PAIRS \
	ADD   $Candidates_A, rFirst, rOutA                       \
	ADD   $Candidates_B, rFirst                              \
	BEGIN(const_PairBatch)                                   \
	VMOVQ $0x0702010003060504, $0x0702010003060504, V(vSwap) \
	MOVD  $0xff01010101010101, rTemp                         \
	DUP2(vNegate)

// PROBE is cell.Word.Probe, for the word at the front of vProbe.
#define PROBE \
	TBL16(vSwap, vProbe, vProbe) \
	MUL16(vNegate, vProbe, vProbe)

// PAIR is MEET for Candidates.
#define PAIR \
	MEET \
	VST1.P [X32(vOwn), X32(vOwn2)], (rOutA)(rPacked)

// OWN loads the slot of the probe.
#define OWN(slots, index) \
	MOVWU (slots)(index<<2), rTemp \
	DUP4(vOwn)                     \
	DUP4(vOwn2)

// RAISE makes r at least a field of the cursor.
#define RAISE(field, r) \
	MOVD field(rAt), rTemp \
	CMP  rTemp, r          \
	CSEL LT, rTemp, r, r

#define rEntry     R15
#define rBand      R16 // the first entry of its band
#define rBucketEnd R17

// func joinNEON(out *Candidates, at *Cursor, e *Entries, starts []uint32) (n int)
TEXT ·joinNEON(SB), NOSPLIT, $0-56
	MOVD  out+0(FP), rFirst
	MOVD  at+8(FP), rAt
	MOVD  e+16(FP), rWords
	MOVD  starts_base+24(FP), rStarts
	MOVD  starts_len+32(FP), rSteps
	BEGIN_PAIRS
	SUB   $1, rSteps
	MOVD  Cursor_Step(rAt), rStep
	CMP   rSteps, rStep
	BGE   done
	MOVWU (rStarts)(rStep<<2), rEntry
	RAISE(Cursor_Entry, rEntry)
	ADD   $1, rEntry, rOther
	RAISE(Cursor_Other, rOther)

	// The last call may have stopped in the middle of a band.
	SUB rEntry, rOther, rBand
	SUB $1, rBand
	AND $(const_Band-1), rBand
	SUB rBand, rOther, rBand
	ADD $4, rStarts // so that it has the ends

bucket:
	MOVWU (rStarts)(rStep<<2), rBucketEnd
	CMP   rBucketEnd, rOther
	BGE   next

entry:
	ADD   $const_Band, rBand, rEnd
	CMP   rBucketEnd, rEnd
	CSEL  GT, rBucketEnd, rEnd, rEnd
	SEEK
	FMOVD (rWords)(rEntry<<3), F(vProbe)
	PROBE
	OWN(rSlots, rEntry)

eight:
	PAIR
	BGT  eight
	ADD  $1, rEntry
	ADD  $1, rBand
	MOVD rBand, rOther
	CMP  rBucketEnd, rBand
	BLT  entry

	// Go back to the bucket's first entry, for its next band.
	SUB   rEntry, rBand
	ADD   rStep<<2, rStarts, rEntry
	MOVWU -4(rEntry), rEntry
	ADD   rEntry, rBand
	ADD   $const_Band, rBand
	MOVD  rBand, rOther
	CMP   rBucketEnd, rBand
	BLT   entry

next:
	MOVD rBucketEnd, rEntry
	ADD  $1, rEntry, rBand
	MOVD rBand, rOther
	ADD  $1, rStep
	CMP  rSteps, rStep
	BLT  bucket
	B    save

full:
	SUB rLeft, rEnd, rOther

save:
	MOVD rEntry, Cursor_Entry(rAt)
	MOVD rOther, Cursor_Other(rAt)

done:
	MOVD rStep, Cursor_Step(rAt)
	FOUND
	MOVD rOut, n+48(FP)
	RET

#define rShift  R15
#define rLows   R16
#define rHighs  R17
#define rKeys   R19
#define rOwners R20
#define rResume R21

// func crossNEON(out *Candidates, at *Cursor, e *Entries, starts []uint32, t *cell.Table, r *Records, count int) (n int)
TEXT ·crossNEON(SB), NOSPLIT, $0-80
	MOVD  out+0(FP), rFirst
	MOVD  at+8(FP), rAt
	MOVD  e+16(FP), rWords
	MOVD  starts_base+24(FP), rStarts
	MOVD  t+48(FP), rShift
	MOVD  r+56(FP), rOwners
	MOVD  count+64(FP), rSteps
	BEGIN_PAIRS
	MOVWU cellTable_Shift(rShift), rShift
	MOVD  Records_Low(rOwners), rLows
	MOVD  Records_High(rOwners), rHighs
	MOVD  Records_Keys(rOwners), rKeys
	MOVD  Records_Slots(rOwners), rOwners
	MOVD  Cursor_Step(rAt), rStep
	MOVD  Cursor_Other(rAt), rResume
	B     more

record:
	MOVWU (rKeys)(rStep<<2), rOther
	LSRW  rShift, rOther
	ADD   rOther<<2, rStarts, rOther
	LDPW  (rOther), (rOther, rEnd)
	CMP   rResume, rOther
	CSEL  LT, rResume, rOther, rOther
	MOVD  ZR, rResume
	SEEK
	BLE   next
	FMOVS (rLows)(rStep<<2), F(vProbe)
	MOVWU (rHighs)(rStep<<2), rTemp
	SET4(vProbe, 1)
	PROBE
	OWN(rOwners, rStep)

eight:
	PAIR
	BGT eight

next:
	ADD $1, rStep

more:
	CMP rSteps, rStep
	BLT record
	B   done

full:
	SUB rLeft, rEnd, rResume

done:
	MOVD rStep, Cursor_Step(rAt)
	MOVD rResume, Cursor_Other(rAt)
	FOUND
	MOVD rOut, n+72(FP)
	RET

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

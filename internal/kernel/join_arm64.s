//go:build !purego

#include "neon_arm64.h"

#define rWords  R0 // of all the entries
#define rSlots  R1
#define rWord   R2 // of the next entry to compare with
#define rSlot   R3
#define rLeft   R4 // entries to compare with
#define rEnd    R5 // the entry after them
#define rOther  R6 // the first of them
#define rFirst  R7 // of the output
#define rOut    R8
#define rLast   R9 // place in the output with room for a step
#define rStep   R10
#define rSteps  R11
#define rOutA   R12
#define rAt     R13
#define rStarts R14

#define v01       0 // entries 0 and 1 of a step
#define v23       1
#define v45       2
#define v67       3
#define vWeights  4
#define vProbe    5
#define vFailures 6
#define vOwn      7 // the slot of the probe, eight times
#define vOwn2     8
#define vSwap     9
#define vNegate   10

// BEGIN takes the entries in rWords, and an output of some capacity in rFirst.
#define BEGIN(capacity) \
	MOVD Entries_Slots(rWords), rSlots    \
	MOVD Entries_Words(rWords), rWords    \
	MOVD rFirst, rOut                     \
	ADD  $(4*(capacity-8)), rFirst, rLast \
	MOVD $const_cellFailures, rTemp       \
	DUP2(vFailures)                       \
	LOAD_PACKING(8)

// BEGIN_PAIRS is BEGIN for Candidates in rFirst.
#define BEGIN_PAIRS \
	ADD  $Candidates_A, rFirst, rOutA                        \
	ADD  $Candidates_B, rFirst                               \
	BEGIN(const_PairBatch)                                   \
	VMOVQ $0x0702010003060504, $0x0702010003060504, V(vSwap) \
	MOVD $0xff01010101010101, rTemp                          \
	DUP2(vNegate)

// PROBE is cell.Word.Probe, for the word at the front of vProbe.
#define PROBE \
	TBL16(vSwap, vProbe, vProbe) \
	MUL16(vNegate, vProbe, vProbe)

// SEEK starts on the entries from rOther to rEnd. It sets the flags to GT if there are any.
#define SEEK \
	ADD  rOther<<3, rWords, rWord \
	ADD  rOther<<2, rSlots, rSlot \
	SUBS rOther, rEnd, rLeft

// NEXT_WORDS loads the next eight words, and sets the flags to GT if there are more.
// If there may be no room for their slots, it goes to full.
#define NEXT_WORDS \
	CMP    rLast, rOut       \
	BHI    full              \
	STEP(8, rLeft, vWeights) \
	VLD1.P 64(rWord), [X32(v01), X32(v23), X32(v45), X32(v67)]

// APPEND_SLOTS appends the slots of those words, but for the lanes of v01 that are set.
#define APPEND_SLOTS \
	BIC4(v01, vWeights, vWeights)          \
	CHOOSE(vWeights)                       \
	VLD1.P 32(rSlot), [X32(v01), X32(v23)] \
	TBL32(vOrder, v01, v45)                \
	TBL32(vOrder2, v01, v67)               \
	VST1.P [X32(v45), X32(v67)], (rOut)(rPacked)

#define FAILS(v) \
	ADD2(vProbe, v, v) \
	CMTST2(vFailures, v, v)

// MEET is one step of the search for the words that vProbe meets.
#define MEET \
	NEXT_WORDS            \
	FAILS(v01)            \
	FAILS(v23)            \
	FAILS(v45)            \
	FAILS(v67)            \
	NARROW(v23, v01, v01) \
	NARROW(v67, v45, v45) \
	NARROW(v45, v01, v01) \
	APPEND_SLOTS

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

// FOUND leaves the length of the output in rOut.
#define FOUND \
	SUB rFirst, rOut \
	LSR $2, rOut

#define rEntry R15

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
	ADD   $4, rStarts // so that it has the ends

bucket:
	MOVWU (rStarts)(rStep<<2), rEnd
	SEEK
	BLE   next

entry:
	FMOVD (rWords)(rEntry<<3), F(vProbe)
	PROBE
	OWN(rSlots, rEntry)

eight:
	PAIR
	BGT eight
	ADD $1, rEntry
	ADD $1, rEntry, rOther
	SEEK
	BGT entry

next:
	MOVD rEnd, rEntry
	ADD  $1, rEntry, rOther
	ADD  $1, rStep
	CMP  rSteps, rStep
	BLT  bucket
	B    done

full:
	SUB  rLeft, rEnd, rOther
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

#define rStop R15
#define rBeam R16

// The first half of these is for the first byte of each of a beam's eight tests,
// and the second half is for the second.
#define vPicks     11
#define vPicks2    12 // from the second word of a vector
#define vAxes      13 // that the picks are on
#define vByWeights 14

#define vSlopes   15
#define vSlopes2  16
#define vLastFour 17 // bounds in the first cell
#define vBounds   18 // in this cell
#define vBounds2  19
#define vBytes    20
#define vSums     21
#define vTagBytes 22 // where eight words have their tags
#define vTag      23 // of the stop, eight times
#define vTagMask  24 // zero if that is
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

// func matchBeamNEON(out *[CastBatch]int32, e *Entries, stops []BeamCell, b *Beam) (n, done int)
TEXT ·matchBeamNEON(SB), NOSPLIT, $0-64
	MOVD out+0(FP), rFirst
	MOVD e+8(FP), rWords
	MOVD stops_base+16(FP), rStop
	MOVD stops_len+24(FP), rSteps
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

stop:
	MOVBU (BeamCell_Offsets+const_TagShift/8)(rStop), rTemp
	ORR   rTemp<<16, rTemp
	DUP4(vTag)
	CMTST8(vTag, vTag, vTagMask)
	FMOVS BeamCell_Offsets(rStop), F(vBytes)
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
	LDPW  BeamCell_From(rStop), (rOther, rEnd) // and To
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
	ADD $BeamCell__size, rStop
	ADD $1, rStep
	CMP rSteps, rStep
	BLT stop
	B   done

full:
	SUB  rLeft, rEnd, rOther
	MOVW rOther, BeamCell_From(rStop)

done:
	FOUND
	MOVD rOut, n+48(FP)
	MOVD rStep, done+56(FP)
	RET

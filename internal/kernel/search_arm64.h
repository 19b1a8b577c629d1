// What the NEON passes for the four searches share: the first part compares a
// probe with entries, and the second tests the real box of an item.

#include "neon_arm64.h"

#define rWords  R0 // the arrays of all the entries
#define rSlots  R1
#define rWord   R2 // the next entry to compare with, in each array
#define rSlot   R3
#define rLeft   R4 // how many entries are left to compare with
#define rEnd    R5 // the number of the entry after them
#define rOther  R6 // the number of the first of them
#define rFirst  R7 // the start of the output
#define rOut    R8
#define rLast   R9 // the last place in the output that has room for a step
#define rStep   R10
#define rSteps  R11
#define rOutA   R12
#define rAt     R13
#define rStarts R14
#define rBudget R26 // the steps that this call has left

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
	MOVD $const_MaxSteps, rBudget         \
	MOVD $const_cellFailures, rTemp       \
	DUP2(vFailures)                       \
	LOAD_PACKING(8)

// SEEK starts on the entries from rOther to rEnd. It sets the flags to GT if there are any.
#define SEEK \
	ADD  rOther<<3, rWords, rWord \
	ADD  rOther<<2, rSlots, rSlot \
	SUBS rOther, rEnd, rLeft

// NEXT_WORDS loads the next eight words, and sets the flags to GT if there are more.
// If the budget is spent, or there may be no room for their slots, it goes to full.
#define NEXT_WORDS \
	SUBS   $1, rBudget               \
	CCMP   PL, rOut, rLast, $FLAG_HI \
	BHI    full                      \
	STEP(8, rLeft, vWeights)         \
	VLD1.P 64(rWord), [X32(v01), X32(v23), X32(v45), X32(v67)]

// APPEND_SLOTS appends the slots of those words, except where a lane of v01 is set.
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

// FOUND leaves the length of the output in rOut.
#define FOUND \
	SUB rFirst, rOut \
	LSR $2, rOut

#define rCount    R0
#define rItems    R5
#define rItem     R6
#define rItemSize R7
#define rLayers   R2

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

// LOAD_POINT loads the point for DISTANCE: as float32s, and then as float64s. It reads the four
// bytes after the point too.
#define vPoint   11
#define vPointXY 12
#define vPointZ  13

#define LOAD_POINT(from) \
	FMOVQ from, F(vPoint)   \
	FCVTL(vPoint, vPointXY) \
	FCVTL_2(vPoint, vPointZ)

// DISTANCE is Target.Distance for rItem, and leaves it in vItemLo. The closest point of a box
// is exact in float32.
#define DISTANCE \
	LOAD_BOX(Proxy_Bounds, rItem, vItemLo, vItemHi) \
	FMAX4(vPoint, vItemLo, vItemLo)                 \
	FMIN4(vItemHi, vItemLo, vItemLo)                \
	FCVTL_2(vItemLo, vItemHi)                       \
	FCVTL(vItemLo, vItemLo)                         \
	FSUB2(vPointXY, vItemLo, vItemLo)               \
	FSUB2(vPointZ, vItemHi, vItemHi)                \
	FMUL2(vItemLo, vItemLo, vItemLo)                \
	FMUL2(vItemHi, vItemHi, vItemHi)                \
	FADDP2(vItemLo, vItemLo)                        \
	FADDD  F(vItemHi), F(vItemLo)                   \
	FSQRTD F(vItemLo), F(vItemLo)                   \
	FCVTDS F(vItemLo), F(vItemLo)

// STORE_RESULT writes the key of rItem, and rSlot, after the rCount results at rOut. The key is the
// float32 in v above the item's index, and stays in the register key.
#define STORE_RESULT(v, key) \
	FMOVS F(v), rTemp            \
	MOVWU Item_Index(rItem), key \
	ORR   rTemp<<32, key         \
	ADD   rCount<<4, rOut, rTemp \
	STP   (key, rSlot), (rTemp)

// BEGIN_KEEPING prepares to narrow down the slots in rSlots, in place.
#define BEGIN_KEEPING \
	MOVD rSlots, rOut           \
	MOVD $Item__size, rItemSize \
	MOVD ZR, rCount

// KEEP_GUESS ends a turn of a pass that guesses. The flags are LE unless rSlot is surely outside, and
// rInside is 1 if it is surely inside. A slot that is neither is kept with its top bit set.
#define rDoubts R10
#define rInside R11

#define KEEP_GUESS \
	CSET LE, rTemp                \
	BIC  rInside, rTemp, rInside  \
	ORR  rInside, rDoubts         \
	ORR  rInside<<31, rSlot       \
	MOVW rSlot, (rOut)(rCount<<2) \
	ADD  rTemp, rCount

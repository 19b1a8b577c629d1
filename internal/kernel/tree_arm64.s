//go:build !purego

#include "neon_arm64.h"

#define rSearch  R0 // a CastDescent or a NearDescent
#define rDescent R1 // the Descent within it
#define rNodes   R2
#define rNode    R3
#define rTop     R4
#define rFound   R5
#define rLimit   R6
#define rChild   R7
#define rBudget  R8
#define rCounts  R9
#define rFace    R10
#define rFace2   R11
#define rSpare   R12

// The eight lanes of a node take two vectors. The keys are measures until PUSH sorts them.
#define vKeys      0
#define vKeys2     1
#define vMissed    2
#define vMissed2   3
#define vChildren  4
#define vChildren2 5
#define vA         6
#define vB         7
#define vC         8
#define vD         9

#define vLanes    10
#define vLanes2   11
#define vLaneBits 12
#define vSign     13
#define vLaneSize 14 // times a lane, plus vLaneZero, lists the bytes of that lane
#define vLaneZero 15
#define vReverse  16

#define LOAD_CONSTANTS \
	VMOVQ $0x100000000, $0x300000002, V(vLanes)  \
	VMOVQ $0x500000004, $0x700000006, V(vLanes2) \
	SPREAD(const_laneBits, vLaneBits)            \
	SPREAD(0x80000000, vSign)                    \
	SPREAD(0x04040404, vLaneSize)                \
	SPREAD(0x03020100, vLaneZero)                \
	VMOVQ $0x0b0a09080f0e0d0c, $0x0302010007060504, V(vReverse)

#define LOAD_DESCENT(offset) \
	ADD   $(offset), rSearch, rDescent          \
	LDP   Descent_Top(rDescent), (rTop, rFound) \
	MOVWU Descent_Limit(rDescent), rLimit

#define SAVE_DESCENT \
	STP  (rTop, rFound), Descent_Top(rDescent) \
	MOVW rLimit, Descent_Limit(rDescent)

// IF_LATE sets the flags to GT if the top child is past the limit, and loads that child.
#define IF_LATE \
	ADD   rTop<<2, rDescent, rTemp        \
	MOVWU Descent_Children(rTemp), rChild \
	MOVW  Descent_Keys(rTemp), rTemp      \
	ORR   $const_laneBits, rLimit, rSpare \
	CMPW  rSpare, rTemp

// CAN_OPEN is Descent.CanOpen for the top child in rChild. It sets the flags to GT if it can.
#define CAN_OPEN \
	MOVD Descent_Full(rDescent), rTemp        \
	SUB  rTop, rFound, rSpare                 \
	CMP  $const_RunLeaf, rChild               \
	CCMP LO, rSpare, $(const_Gap-1), $FLAG_EQ \
	CCMP GT, rFound, rTemp, $FLAG_EQ

// FIND_NODE sets rNode to the child in rChild.
#define FIND_NODE \
	MOVD $Node__size, rTemp \
	MADD rTemp, rNodes, rChild, rNode

// EXCHANGE is one stage of a sorting network. It puts the greater of each two lanes in vC, and
// the lesser in vD.
#define EXCHANGE(a, b) \
	SMAX4(b, a, vC) \
	SMIN4(b, a, vD)

// SHUFFLE_AND_EXCHANGE regroups the results of one stage for the next.
#define SHUFFLE_AND_EXCHANGE(first, second) \
	first(vD, vC, vA)  \
	second(vD, vC, vB) \
	EXCHANGE(vA, vB)

// MIRROR_AND_EXCHANGE compares vC with the lanes of vD in the order that they have in vB.
#define MIRROR_AND_EXCHANGE \
	SMIN4(vB, vC, vD) \
	SMAX4(vB, vC, vC)

// SORT_DOWN is a bitonic sort of the eight keys, the largest first.
#define SORT_DOWN \
	EXCHANGE(vKeys, vKeys2)          \
	REV64(vD, vB)                    \
	MIRROR_AND_EXCHANGE              \
	SHUFFLE_AND_EXCHANGE(TRN1, TRN2) \
	TBL16(vReverse, vD, vB)          \
	MIRROR_AND_EXCHANGE              \
	SHUFFLE_AND_EXCHANGE(UZP1, UZP2) \
	SHUFFLE_AND_EXCHANGE(TRN1, TRN2) \
	ZIP1(vD, vC, vKeys)              \
	ZIP2(vD, vC, vKeys2)

// MAKE_KEYS turns measures into keys. A lane that was missed, or is on no wanted layer, gets -1.
#define MAKE_KEYS(keys, missed, children, layers, lanes) \
	CMTST4(vC, layers, layers)   \
	ORN4(layers, missed, missed) \
	BIT4(vLaneBits, lanes, keys) \
	BIT4(vSign, children, keys)  \
	ORR4(missed, keys, keys)

// CHILDREN_OF sets d to the children that some keys name.
#define CHILDREN_OF(keys, d) \
	AND4(vLaneBits, keys, d) \
	MUL4(vLaneSize, d, d)    \
	ADD4(vLaneZero, d, d)    \
	TBL32(d, vChildren, d)

// STORE_LANES writes all eight keys and their children, some bytes after a place in the lists.
#define STORE_LANES(place, offset) \
	ADD  place<<2, rDescent, rTemp               \
	ADD  $(Descent_Keys+(offset)), rTemp         \
	VST1 [X32(vKeys), X32(vKeys2)], (rTemp)      \
	ADD  $(Descent_Children-Descent_Keys), rTemp \
	VST1 [X32(vA), X32(vB)], (rTemp)

// PUSH replaces the top with the lanes of rNode that were not missed. Sorted, they are the children
// for the stack, then a -1 for each miss, and last the items, so the same vectors serve both lists.
// It leaves the number of items in rCounts.
#define PUSH \
	ADD   $Node_Children, rNode, rTemp                                 \
	VLD1  (rTemp), [X32(vChildren), X32(vChildren2), X32(vA), X32(vB)] \
	LOAD_SPREAD(Descent_Mask(rDescent), vC)                            \
	MAKE_KEYS(vKeys, vMissed, vChildren, vA, vLanes)                   \
	MAKE_KEYS(vKeys2, vMissed2, vChildren2, vB, vLanes2)               \
	USHR4(31, vKeys, vA)                                               \
	USHR4(31, vKeys2, vB)                                              \
	ADD4(vB, vA, vA)                                                   \
	ADD4(vMissed2, vMissed, vMissed)                                   \
	ADD4(vA, vMissed, vMissed)                                         \
	SLI4(8, vMissed, vA)                                               \
	ADDV4(vA, vA)                                                      \
	FMOVS F(vA), rCounts                                               \
	SORT_DOWN                                                          \
	CHILDREN_OF(vKeys, vA)                                             \
	CHILDREN_OF(vKeys2, vB)                                            \
	STORE_LANES(rTop, 0)                                               \
	STORE_LANES(rFound, -4*const_Fanout)                               \
	ADD   $(const_Fanout-1), rTop                                      \
	SUB   rCounts.UXTB, rTop, rTop                                     \
	LSR   $8, rCounts                                                  \
	SUB   rCounts, rFound

// These have a field of a CastDescent, one axis after another.
#define vLead      17
#define vTrail     20
#define vEnterPace 23
#define vLeavePace 26

#define LOAD_CAST \
	MOVD    rSearch, rTemp                      \
	VLD3R.P 12(rTemp), [V17.S4, V18.S4, V19.S4] \
	VLD3R.P 12(rTemp), [V20.S4, V21.S4, V22.S4] \
	VLD3R.P 12(rTemp), [V23.S4, V24.S4, V25.S4] \
	VLD3R   (rTemp), [V26.S4, V27.S4, V28.S4]

// NARROW_BY takes in the times at which the cast crosses one face of each child.
#define NARROW_BY(face, origin, pace, combine, first, second) \
	ADD  rNode, face                \
	VLD1 (face), [X32(vA), X32(vB)] \
	FSUB4(origin, vA, vA)           \
	FSUB4(origin, vB, vB)           \
	FMUL4(pace, vA, vA)             \
	FMUL4(pace, vB, vB)             \
	combine(vA, first, first)       \
	combine(vB, second, second)

#define SLAB(axis) \
	MOVWU (CastDescent_Entered+4*axis)(rSearch), rFace                        \
	MOVWU (CastDescent_Left+4*axis)(rSearch), rFace2                          \
	NARROW_BY(rFace, (vLead+axis), (vEnterPace+axis), FMAXNM4, vKeys, vKeys2) \
	NARROW_BY(rFace2, (vTrail+axis), (vLeavePace+axis), FMINNM4, vMissed, vMissed2)

// OPEN_FOR_CAST is CastDescent.test and then push, for the top child in rChild. Until the
// comparison, vMissed has the times of leaving. The last key is the nearest item, if there is one.
#define OPEN_FOR_CAST \
	FIND_NODE                                \
	ZERO4(vKeys)                             \
	ZERO4(vKeys2)                            \
	MOVD  rLimit, rTemp                      \
	DUP4(vMissed)                            \
	DUP4(vMissed2)                           \
	SLAB(0)                                  \
	SLAB(1)                                  \
	SLAB(2)                                  \
	FCMGT4(vMissed, vKeys, vMissed)          \
	FCMGT4(vMissed2, vKeys2, vMissed2)       \
	PUSH                                     \
	GET4(vKeys2, 3)                          \
	AND   $0x7fffffff, rTemp                 \
	MOVWU CastDescent_Slack(rSearch), rSpare \
	ADD   rSpare, rTemp                      \
	CMP   $0, rCounts                        \
	CCMP  NE, rTemp, rLimit, $FLAG_HI        \
	CSEL  LO, rTemp, rLimit, rLimit

// NEXT_NODE begins a turn of Descend or Gather. It drops the late children, and goes to done unless
// it can open the next.
#define NEXT_NODE \
	CBZ rBudget, done \
	ADD $1, rTop      \
drop:                 \
	SUB $1, rTop      \
	IF_LATE           \
	BGT drop          \
	CAN_OPEN          \
	BLE done          \
	SUB $1, rBudget

// SAVE_SPENT adds the nodes that were opened to Spent.
#define SAVE_SPENT \
	MOVD Descent_Spent(rDescent), rTemp \
	ADD  $const_MaxOpened, rTemp        \
	SUB  rBudget, rTemp                 \
	MOVD rTemp, Descent_Spent(rDescent)

// func descendNEON(d *CastDescent, nodes []Node, items []Item)
TEXT ·descendNEON(SB), NOSPLIT, $0-56
	MOVD d+0(FP), rSearch
	MOVD nodes_base+8(FP), rNodes
	MOVD $const_MaxOpened, rBudget
	LOAD_CONSTANTS
	LOAD_DESCENT(CastDescent_Descent)
	LOAD_CAST

node:
	NEXT_NODE
	OPEN_FOR_CAST
	B node

done:
	SAVE_DESCENT
	SAVE_SPENT
	RET

#define rCasts   R13
#define rLeft    R14
#define rStopped R15

// func descendEachNEON(casts []*CastDescent, nodes []Node, items []Item) (stopped uint32)
TEXT ·descendEachNEON(SB), NOSPLIT, $0-76
	MOVD casts_base+0(FP), rCasts
	MOVD casts_len+8(FP), rLeft
	MOVD nodes_base+24(FP), rNodes
	MOVD ZR, rStopped
	LOAD_CONSTANTS

	// The casts go from last to first, so that each shifts its bit in from the right.
cast:
	SUB   $1, rLeft
	MOVD  (rCasts)(rLeft<<3), rSearch
	LOAD_DESCENT(CastDescent_Descent)
	LOAD_CAST
	ADD   rTop<<2, rDescent, rTemp
	MOVWU Descent_Children(rTemp), rChild
	OPEN_FOR_CAST
	MOVD  $const_Fanout, rBudget

drop:
	IF_LATE
	CCMP GT, rBudget, $0, $FLAG_EQ
	BEQ  dropped
	SUB  $1, rTop
	SUB  $1, rBudget
	B    drop

dropped:
	SAVE_DESCENT
	CAN_OPEN
	LSL  $1, rStopped
	CINC LE, rStopped, rStopped

	// Ask for the next node, or for the first one if there is none to open.
	CSEL GT, rChild, ZR, rChild
	FIND_NODE
	PRFM (rNode), PLDL1KEEP
	PRFM 64(rNode), PLDL1KEEP
	PRFM 128(rNode), PLDL1KEEP
	PRFM 192(rNode), PLDL1KEEP
	CBNZ rLeft, cast

	MOVW rStopped, stopped+72(FP)
	RET

#define rWanted R13
#define rLeast  R14

#define vPoint  17 // and the two after it, one for each axis
#define vUnit   20 // the scale of a gap
#define vZero   21
#define vLeast  22
#define vLeast2 23

// ADD_SQUARE adds the squared gap on one axis, for four children, to their measures.
#define ADD_SQUARE(point, lo, hi, keys) \
	FSUB4(point, lo, lo) \
	FSUB4(hi, point, hi) \
	SMAX4(hi, lo, lo)    \
	SMAX4(vZero, lo, lo) \
	FMUL4(vUnit, lo, lo) \
	FMUL4(lo, lo, lo)    \
	FADD4(lo, keys, keys)

#define ADD_AXIS(axis) \
	VLD1.P 32(rFace), [X32(vA), X32(vB)]     \
	VLD1.P 32(rFace2), [X32(vC), X32(vD)]    \
	ADD_SQUARE((vPoint+axis), vA, vC, vKeys) \
	ADD_SQUARE((vPoint+axis), vB, vD, vKeys2)

#define LOAD_NEAR \
	LOAD_CONSTANTS                                        \
	LOAD_DESCENT(NearDescent_Descent)                     \
	VLD4R (rSearch), [V17.S4, V18.S4, V19.S4, X32(vUnit)] \
	MOVWU NearDescent_Wanted(rSearch), rWanted            \
	ADD   $NearDescent_Least, rSearch, rLeast             \
	ZERO4(vZero)

// OPEN_FOR_NEAR replaces the top with the lanes of rNode that are within the limit.
#define OPEN_FOR_NEAR \
	ZERO4(vKeys)                             \
	ZERO4(vKeys2)                            \
	MOVD rNode, rFace                        \
	ADD  $(3*const_faceBytes), rNode, rFace2 \
	ADD_AXIS(0)                              \
	ADD_AXIS(1)                              \
	ADD_AXIS(2)                              \
	MOVD rLimit, rTemp                       \
	DUP4(vA)                                 \
	CMGT4(vA, vKeys, vMissed)                \
	CMGT4(vA, vKeys2, vMissed2)              \
	PUSH

// KEEP_LEAST lowers the limit by the items that were just found, and then goes to next. With their
// signs flipped, the keys fall as unsigned numbers, and the items are the least. The lesser of
// those and the rising Least holds the least eight, which three stages sort.
#define KEEP_LEAST(next) \
	CBZ   rWanted, next                         \
	CBZ   rCounts, next                         \
	VLD1  (rLeast), [X32(vLeast), X32(vLeast2)] \
	EOR4(vSign, vKeys, vKeys)                   \
	EOR4(vSign, vKeys2, vKeys2)                 \
	UMIN4(vLeast, vKeys, vKeys)                 \
	UMIN4(vLeast2, vKeys2, vKeys2)              \
	EXCHANGE(vKeys, vKeys2)                     \
	LOWS(vC, vD, vA)                            \
	HIGHS(vC, vD, vB)                           \
	EXCHANGE(vA, vB)                            \
	TRN1(vC, vD, vA)                            \
	TRN2(vC, vD, vB)                            \
	EXCHANGE(vA, vB)                            \
	ZIP1(vC, vD, vLeast)                        \
	ZIP2(vC, vD, vLeast2)                       \
	VST1  [X32(vLeast), X32(vLeast2)], (rLeast) \
	ADD   rWanted<<2, rLeast, rTemp             \
	MOVWU -4(rTemp), rTemp                      \
	ADD   $const_KeyMargin, rTemp               \
	CMP   rLimit, rTemp                         \
	CSEL  LO, rTemp, rLimit, rLimit             \
	B     next

// func gatherNEON(d *NearDescent, nodes []Node, items []Item)
TEXT ·gatherNEON(SB), NOSPLIT, $0-56
	MOVD d+0(FP), rSearch
	MOVD nodes_base+8(FP), rNodes
	MOVD $const_MaxOpened, rBudget
	LOAD_NEAR

node:
	NEXT_NODE
	FIND_NODE
	OPEN_FOR_NEAR
	KEEP_LEAST(node)

done:
	SAVE_DESCENT
	SAVE_SPENT
	RET

#define rItems     R2
#define rFrom      R7
#define rTo        R8
#define rFirst     R15 // of the eight items
#define rLastFirst R16
#define rItem      R17

// TRANSPOSE_FOUR reads 16 bytes from each of the next four items, and puts one field of all four in
// each of vA to vD.
#define TRANSPOSE_FOUR(offset) \
	FMOVQ (offset)(rItem), F(vKeys)                 \
	FMOVQ (offset+Item__size)(rItem), F(vKeys2)     \
	FMOVQ (offset+2*Item__size)(rItem), F(vMissed)  \
	FMOVQ (offset+3*Item__size)(rItem), F(vMissed2) \
	ZIP1(vKeys2, vKeys, vChildren)                  \
	ZIP1(vMissed2, vMissed, vChildren2)             \
	LOWS(vChildren2, vChildren, vA)                 \
	HIGHS(vChildren2, vChildren, vB)                \
	ZIP2(vKeys2, vKeys, vChildren)                  \
	ZIP2(vMissed2, vMissed, vChildren2)             \
	LOWS(vChildren2, vChildren, vC)                 \
	HIGHS(vChildren2, vChildren, vD)

// FILL_HALF makes four lanes of rNode of the next four items. Those outside [from, to) get no layers.
#define FILL_HALF(half, lanes) \
	TRANSPOSE_FOUR(Proxy_Bounds)                    \
	FMOVQ F(vA), (16*half)(rNode)                   \
	FMOVQ F(vB), (16*half+const_faceBytes)(rNode)   \
	FMOVQ F(vC), (16*half+2*const_faceBytes)(rNode) \
	FMOVQ F(vD), (16*half+3*const_faceBytes)(rNode) \
	TRANSPOSE_FOUR(Proxy_Bounds+16)                 \
	FMOVQ F(vA), (16*half+4*const_faceBytes)(rNode) \
	FMOVQ F(vB), (16*half+5*const_faceBytes)(rNode) \
	ADD4(vFirst, lanes, vA)                         \
	CMGT4(vA, vFrom, vB)                            \
	CMGT4(vA, vTo, vD)                              \
	BIC4(vB, vC, vC)                                \
	AND4(vD, vC, vC)                                \
	ORR4(vSign, vA, vA)                             \
	FMOVQ F(vA), (16*half+Node_Children)(rNode)     \
	FMOVQ F(vC), (16*half+Node_Layers)(rNode)       \
	ADD   $(4*Item__size), rItem

#define vFirst 24
#define vFrom  25
#define vTo    26

// func gatherItemsNEON(d *NearDescent, items []Item, from, to int) (next int)
TEXT ·gatherItemsNEON(SB), NOSPLIT, $256-56 // the frame is a Node
	MOVD d+0(FP), rSearch
	MOVD items_base+8(FP), rItems
	MOVD items_len+16(FP), rLastFirst
	MOVD from+32(FP), rFrom
	MOVD to+40(FP), rTo
	MOVD $node-256(SP), rNode
	SUB  $const_Fanout, rLastFirst
	MOVD rTo, rTemp
	DUP4(vTo)
	LOAD_NEAR

eight:
	MOVD Descent_Full(rDescent), rTemp
	SUB  rTop, rFound, rSpare
	CMP  rFrom, rTo
	CCMP GT, rSpare, $const_Fanout, $FLAG_EQ
	CCMP GT, rFound, rTemp, $FLAG_EQ
	BLE  done
	CMP  rLastFirst, rFrom
	CSEL LT, rFrom, rLastFirst, rFirst
	MOVD rFirst, rTemp
	DUP4(vFirst)
	MOVD rFrom, rTemp
	DUP4(vFrom)
	MOVD $Item__size, rTemp
	MADD rTemp, rItems, rFirst, rItem
	FILL_HALF(0, vLanes)
	FILL_HALF(1, vLanes2)
	ADD  $const_Fanout, rFirst, rFrom
	CMP  rTo, rFrom
	CSEL LT, rFrom, rTo, rFrom

	// There is no top to replace, so put an empty place on the stack first.
	ADD $1, rTop
	OPEN_FOR_NEAR
	KEEP_LEAST(eight)

done:
	SAVE_DESCENT
	MOVD rFrom, next+48(FP)
	RET

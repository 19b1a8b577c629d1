// What the NEON passes share. The portable form of each says what it must do.
//
// Operands are in Go's order: the destination comes last, and a comparison or
// subtraction takes its second operand first. A name like rItem is a general
// register. A name like vLo is the number of a vector register, because Go's
// assembler lacks many vector instructions and they are encoded here.

#include "go_asm.h"
#include "textflag.h"

// A vector in a load or a store.
#define X32(v) V(v).S4

// rTemp does not outlast a macro, except to carry a lane to or from a vector.
#define rTemp R25
#define TEMP  25

#define ENCODE(opcode, m, n, d) WORD $((opcode) | (m)<<16 | (n)<<5 | (d))

// Instructions on four floats.
#define FADD4(m, n, d)   ENCODE(0x4E20D400, m, n, d)
#define FSUB4(m, n, d)   ENCODE(0x4EA0D400, m, n, d)
#define FMUL4(m, n, d)   ENCODE(0x6E20DC00, m, n, d)
#define FMIN4(m, n, d)   ENCODE(0x4EA0F400, m, n, d)
#define FMAX4(m, n, d)   ENCODE(0x4E20F400, m, n, d)
#define FDIV4(m, n, d)   ENCODE(0x6E20FC00, m, n, d)
#define FABD4(m, n, d)   ENCODE(0x6EA0D400, m, n, d) // the magnitude of the difference
#define FMINNM4(m, n, d) ENCODE(0x4EA0C400, m, n, d) // ignores a NaN
#define FMAXNM4(m, n, d) ENCODE(0x4E20C400, m, n, d)
#define FADDP4(m, n, d)  ENCODE(0x6E20D400, m, n, d) // the sums of neighbors in n, then in m
#define FMAXP4(m, n, d)  ENCODE(0x6E20F400, m, n, d)
#define FMINV4(n, d)     ENCODE(0x6EB0F800, 0, n, d) // the least of all lanes
#define FMAXV4(n, d)     ENCODE(0x6E30F800, 0, n, d)
#define FCMGE4(m, n, d)  ENCODE(0x6E20E400, m, n, d)
#define FCMGT4(m, n, d)  ENCODE(0x6EA0E400, m, n, d)
#define FACGT4(m, n, d)  ENCODE(0x6EA0EC00, m, n, d) // compares magnitudes
#define FCMGEZ4(n, d)    ENCODE(0x6EA0C800, 0, n, d) // n >= 0
#define FNEG4(n, d)      ENCODE(0x6EA0F800, 0, n, d)
#define FCVTMS4(n, d)    ENCODE(0x4E21B800, 0, n, d) // floor, as an integer
#define FCVTZS4(n, d)    ENCODE(0x4EA1B800, 0, n, d) // toward zero
#define FABS4(n, d)      ENCODE(0x4EA0F800, 0, n, d)
#define FMLA4(m, n, d)   ENCODE(0x4E20CC00, m, n, d) // adds the product to d, with one rounding
#define FMLS4(m, n, d)   ENCODE(0x4EA0CC00, m, n, d) // subtracts it
#define SCVTF4(n, d)     ENCODE(0x4E21D800, 0, n, d) // from an integer

// Instructions on two float64s. FCVTL widens the first half of a vector, or with _2 the second.
#define FADD2(m, n, d)   ENCODE(0x4E60D400, m, n, d)
#define FSUB2(m, n, d)   ENCODE(0x4EE0D400, m, n, d)
#define FMUL2(m, n, d)   ENCODE(0x6E60DC00, m, n, d)
#define FDIV2(m, n, d)   ENCODE(0x6E60FC00, m, n, d)
#define FMIN2(m, n, d)   ENCODE(0x4EE0F400, m, n, d)
#define FMAX2(m, n, d)   ENCODE(0x4E60F400, m, n, d)
#define FMINNM2(m, n, d) ENCODE(0x4EE0C400, m, n, d) // ignores a NaN
#define FMAXNM2(m, n, d) ENCODE(0x4E60C400, m, n, d)
#define FCMEQ2(m, n, d)  ENCODE(0x4E60E400, m, n, d)
#define FMINP2(n, d)     ENCODE(0x7EF0F800, 0, n, d) // the lesser of both lanes
#define FMAXP2(n, d)     ENCODE(0x7E70F800, 0, n, d)
#define FRINTM2(n, d)    ENCODE(0x4E619800, 0, n, d) // floor
#define FCVTNS2(n, d)    ENCODE(0x4E61A800, 0, n, d) // the nearest integer
#define FCVTN(n, d)      ENCODE(0x0E616800, 0, n, d) // the reverse of FCVTL
#define FCVTN_2(n, d)    ENCODE(0x4E616800, 0, n, d)
#define FADDP2(n, d)     ENCODE(0x7E70D800, 0, n, d) // the sum of both lanes
#define FCVTL(n, d)      ENCODE(0x0E617800, 0, n, d)
#define FCVTL_2(n, d)    ENCODE(0x4E617800, 0, n, d)

// Instructions on four integers.
#define ADD4(m, n, d)     ENCODE(0x4EA08400, m, n, d)
#define ADDP4(m, n, d)    ENCODE(0x4EA0BC00, m, n, d) // the sums of neighbors in n, then in m
#define SUB4(m, n, d)     ENCODE(0x6EA08400, m, n, d)
#define UQSUB4(m, n, d)   ENCODE(0x6EA02C00, m, n, d) // stops at zero
#define MUL4(m, n, d)     ENCODE(0x4EA09C00, m, n, d)
#define SMIN4(m, n, d)    ENCODE(0x4EA06C00, m, n, d)
#define SMAX4(m, n, d)    ENCODE(0x4EA06400, m, n, d)
#define UMIN4(m, n, d)    ENCODE(0x6EA06C00, m, n, d)
#define SMAXV4(n, d)      ENCODE(0x4EB0A800, 0, n, d) // the greatest of all lanes
#define ADDV4(n, d)       ENCODE(0x4EB1B800, 0, n, d) // the sum of all lanes
#define CMGT4(m, n, d)    ENCODE(0x4EA03400, m, n, d)
#define CMHI4(m, n, d)    ENCODE(0x6EA03400, m, n, d) // unsigned
#define USHL4(m, n, d)    ENCODE(0x6EA04400, m, n, d) // to the right where m is negative
#define SHL4(bits, n, d)  ENCODE(0x4F005400, 32+(bits), n, d)
#define SLI4(bits, n, d)  ENCODE(0x6F005400, 32+(bits), n, d) // keeps the low bits of d
#define SSHR4(bits, n, d) ENCODE(0x4F000400, 64-(bits), n, d)
#define USHR4(bits, n, d) ENCODE(0x6F000400, 64-(bits), n, d)
#define CMTST4(m, n, d)   ENCODE(0x4EA08C00, m, n, d) // n&m != 0
#define AND4(m, n, d)     ENCODE(0x4E201C00, m, n, d)
#define BIC4(m, n, d)     ENCODE(0x4E601C00, m, n, d) // n &^ m
#define ORR4(m, n, d)     ENCODE(0x4EA01C00, m, n, d)
#define ORN4(m, n, d)     ENCODE(0x4EE01C00, m, n, d) // n | ^m
#define EOR4(m, n, d)     ENCODE(0x6E201C00, m, n, d)
#define BIT4(m, n, d)     ENCODE(0x6EA01C00, m, n, d) // copies n where m is set
#define BIF4(m, n, d)     ENCODE(0x6EE01C00, m, n, d) // and where it is clear
#define ZERO4(d)          ENCODE(0x4F000400, 0, 0, d)

// Instructions on two, eight and sixteen integers.
#define ADD2(m, n, d)     ENCODE(0x4EE08400, m, n, d)
#define SHL2(bits, n, d)  ENCODE(0x4F005400, 64+(bits), n, d)
#define SSHR2(bits, n, d) ENCODE(0x4F000400, 128-(bits), n, d)
#define CMTST2(m, n, d)   ENCODE(0x4EE08C00, m, n, d)
#define CMGT8(m, n, d)    ENCODE(0x4E603400, m, n, d)
#define CMTST8(m, n, d)   ENCODE(0x4E608C00, m, n, d)
#define UMAXP8(m, n, d)   ENCODE(0x6E60A400, m, n, d) // the greater of neighbors in n, then in m
#define UADDLV8(n, d)     ENCODE(0x6E703800, 0, n, d) // the sum of all lanes
#define UQSUB16(m, n, d)  ENCODE(0x6E202C00, m, n, d)
#define MUL16(m, n, d)    ENCODE(0x4E209C00, m, n, d)
#define TBL16(m, n, d)    ENCODE(0x4E000000, m, n, d) // the bytes of n that m lists
#define TBL32(m, n, d)    ENCODE(0x4E002000, m, n, d) // the same, of n and n+1
#define TBL64(m, n, d)    ENCODE(0x4E006000, m, n, d) // and of n to n+3

// Shuffles, with the lanes that they give when n is 0123 and m is 4567.
#define UZP1(m, n, d)    ENCODE(0x4E801800, m, n, d) // 0246
#define UZP2(m, n, d)    ENCODE(0x4E805800, m, n, d) // 1357
#define TRN1(m, n, d)    ENCODE(0x4E802800, m, n, d) // 0426
#define TRN2(m, n, d)    ENCODE(0x4E806800, m, n, d) // 1537
#define ZIP1(m, n, d)    ENCODE(0x4E803800, m, n, d) // 0415
#define ZIP2(m, n, d)    ENCODE(0x4E807800, m, n, d) // 2637
#define LOWS(m, n, d)    ENCODE(0x4EC03800, m, n, d) // 0145
#define HIGHS(m, n, d)   ENCODE(0x4EC07800, m, n, d) // 2367
#define FIRST2(n, d)     ENCODE(0x4E080400, 0, n, d) // 0101
#define REV64(n, d)      ENCODE(0x4EA00800, 0, n, d) // 1032
#define LANE(lane, n, d) ENCODE(0x4E000400, (lane)<<3 | 4, n, d) // that lane four times

// Instructions that change the width of lanes, named for how many they write. The
// narrow side is the first half of a vector, or with _2 the second.
#define UXTL4(n, d)       ENCODE(0x2F10A400, 0, n, d)
#define UXTL8(n, d)       ENCODE(0x2F08A400, 0, n, d)
#define UXTL8_2(n, d)     ENCODE(0x6F08A400, 0, n, d)
#define UMULL8(m, n, d)   ENCODE(0x2E20C000, m, n, d)
#define UMLAL8_2(m, n, d) ENCODE(0x6E208000, m, n, d) // adds the products to d
#define SMLAL4(m, n, d)   ENCODE(0x0E608000, m, n, d)
#define SMLAL4_2(m, n, d) ENCODE(0x4E608000, m, n, d)
#define SQXTN4(n, d)      ENCODE(0x0E614800, 0, n, d) // saturates
#define SQXTN4_2(n, d)    ENCODE(0x4E614800, 0, n, d)

// NARROW is UZP2. It takes the top halves of the lanes of n and then of m, which
// keeps their signs and the results of a comparison.
#define NARROW(m, n, d) ENCODE(0x4E405800, m, n, d)

// TRUNCATE is UZP1. It takes the low halves instead.
#define TRUNCATE(m, n, d) ENCODE(0x4E401800, m, n, d)

// Moves between rTemp and one of four or two lanes, or all of them.
#define GET4(n, lane) ENCODE(0x0E003C00, (lane)<<3 | 4, n, TEMP)
#define GET2(n, lane) ENCODE(0x4E003C00, (lane)<<4 | 8, n, TEMP)
#define SET4(d, lane) ENCODE(0x4E001C00, (lane)<<3 | 4, TEMP, d)
#define DUP4(d)       ENCODE(0x4E000C00, 4, TEMP, d)
#define DUP2(d)       ENCODE(0x4E000C00, 8, TEMP, d)

// These mask four narrowed lanes: XYZ the first three, and SIGNS the top bit of each.
#define XYZ   0xffffffffffff
#define SIGNS 0x8000800080008000

// A CCMP whose condition fails sets the flags to a constant. These mean equal, higher and lower.
#define FLAG_EQ 4
#define FLAG_HI 2
#define FLAG_LO 0

// SPREAD puts a constant in all four lanes.
#define SPREAD(value, d) \
	MOVD $(value), rTemp \
	DUP4(d)

// LOAD_SPREAD puts a 32-bit field in all four lanes.
#define LOAD_SPREAD(from, d) \
	MOVWU from, rTemp \
	DUP4(d)

// LOAD_AXES loads three elements, and clears the fourth lane.
#define LOAD_AXES(from, d) \
	FMOVQ from, F(d) \
	MOVD  ZR, rTemp  \
	SET4(d, 3)

// LOAD_WIDE loads three float32s as float64s: X and Y in d, and Z twice in the next. It reads four.
#define LOAD_WIDE(from, d) \
	FMOVQ from, F(d)    \
	LANE(2, d, (d+1))   \
	FCVTL((d+1), (d+1)) \
	FCVTL(d, d)

// LOAD_BOX loads the corners of a box, with an axis in each lane. It reads the four
// bytes after it too, and the fourth lanes mean nothing.
#define LOAD_BOX(offset, base, lo, hi) \
	FMOVQ (offset)(base), F(lo) \
	FMOVQ (offset+12)(base), F(hi)

// QUANTIZE is cell.Frame.Quantize on each axis, for the frame given to LOAD_FRAME.
// The fourth lane becomes zero.
#define vOrigin 28
#define vScale  29
#define vLimit  30
#define vFloor  31

#define LOAD_FRAME(offset, base) \
	LOAD_AXES((offset+cellFrame_Origin)(base), vOrigin) \
	LOAD_AXES((offset+cellFrame_Scale)(base), vScale)   \
	LOAD_AXES((offset+cellFrame_Limit)(base), vLimit)   \
	FNEG4(vLimit, vFloor)

#define QUANTIZE(v) \
	FSUB4(vOrigin, v, v) \
	FMIN4(vLimit, v, v)  \
	FMAX4(vFloor, v, v)  \
	FMUL4(vScale, v, v)  \
	FCVTMS4(v, v)

// LOAD_LAYOUT is LOAD_FRAME for a cell.Layout, and loads its bounds and strides too.
#define vMin    23
#define vMax    24
#define vStride 25

#define LOAD_LAYOUT(base) \
	LOAD_FRAME(cellLayout_Frame, base)                     \
	LOAD_AXES((cellLayout_Bounds+cellBox_Min)(base), vMin) \
	LOAD_AXES((cellLayout_Bounds+cellBox_Max)(base), vMax) \
	LOAD_AXES((cellLayout_Table+cellTable_Stride)(base), vStride)

// COVER turns the corners of a box into quanta, and clips them to those bounds.
#define COVER(lo, hi) \
	QUANTIZE(lo)        \
	QUANTIZE(hi)        \
	SMAX4(vMin, lo, lo) \
	SMIN4(vMax, hi, hi)

// Packing moves the chosen lanes of a vector to its front, without a branch.
// LOAD_PACKING prepares for steps of 4 or 8 lanes.
#define rOrders  R22
#define rWeights R23
#define rPacked  R24
#define vOrder   26
#define vOrder2  27

#define LOAD_PACKING(lanes) \
	MOVD $·pack+packing_orders(SB), rOrders \
	MOVD $·pack+(packing_weights+16*lanes)(SB), rWeights

// STEP subtracts one step's lanes from the count in left, and loads weights for those
// lanes that are not past the end. It sets the flags to GT if more steps follow.
#define STEP(lanes, left, weights) \
	SUBS $lanes, left              \
	CSEL LT, left, ZR, rTemp       \
	ADD  rTemp<<4, rWeights, rTemp \
	VLD1 (rTemp), [X32(weights)]

// CHOOSE takes the weights of the chosen lanes. It sets vOrder and vOrder2 to their
// bytes, for TBL, and rPacked to how many bytes those are.
#define CHOOSE(weights) \
	UADDLV8(weights, weights)                  \
	FMOVS F(weights), rPacked                  \
	UBFIZ $5, rPacked, $8, rTemp               \
	ADD   rOrders, rTemp                       \
	VLD1  (rTemp), [X32(vOrder), X32(vOrder2)] \
	LSR   $8, rPacked

//go:build !purego

#include "neon_arm64.h"

#define rX     R0
#define rY     R1
#define rZ     R2
#define rProxy R3
#define rLeft  R4

#define vLo      0
#define vHi      1
#define vHalf    2
#define vWidth   3
#define vTooFar  4
#define vNoChunk 5

// func locateChunksNEON(x, y, z []int32, proxies []Proxy, width float32)
TEXT ·locateChunksNEON(SB), NOSPLIT, $0-100
	MOVD x_base+0(FP), rX
	MOVD y_base+24(FP), rY
	MOVD z_base+48(FP), rZ
	MOVD proxies_base+72(FP), rProxy
	MOVD proxies_len+80(FP), rLeft
	CBZ  rLeft, done
	LOAD_SPREAD(width+96(FP), vWidth)
	SPREAD(0x3f000000, vHalf)
	SPREAD(0x4f000000, vTooFar) // 2^31
	SPREAD(const_NoChunk, vNoChunk)

proxy:
	LOAD_BOX(Proxy_Bounds, rProxy, vLo, vHi)
	FADD4(vHi, vLo, vLo)
	FMUL4(vHalf, vLo, vLo)
	FDIV4(vWidth, vLo, vLo)
	FACGT4(vLo, vTooFar, vHi)
	FCVTMS4(vLo, vLo)
	BIF4(vHi, vNoChunk, vLo)
	FMOVS.P F(vLo), 4(rX)
	GET4(vLo, 1)
	MOVW.P  rTemp, 4(rY)
	GET4(vLo, 2)
	MOVW.P  rTemp, 4(rZ)
	ADD     $Proxy__size, rProxy
	SUB     $1, rLeft
	CBNZ    rLeft, proxy

done:
	RET

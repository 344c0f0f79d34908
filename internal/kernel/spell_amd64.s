//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// TWICE declares 16 bytes that hold a 64-bit constant twice.
#define TWICE(name, value) \
	DATA  name<>+0(SB)/8, $value; \
	DATA  name<>+8(SB)/8, $value; \
	GLOBL name<>(SB), RODATA|NOPTR, $16

TWICE(by10000, 0xd1b71759)         // 2⁴⁵/10⁴
TWICE(times10000, 10000)
TWICE(by100, 0x147b147b147b147b)   // 2¹⁹/100
TWICE(times100, 0x0064006400640064)
TWICE(by10, 0x199a199a199a199a)    // 2¹⁶/10
TWICE(times10, 0x000a000a000a000a)
TWICE(zeros, 0x3030303030303030)

// SPLIT leaves the last eight digits of DX in rest, and the others in DX.
#define SPLIT(rest) \
	MOVQ   DX, rest;             \
	MULXQ  R12, AX, DX;          \
	SHRQ   $26, DX;              \
	IMUL3Q $100000000, DX, AX;   \
	SUBQ   AX, rest

// func spellAVX2(out *byte, x float64, table *[64]binade) int
//
// The digits are those of Giulietti's Schubfach method, which for plain sizes is exact in 128 bits.
// No branch depends on them.
TEXT ·spellAVX2(SB), NOSPLIT, $0-32
	MOVQ       out+0(FP), DI
	MOVQ       x+8(FP), DX
	MOVB       $0x2d, (DI)
	XORL       R8, R8
	BTRQ       $63, DX
	ADCL       R8, R8                        // 1 for a minus, which the digits then follow
	VMOVQ      DX, X0
	VCVTTSD2SIQ X0, R9                       // the whole part
	MOVQ       DX, SI
	SHRQ       $52, SI
	SHLQ       $5, SI
	MOVQ       table+16(FP), AX
	LEAQ       (-32*const_firstBinade)(AX)(SI*1), SI
	SHLQ       $12, DX
	SHRQ       $8, DX
	BTSQ       $56, DX                       // the mantissa times 16
	MOVQ       binade_gap(SI), R10
	MULXQ      R10, CX, BX                   // BX is 16 or 17 digits, and CX the fraction that follows them

	// A multiple of ten within half a gap is shorter than the nearest. None is exactly that far. The gap below
	// a power of two is narrower, but a plain power of two has so few digits that it is its own candidate.
	MOVQ    $0xcccccccccccccccd, DX
	MULXQ   BX, AX, DX
	SHRQ    $3, DX
	IMUL3Q  $10, DX, R11                     // the multiple below
	MOVQ    BX, R12
	SUBQ    R11, R12
	SHLQ    $60, R12
	MOVQ    CX, AX
	SHRQ    $4, AX
	ORQ     AX, R12                          // how far above it, in the gap's units
	MOVQ    $0x7fffffffffffffff, AX
	BTL     $0, BX
	ADCQ    AX, CX
	ADCQ    $0, BX                           // the nearest, or of two the even one
	SHRQ    $1, R10
	CMPQ    R12, R10
	CMOVQCS R11, BX
	ADDQ    $10, R11
	ADDQ    R10, R12
	MOVQ    $0xa000000000000000, AX
	CMPQ    R12, AX
	CMOVQHI R11, BX

	// R10 becomes the length. Adding nine times the whole part makes a 0 where the point will go.
	MOVQ    $10000000000000000, AX
	MOVL    $18, R10
	CMPQ    BX, AX
	SBBQ    $0, R10
	CMPQ    R10, binade_shortest(SI)
	CMOVQLT binade_shortest(SI), R10
	IMULQ   binade_nines(SI), R9
	LEAQ    (BX)(R9*1), DX
	MOVQ    $0xabcc77118461cefd, R12         // 2⁹⁰/10⁸
	SPLIT(BX)
	SPLIT(CX)

	// Each step halves the digits in every lane.
	VMOVQ    CX, X0
	VPINSRQ  $1, BX, X0, X0
	VPMULUDQ by10000<>(SB), X0, X1
	VPSRLQ   $45, X1, X1
	VPMULUDQ times10000<>(SB), X1, X2
	VPSUBQ   X2, X0, X0
	VPSLLQ   $32, X0, X0
	VPOR     X1, X0, X0
	VPMULHUW by100<>(SB), X0, X1
	VPSRLW   $3, X1, X1
	VPMULLW  times100<>(SB), X1, X2
	VPSUBW   X2, X0, X0
	VPSLLD   $16, X0, X0
	VPOR     X1, X0, X0
	VPMULHUW by10<>(SB), X0, X1
	VPMULLW  times10<>(SB), X1, X2
	VPSUBW   X2, X0, X0
	VPSLLW   $8, X0, X0
	VPOR     X1, X0, X0
	VPOR     zeros<>(SB), X0, X0

	// Leading zeros, the first two digits, the other sixteen and the point are written over each other.
	ADDQ    R8, DI
	MOVL    $0x30303030, (DI)
	IMUL3L  $103, DX, AX
	SHRL    $10, AX
	IMUL3L  $10, AX, BX
	SUBL    BX, DX
	ORL     $0x30, AX
	ORL     $0x30, DX
	MOVQ    R10, BX
	SUBQ    $18, BX
	ADCQ    $0, BX                           // with a length of 17, the first is a 0 that the second covers
	MOVB    AX, (DI)(BX*1)
	MOVB    DX, -17(DI)(R10*1)
	VMOVDQU X0, -16(DI)(R10*1)
	MOVQ    binade_decimals(SI), CX
	MOVQ    R10, BX
	SUBQ    CX, BX
	MOVB    $0x2e, -1(DI)(BX*1)

	// Trailing zeros are cut off, and the point too if they reach it.
	VPCMPGTB  zeros<>(SB), X0, X0
	VPMOVMSKB X0, AX
	SHLL      $16, AX
	ORL       $0x8000, AX
	LZCNTL    AX, AX
	SUBQ      AX, R10
	DECQ      BX
	CMPQ      AX, CX
	CMOVQCC   BX, R10
	ADDQ      R8, R10
	MOVQ      R10, ret+24(FP)
	RET

//go:build !purego

#include "textflag.h"

// COLUMN adds the products of the next four values at p with those in Y12, Y13 and Y14.
#define COLUMN(p, first, second, third) \
	VMOVUPD     (p)(AX*8), Y15;   \
	VFMADD231PD Y15, Y12, first;  \
	VFMADD231PD Y15, Y13, second; \
	VFMADD231PD Y15, Y14, third

// ROW stores the sum of the lanes of each of four registers.
#define ROW(a, b, c, d, offset) \
	VHADDPD    b, a, a;          \
	VHADDPD    d, c, c;          \
	VPERM2F128 $0x20, c, a, b;   \
	VPERM2F128 $0x31, c, a, d;   \
	VADDPD     d, b, a;          \
	VMOVUPD    a, offset(DI)

// func fillAVX2(t *Tile, starts *[7]*float64, length int)
TEXT ·fillAVX2(SB), NOSPLIT, $0-24
	MOVQ t+0(FP), DI
	MOVQ starts+8(FP), SI
	MOVQ length+16(FP), CX
	MOVQ 0(SI), R8
	MOVQ 8(SI), R9
	MOVQ 16(SI), R10
	MOVQ 24(SI), R11
	MOVQ 32(SI), R12
	MOVQ 40(SI), R13
	MOVQ 48(SI), BX
	XORQ AX, AX
	VZEROALL

next:
	VMOVUPD (R8)(AX*8), Y12
	VMOVUPD (R9)(AX*8), Y13
	VMOVUPD (R10)(AX*8), Y14
	COLUMN(R11, Y0, Y4, Y8)
	COLUMN(R12, Y1, Y5, Y9)
	COLUMN(R13, Y2, Y6, Y10)
	COLUMN(BX, Y3, Y7, Y11)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     next

	ROW(Y0, Y1, Y2, Y3, 0)
	ROW(Y4, Y5, Y6, Y7, 32)
	ROW(Y8, Y9, Y10, Y11, 64)
	VZEROUPPER
	RET

// func fourDotsAVX2(x, a, b, c, d *float64, length int) (p, q, r, s float64)
TEXT ·fourDotsAVX2(SB), NOSPLIT, $0-80
	MOVQ   x+0(FP), SI
	MOVQ   a+8(FP), R8
	MOVQ   b+16(FP), R9
	MOVQ   c+24(FP), R10
	MOVQ   d+32(FP), R11
	MOVQ   length+40(FP), CX
	XORQ   AX, AX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3

next:
	VMOVUPD     (SI)(AX*8), Y4
	VFMADD231PD (R8)(AX*8), Y4, Y0
	VFMADD231PD (R9)(AX*8), Y4, Y1
	VFMADD231PD (R10)(AX*8), Y4, Y2
	VFMADD231PD (R11)(AX*8), Y4, Y3
	ADDQ        $4, AX
	CMPQ        AX, CX
	JLT         next

	LEAQ p+48(FP), DI
	ROW(Y0, Y1, Y2, Y3, 0)
	VZEROUPPER
	RET

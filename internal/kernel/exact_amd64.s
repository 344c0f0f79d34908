//go:build !purego

#include "textflag.h"

// func exactProductsAVX2(high, low *[4]float64, a, b *float64, length int)
TEXT ·exactProductsAVX2(SB), NOSPLIT, $0-40
	MOVQ   a+16(FP), SI
	MOVQ   b+24(FP), DI
	MOVQ   length+32(FP), CX
	VXORPD Y0, Y0, Y0 // high
	VXORPD Y1, Y1, Y1 // low
	XORQ   AX, AX

next:
	VMOVUPD     (SI)(AX*8), Y2
	VMULPD      (DI)(AX*8), Y2, Y3 // the product
	VFMSUB132PD (DI)(AX*8), Y3, Y2 // and its rounding error
	VADDPD      Y3, Y0, Y4         // Knuth's two-sum
	VSUBPD      Y0, Y4, Y5
	VSUBPD      Y5, Y4, Y6
	VSUBPD      Y6, Y0, Y6
	VSUBPD      Y5, Y3, Y5
	VADDPD      Y5, Y6, Y6
	VMOVAPD     Y4, Y0
	VADDPD      Y2, Y6, Y6
	VADDPD      Y6, Y1, Y1
	ADDQ        $4, AX
	CMPQ        AX, CX
	JLT         next

	MOVQ    high+0(FP), AX
	VMOVUPD Y0, (AX)
	MOVQ    low+8(FP), AX
	VMOVUPD Y1, (AX)
	VZEROUPPER
	RET

//go:build !purego

#include "textflag.h"

// FOLD leaves in x the result of op over the lanes of y and other.
#define FOLD(op, other, y, x) \
	op           other, y, y; \
	VEXTRACTF128 $1, y, X4;   \
	op           X4, x, x;    \
	VUNPCKHPD    x, x, X4;    \
	op           X4, x, x

// func extremesAVX2(values *float64, length int) (least, most float64)
TEXT ·extremesAVX2(SB), NOSPLIT, $0-32
	MOVQ         values+0(FP), SI
	MOVQ         length+8(FP), CX
	MOVQ         $0x7ff0000000000000, AX // +Inf
	VMOVQ        AX, X0
	VBROADCASTSD X0, Y0
	VMOVAPD      Y0, Y1
	VXORPD       Y2, Y2, Y2
	VSUBPD       Y0, Y2, Y2
	VMOVAPD      Y2, Y3

next:
	// With a NaN, these give their first operand.
	VMOVUPD (SI), Y4
	VMOVUPD 32(SI), Y5
	VMINPD  Y0, Y4, Y0
	VMINPD  Y1, Y5, Y1
	VMAXPD  Y2, Y4, Y2
	VMAXPD  Y3, Y5, Y3
	ADDQ    $64, SI
	SUBQ    $8, CX
	JNE     next

	FOLD(VMINPD, Y1, Y0, X0)
	FOLD(VMAXPD, Y3, Y2, X2)
	VZEROUPPER
	MOVSD X0, least+16(FP)
	MOVSD X2, most+24(FP)
	RET

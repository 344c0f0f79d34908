//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// SPREAD fills y with copies of a 32-bit constant.
#define SPREAD(constant, x, y) \
	MOVL         $constant, AX; \
	VMOVD        AX, x;         \
	VPBROADCASTD x, y

// MATCHES sets a bit of r for each of 32 bytes that equals Y0 or Y1.
#define MATCHES(offset, r) \
	VPCMPEQB  offset(SI)(CX*1), Y0, Y2; \
	VPCMPEQB  offset(SI)(CX*1), Y1, Y3; \
	VPOR      Y2, Y3, Y2;               \
	VPMOVMSKB Y2, r

// MARK stores the position of the lowest bit of AX, and clears that.
#define MARK(offset) \
	TZCNTQ AX, DX;         \
	BLSRQ  AX, AX;         \
	ADDL   CX, DX;         \
	MOVL   DX, offset(R10)

// func marksAVX2(out []int32, text []byte, from int, delimiter byte) (count, next int)
TEXT ·marksAVX2(SB), NOSPLIT, $0-80
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), R8
	MOVQ         text_base+24(FP), SI
	MOVQ         text_len+32(FP), R9
	MOVQ         from+48(FP), CX
	MOVBLZX      delimiter+56(FP), AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	SPREAD(0x0a0a0a0a, X1, Y1)
	SUBQ         $64, R8
	SUBQ         $64, R9
	XORQ         BX, BX

block:
	CMPQ    BX, R8
	JGT     done
	CMPQ    CX, R9
	JGT     done
	MATCHES(0, AX)
	MATCHES(32, DX)
	SHLQ    $32, DX
	ORQ     DX, AX
	LEAQ    (DI)(BX*4), R10
	POPCNTQ AX, DX
	ADDQ    DX, BX

eight:
	// Writing eight, needed or not, spares a mispredicted branch.
	MARK(0)
	MARK(4)
	MARK(8)
	MARK(12)
	MARK(16)
	MARK(20)
	MARK(24)
	MARK(28)
	ADDQ  $32, R10
	TESTQ AX, AX
	JNE   eight
	ADDQ  $64, CX
	JMP   block

done:
	VZEROUPPER
	MOVQ BX, count+64(FP)
	MOVQ CX, next+72(FP)
	RET

// func decimalsAVX2(values *float64, text *byte, marks *int32, rows []Span, position int, point rune, t *decimalTables) int
//
// Each cell is read as the 32 bytes that end with it. SI and DI bound it, BX counts the rows,
// and R14 is 0 or, once an exponent is cut off, twice that plus one.
TEXT ·decimalsAVX2(SB), NOSPLIT, $0-80
	MOVQ         values+0(FP), R11
	MOVQ         text+8(FP), R8
	MOVQ         marks+16(FP), R9
	MOVQ         rows_base+24(FP), R10
	MOVQ         t+64(FP), R13
	MOVL         point+56(FP), R12
	VMOVD        R12, X8
	VPBROADCASTB X8, Y8
	SARL         $31, R12
	NOTL         R12                              // all ones if there can be a point
	SPREAD(0x30303030, X9, Y9)                    // '0'
	SPREAD(0x010a010a, X10, Y10)                  // 10, 1
	SPREAD(0x00010064, X11, Y11)                  // 100, 1
	SPREAD(0x00012710, X12, Y12)                  // 10000, 1
	VMOVDQU      decimalTables_limits(R13), Y13
	VMOVSD       (decimalTables_divisors+16*8)(R13), X14 // 1e8
	XORQ         BX, BX

cell:
	MOVQ    position+48(FP), AX
	CMPL    AX, Span_Width(R10)(BX*8)
	JGE     done
	MOVLQSX Span_At(R10)(BX*8), AX
	MOVLQSX (R9)(AX*4), SI
	MOVLQSX 4(R9)(AX*4), DI
	INCQ    SI
	XORL    R14, R14

	// In a wide table, the next columns are further along each row, where the processor does not look.
	PREFETCHT0 64(R9)(AX*4)
	PREFETCHT0 96(R8)(DI*1)
	PREFETCHT1 256(R11)(BX*8)

	CMPQ    DI, $40                               // leaves 33 bytes before any end below
	JLT     done
	CMPB    (R8)(SI*1), $0x22
	JLS     padded
	CMPB    -1(R8)(DI*1), $0x0d
	JEQ     padded

bare:
	XORL  DX, DX
	CMPB  (R8)(SI*1), $0x2d
	SETEQ DX                                      // 1 for a minus
	LEAQ  (SI)(DX*1), AX
	MOVQ  DI, CX
	SUBQ  AX, CX                                  // the length without the sign
	CMPQ  CX, $32
	JHI   done

	// Close the gap of the point with the same bytes, read one earlier.
	VMOVDQU   -32(R8)(DI*1), Y0
	VMOVDQU   -33(R8)(DI*1), Y1
	VPCMPEQB  Y0, Y8, Y2
	VPMOVMSKB Y2, AX
	ANDL      R12, AX
	LZCNTL    AX, AX                              // the bytes after the last point
	VMOVDQU   decimalTables_lastBytes(R13)(AX*1), Y2
	VPBLENDVB Y2, Y0, Y1, Y0
	CMPQ      AX, CX
	CMOVQCC   noDecimals<>(SB), AX               // that point is in an earlier cell
	SBBQ      $0, CX                              // the digits
	JEQ       done
	VPSUBB    Y9, Y0, Y0
	VPAND     decimalTables_lastBytes(R13)(CX*1), Y0, Y0
	VPSUBUSB  Y13, Y0, Y2
	VPTEST    Y2, Y2
	JNE       exponent
	SARQ      $1, R14
	SUBQ      R14, AX
	CMPQ      AX, $const_maxDecimals
	JHI       done
	LEAQ      (DX)(AX*2), AX
	VMOVSD    decimalTables_divisors(R13)(AX*8), X7

	// Each half of Y0 becomes two numbers of eight digits.
	VPMADDUBSW   Y10, Y0, Y0
	VPMADDWD     Y11, Y0, Y0
	VPACKUSDW    Y0, Y0, Y0
	VPMADDWD     Y12, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VCVTDQ2PD    X1, X1                           // the middle eight
	VUNPCKHPD    X1, X1, X2                       // the last eight
	CMPQ         CX, $15
	JHI          long

	// Both operands are exact, so the quotient is correctly rounded.
	VFMADD213SD X2, X14, X1
	VDIVSD      X7, X1, X1

store:
	VMOVSD X1, (R11)(BX*8)
	INCQ   BX
	CMPQ   BX, rows_len+32(FP)
	JLT    cell

done:
	VZEROUPPER
	MOVQ BX, ret+72(FP)
	RET

long:
	// The digits are high + low exactly. The quotient of high is corrected by that of its exact remainder plus low.
	VCVTDQ2PD    X0, X0
	VUNPCKHPD    X0, X0, X0
	VFMADD213SD  X1, X14, X0                      // all but the last eight
	VMOVAPD      X2, X3
	VFMADD231SD  X14, X0, X3                      // high
	VFMSUB213SD  X3, X14, X0
	VADDSD       X2, X0, X0                       // low
	VDIVSD       X7, X3, X1
	VFNMADD231SD X7, X1, X3
	VADDSD       X0, X3, X3
	VDIVSD       X7, X3, X3
	VADDSD       X3, X1, X1
	JMP          store

space:
	INCQ SI

padded:
	// Narrow the cell past spaces, a carriage return and a pair of quotes.
	CMPQ SI, DI
	JGE  done
	CMPB (R8)(SI*1), $0x20
	JEQ  space
	CMPB -1(R8)(DI*1), $0x0d
	JNE  quoted
	DECQ DI

quoted:
	CMPB (R8)(SI*1), $0x22
	JNE  bare
	CMPB -1(R8)(DI*1), $0x22
	JNE  done
	INCQ SI
	DECQ DI
	JMP  bare

exponent:
	// Cut off a suffix such as e-07, and try again.
	TESTQ   R14, R14
	JNE     done
	SUBQ    $4, DI
	MOVL    (R8)(DI*1), AX
	ORL     $0x20, AX
	XORL    $0x30302b65, AX                       // "e+00"
	MOVWLZX AX, DX
	SHRL    $16, AX
	MOVBLZX AX, CX
	SHRL    $8, AX
	CMPL    AX, $9
	JHI     done
	CMPL    CX, $9
	JHI     done
	IMUL3L  $20, CX, CX
	LEAQ    1(CX)(AX*2), R14
	TESTL   DX, DX
	JEQ     bare
	CMPL    DX, $0x0600                           // a minus in place of the plus
	JNE     done
	NEGQ    R14
	ADDQ    $2, R14
	JMP     bare

GLOBL noDecimals<>(SB), RODATA|NOPTR, $8

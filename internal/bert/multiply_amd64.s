#include "textflag.h"

// See kernel.tile. Each row of the tile is held in two registers, and a row of
// a panel is 128 bytes.

// ARGUMENTS leaves the steps in bytes: R8 is one row of a, R9 three, and R10 one column.
#define ARGUMENTS \
	MOVQ out_base+0(FP), DI;     \
	MOVQ a_base+24(FP), AX;      \
	MOVQ in_base+48(FP), SI;     \
	MOVQ rowStep+72(FP), R8;     \
	MOVQ columnStep+80(FP), R10; \
	MOVQ depth+88(FP), CX;       \
	SHLQ $2, R8;                 \
	SHLQ $2, R10;                \
	LEAQ (R8)(R8*2), R9

#define LOAD(row, size, left, right) \
	VMOVUPS (row*128)(DI), left; \
	VMOVUPS (row*128+size)(DI), right

#define STORE(row, size, left, right) \
	VMOVUPS left, (row*128)(DI); \
	VMOVUPS right, (row*128+size)(DI)

#define ADD512(weight, left, right) \
	VBROADCASTSS weight, Z18;     \
	VFMADD231PS  Z16, Z18, left;  \
	VFMADD231PS  Z17, Z18, right

#define ADD256(weight, left, right) \
	VBROADCASTSS weight, Y10;    \
	VFMADD231PS  Y8, Y10, left;  \
	VFMADD231PS  Y9, Y10, right

// func tileAVX512(out, a, in []float32, rowStep, columnStep, depth int)
TEXT ·tileAVX512(SB), NOSPLIT, $0-96
	ARGUMENTS
	LEAQ (AX)(R8*4), BX // the fifth row of a
	LOAD(0, 64, Z0, Z1)
	LOAD(1, 64, Z2, Z3)
	LOAD(2, 64, Z4, Z5)
	LOAD(3, 64, Z6, Z7)
	LOAD(4, 64, Z8, Z9)
	LOAD(5, 64, Z10, Z11)
	LOAD(6, 64, Z12, Z13)
	LOAD(7, 64, Z14, Z15)

column:
	VMOVUPS (SI), Z16
	VMOVUPS 64(SI), Z17
	ADD512((AX), Z0, Z1)
	ADD512((AX)(R8*1), Z2, Z3)
	ADD512((AX)(R8*2), Z4, Z5)
	ADD512((AX)(R9*1), Z6, Z7)
	ADD512((BX), Z8, Z9)
	ADD512((BX)(R8*1), Z10, Z11)
	ADD512((BX)(R8*2), Z12, Z13)
	ADD512((BX)(R9*1), Z14, Z15)
	ADDQ    R10, AX
	ADDQ    R10, BX
	ADDQ    $128, SI
	DECQ    CX
	JNZ     column

	STORE(0, 64, Z0, Z1)
	STORE(1, 64, Z2, Z3)
	STORE(2, 64, Z4, Z5)
	STORE(3, 64, Z6, Z7)
	STORE(4, 64, Z8, Z9)
	STORE(5, 64, Z10, Z11)
	STORE(6, 64, Z12, Z13)
	STORE(7, 64, Z14, Z15)
	VZEROUPPER
	RET

// func tileAVX2(out, a, in []float32, rowStep, columnStep, depth int)
TEXT ·tileAVX2(SB), NOSPLIT, $0-96
	ARGUMENTS
	LOAD(0, 32, Y0, Y1)
	LOAD(1, 32, Y2, Y3)
	LOAD(2, 32, Y4, Y5)
	LOAD(3, 32, Y6, Y7)

column:
	VMOVUPS (SI), Y8
	VMOVUPS 32(SI), Y9
	ADD256((AX), Y0, Y1)
	ADD256((AX)(R8*1), Y2, Y3)
	ADD256((AX)(R8*2), Y4, Y5)
	ADD256((AX)(R9*1), Y6, Y7)
	ADDQ    R10, AX
	ADDQ    $128, SI
	DECQ    CX
	JNZ     column

	STORE(0, 32, Y0, Y1)
	STORE(1, 32, Y2, Y3)
	STORE(2, 32, Y4, Y5)
	STORE(3, 32, Y6, Y7)
	VZEROUPPER
	RET

#include "textflag.h"

// See kernel.tile. Each row of the tile is held in four registers, and a row of
// a panel is 128 bytes.

// ADDROW takes the next weight of a row of a, and moves on by one column.
#define ADDROW(row, s0, s1, s2, s3) \
	VLD1R (row), [V20.S4];       \
	ADD   R4, row;               \
	VFMLA V16.S4, V20.S4, s0.S4; \
	VFMLA V17.S4, V20.S4, s1.S4; \
	VFMLA V18.S4, V20.S4, s2.S4; \
	VFMLA V19.S4, V20.S4, s3.S4

// func tileNEON(out, a, in []float32, rowStep, columnStep, depth int)
TEXT ·tileNEON(SB), NOSPLIT, $0-96
	MOVD out_base+0(FP), R0
	MOVD a_base+24(FP), R6
	MOVD in_base+48(FP), R2
	MOVD rowStep+72(FP), R3
	MOVD columnStep+80(FP), R4
	MOVD depth+88(FP), R5
	LSL  $2, R4
	ADD  R3<<2, R6, R7
	ADD  R3<<2, R7, R8
	ADD  R3<<2, R8, R9
	ADD  $128, R0, R10
	ADD  $256, R0, R11
	ADD  $384, R0, R12
	VLD1 (R0), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1 (R10), [V4.S4, V5.S4, V6.S4, V7.S4]
	VLD1 (R11), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1 (R12), [V12.S4, V13.S4, V14.S4, V15.S4]

column:
	VLD1 (R2), [V16.S4, V17.S4, V18.S4, V19.S4]
	ADD  $128, R2
	ADDROW(R6, V0, V1, V2, V3)
	ADDROW(R7, V4, V5, V6, V7)
	ADDROW(R8, V8, V9, V10, V11)
	ADDROW(R9, V12, V13, V14, V15)
	SUBS $1, R5
	BNE  column

	VST1 [V0.S4, V1.S4, V2.S4, V3.S4], (R0)
	VST1 [V4.S4, V5.S4, V6.S4, V7.S4], (R10)
	VST1 [V8.S4, V9.S4, V10.S4, V11.S4], (R11)
	VST1 [V12.S4, V13.S4, V14.S4, V15.S4], (R12)
	RET

#include "textflag.h"

TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVD at+0(FP), R0
	PRFM (R0), PLDL1KEEP
	RET

TEXT ·prefetchElement(SB), NOSPLIT, $0-24
	MOVD index+0(FP), R0
	MOVWU (R0), R0
	MOVD size+16(FP), R1
	MUL R1, R0
	MOVD array+8(FP), R1
	ADD R1, R0
	PRFM (R0), PLDL1KEEP
	RET

TEXT ·prefetchPlaces(SB), NOSPLIT, $0-24
	MOVD places+0(FP), R1
	MOVD count+8(FP), R2
	MOVD offset+16(FP), R3

next:
	MOVD.P 8(R1), R0
	ADD R3, R0
	PRFM (R0), PLDL1KEEP
	SUB $1, R2
	CBNZ R2, next
	RET

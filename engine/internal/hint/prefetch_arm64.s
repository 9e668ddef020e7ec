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

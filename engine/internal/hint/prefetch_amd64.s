#include "textflag.h"

TEXT ·prefetch(SB), NOSPLIT, $0-8
	MOVQ at+0(FP), AX
	PREFETCHT0 (AX)
	RET

TEXT ·prefetchElement(SB), NOSPLIT, $0-24
	MOVQ index+0(FP), AX
	MOVL (AX), AX
	IMULQ size+16(FP), AX
	ADDQ array+8(FP), AX
	PREFETCHT0 (AX)
	RET

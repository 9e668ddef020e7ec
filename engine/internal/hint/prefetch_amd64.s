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

TEXT ·prefetchPlaces(SB), NOSPLIT, $0-16
	MOVQ places+0(FP), SI
	MOVQ count+8(FP), CX

next:
	MOVQ (SI), AX
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	PREFETCHT0 128(AX)
	PREFETCHT0 192(AX)
	ADDQ $8, SI
	DECQ CX
	JNZ next
	RET

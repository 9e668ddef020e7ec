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

TEXT ·prefetchPlaces(SB), NOSPLIT, $0-24
	MOVQ places+0(FP), SI
	MOVQ count+8(FP), CX
	MOVQ offset+16(FP), DX

next:
	MOVQ (SI), AX
	PREFETCHT0 (AX)(DX*1)
	ADDQ $8, SI
	DECQ CX
	JNZ next
	RET

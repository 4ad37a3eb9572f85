//go:build !purego

#include "textflag.h"

// Message A has its state in X1 and X2, and its last sixteen words in X3 to X6.
// Message B has X7 and X8, and X9 to X12. The processor runs the two side by side.

// LOAD reads four big-endian words.
#define LOAD(from, w) \
	MOVOU  from, w; \
	PSHUFB X14, w

// EXTEND replaces w0, the oldest four words, with the next four.
#define EXTEND(w0, w1, w2, w3) \
	SHA256MSG1 w1, w0;      \
	MOVO       w3, X13;     \
	PALIGNR    $4, w2, X13; \
	PADDD      X13, w0;     \
	SHA256MSG2 w3, w0

// ROUNDS does rounds 4n to 4n+3.
#define ROUNDS(n, w, abef, cdgh) \
	MOVOU       (16*n)(AX), X0; \
	PADDD       w, X0;          \
	SHA256RNDS2 X0, abef, cdgh; \
	PSHUFD      $0x0e, X0, X0;  \
	SHA256RNDS2 X0, cdgh, abef

#define FIRST(n, a, b) \
	LOAD((16*n)(SI), a);  \
	LOAD((16*n)(DI), b);  \
	ROUNDS(n, a, X1, X2); \
	ROUNDS(n, b, X7, X8)

#define LATER(n, a0, a1, a2, a3, b0, b1, b2, b3) \
	EXTEND(a0, a1, a2, a3); \
	EXTEND(b0, b1, b2, b3); \
	ROUNDS(n, a0, X1, X2);  \
	ROUNDS(n, b0, X7, X8)

#define SIXTEEN_ROUNDS(n) \
	LATER((n+0), X3, X4, X5, X6, X9, X10, X11, X12); \
	LATER((n+1), X4, X5, X6, X3, X10, X11, X12, X9); \
	LATER((n+2), X5, X6, X3, X4, X11, X12, X9, X10); \
	LATER((n+3), X6, X3, X4, X5, X12, X9, X10, X11)

// ADD adds the half of a state that is in memory to x, and stores the sum there.
#define ADD(half, x) \
	MOVOU half, X13; \
	PADDD X13, x;    \
	MOVOU x, half

// func blocks(rounds *[64]uint32, a, b *state, textA, textB []byte)
TEXT ·blocks(SB), NOSPLIT, $0-72
	MOVQ  rounds+0(FP), AX
	MOVQ  a+8(FP), BX
	MOVQ  b+16(FP), DX
	MOVQ  textA_base+24(FP), SI
	MOVQ  textA_len+32(FP), CX
	MOVQ  textB_base+48(FP), DI
	MOVOU swapBytes<>(SB), X14
	MOVOU 0(BX), X1
	MOVOU 16(BX), X2
	MOVOU 0(DX), X7
	MOVOU 16(DX), X8

next:
	SUBQ $64, CX
	JLT  done
	FIRST(0, X3, X9)
	FIRST(1, X4, X10)
	FIRST(2, X5, X11)
	FIRST(3, X6, X12)
	SIXTEEN_ROUNDS(4)
	SIXTEEN_ROUNDS(8)
	SIXTEEN_ROUNDS(12)
	ADD(0(BX), X1)
	ADD(16(BX), X2)
	ADD(0(DX), X7)
	ADD(16(DX), X8)
	ADDQ $64, SI
	ADDQ $64, DI
	JMP  next

done:
	RET

DATA  swapBytes<>+0(SB)/8, $0x0405060700010203
DATA  swapBytes<>+8(SB)/8, $0x0c0d0e0f08090a0b
GLOBL swapBytes<>(SB), RODATA, $16

// func hasSHA() bool
TEXT ·hasSHA(SB), NOSPLIT, $0-1
	MOVB  $0, ret+0(FP)
	XORL  AX, AX
	CPUID
	CMPL  AX, $7          // the highest leaf
	JLT   done
	MOVL  $7, AX
	XORL  CX, CX
	CPUID
	BTL   $29, BX
	SETCS ret+0(FP)

done:
	RET

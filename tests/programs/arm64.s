// Three functions at known addresses: a root, one with a frame, and a leaf without.
	.text
	.globl _start
	.type _start, %function
_start:
	.cfi_startproc
	.cfi_undefined x30
	bl middle
	b _start
	.cfi_endproc
	.size _start, . - _start

	.type middle, %function
middle:
	.cfi_startproc
	sub sp, sp, #32
	.cfi_def_cfa_offset 32
	stp x29, x30, [sp, #16]
	.cfi_offset x29, -16
	.cfi_offset x30, -8
	bl leaf
	ret
	.cfi_endproc
	.size middle, . - middle

	.type leaf, %function
leaf:
	.cfi_startproc
	nop
	ret
	.cfi_endproc
	.size leaf, . - leaf

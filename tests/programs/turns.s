# Loops whose every branch has a label, so that a test can tell the way through them.
	.text
	.globl main
	.type main, @function
main:
	xor %eax, %eax
outer:
	mov $7, %ecx
inner:	# entered by falling in
	add %ecx, %eax
	dec %ecx
inner_again:
	jnz inner
	mov $3, %ecx
to_test:
	jmp test
call:
	call leaf
test:	# entered by a jump, and reached again by a return
	dec %ecx
test_again:
	jnz call
outer_again:
	jmp outer
	.size main, . - main

	.type leaf, @function
leaf:
	ret
	.size leaf, . - leaf
	.section .note.GNU-stack, "", @progbits

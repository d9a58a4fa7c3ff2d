# Adds x86 instructions to a stream of growth.awk, in place of asmannot: two for each sampled address.
# With -v shape=jumps the second is an indirect jump; otherwise it closes a loop around the first.
function insn(vaddr, text, target) {
	code[++count] = "insn\tevent1\t0\t0\t0\t0\t0\t0\t/growth/lib1.so\t" $4 "\t" sprintf("%x", vaddr) "\t" $5 "\t" $6 \
		"\t" text "\t" target "\t-\t-\t" $8
}

BEGIN { FS = "\t" }

$1 == "loc" {
	insn($2 * 16, "add $0x1,%eax", "-")
	insn($2 * 16 + 8, shape == "jumps" ? "jmp *%rax" : "jne " $9, shape == "jumps" ? "-" : $9)
}

$1 == "end" {
	for (i = 1; i <= count; i++)
		print code[i]
}

{ print }

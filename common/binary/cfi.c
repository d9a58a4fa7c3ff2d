#include "common/binary/cfi.h"

#include <dwarf.h>

const struct cfi_abi *cfi_abi_of(unsigned machine)
{
	static const struct cfi_abi abis[] = { { EM_X86_64, 17, 7, 6, 16 },
					       { EM_AARCH64, 32, 31, 29, 30 } };

	for (size_t i = 0; i < COUNT_OF(abis); i++)
		if (abis[i].machine == machine)
			return &abis[i];
	return NULL;
}

static struct cfi_place expression(struct cfi *cfi, unsigned reg, const Dwarf_Op *ops, size_t count)
{
	return (struct cfi_place){ reg, 0, arena_copy(&cfi->arena, ops, count * sizeof(*ops)),
				   count };
}

static void read_saved(struct cfi *cfi, Dwarf_Frame *frame, const struct cfi_abi *abi,
		       struct cfi_rule *rule)
{
	struct cfi_place saved[CFI_REGISTERS];

	for (unsigned reg = 0; reg < abi->registers; reg++) {
		Dwarf_Op room[3], *ops;
		size_t count;

		if (dwarf_frame_register(frame, (int)reg, room, &ops, &count) < 0)
			continue;
		/* An undefined register is left alone: some libdw versions call %rbx undefined. */
		if (!count)
			rule->outermost |= reg == abi->link && ops;
		else if (count == 2 && ops[0].atom == DW_OP_call_frame_cfa &&
			 ops[1].atom == DW_OP_plus_uconst)
			saved[rule->saved_count++] = (struct cfi_place){ reg, ops[1].number };
		else if (reg != abi->sp || count != 2 || ops[1].atom != DW_OP_stack_value)
			saved[rule->saved_count++] = expression(cfi, reg, ops, count);
	}
	rule->saved = arena_copy(&cfi->arena, saved, rule->saved_count * sizeof(*saved));
}

static const struct cfi_rule *read_rule(struct cfi *cfi, Dwarf_CFI *table, uint64_t vaddr)
{
	const struct cfi_abi *abi = cfi_abi_of(cfi->files.code->machine);
	struct cfi_rule *rule = NULL;
	Dwarf_Frame *frame;
	Dwarf_Op *ops;
	size_t count;

	if (!abi || !table || dwarf_cfi_addrframe(table, vaddr, &frame) != 0)
		return NULL;
	if (dwarf_frame_cfa(frame, &ops, &count) == 0 && count) {
		rule = arena_alloc(&cfi->arena, sizeof(*rule));
		dwarf_frame_info(frame, NULL, NULL, &rule->signal);
		if (count == 1 && ops->atom == DW_OP_bregx && ops->number < abi->registers)
			rule->frame = (struct cfi_place){ (unsigned)ops->number, ops->number2 };
		else
			rule->frame = expression(cfi, 0, ops, count);
		read_saved(cfi, frame, abi, rule);
	}
	free(frame);
	return rule;
}

/* Opening the DWARF of a file unpacks all of it, so it waits until .eh_frame has failed. */
static void open_debug_frame(struct cfi *cfi)
{
	const struct binary *files[] = { cfi->files.code, cfi->files.debug };
	GElf_Shdr header;

	cfi->debug_opened = true;
	for (size_t i = 0; i < COUNT_OF(files) && !cfi->dwarf; i++)
		if (files[i] && (binary_section(files[i], ".debug_frame", &header) ||
				 binary_section(files[i], ".zdebug_frame", &header)))
			cfi->dwarf = dwarf_begin_elf(files[i]->elf, DWARF_C_READ, NULL);
	cfi->debug = cfi->dwarf ? dwarf_getcfi(cfi->dwarf) : NULL;
}

/* The rules of a function that has just been entered. */
static const struct cfi_place return_address = { 16, (uint64_t)-8 };
static const struct cfi_rule entered_x86_64 = { { 7, 8 }, &return_address, 1 },
			     entered_arm64 = { { 31, 0 } };

/* Some linkers describe no PLT stubs. A stub has no frame: it is as a function just entered. */
static const struct cfi_rule *stub_rule(const struct binary *code, uint64_t vaddr)
{
	static const char *const sections[] = { PLT_SECTIONS };
	GElf_Shdr header;

	for (size_t i = 0; i < COUNT_OF(sections) && cfi_abi_of(code->machine); i++)
		if (binary_section(code, sections[i], &header) &&
		    vaddr - header.sh_addr < header.sh_size)
			return code->machine == EM_X86_64 ? &entered_x86_64 : &entered_arm64;
	return NULL;
}

/* glibc's clone ends its rules before its system call, since the new thread has no caller. */
static const struct cfi_rule *clone_rule(const struct binary *code, uint64_t vaddr)
{
	/* The bytes are: syscall; test %rax, %rax. */
	bool follows_call = code->machine == EM_X86_64 &&
			    str_starts(binary_bytes(code, vaddr - 2), "\x0f\x05\x48\x85\xc0");

	return follows_call ? &entered_x86_64 : NULL;
}

static const struct cfi_rule *find_rule(struct cfi *cfi, uint64_t vaddr)
{
	const struct cfi_rule *rule;

	if (!cfi->opened)
		cfi->exceptions = dwarf_getcfi_elf(cfi->files.code->elf);
	cfi->opened = true;
	if ((rule = read_rule(cfi, cfi->exceptions, vaddr)))
		return rule;
	if (!cfi->debug_opened)
		open_debug_frame(cfi);
	rule = read_rule(cfi, cfi->debug, vaddr);
	rule = rule ? rule : stub_rule(cfi->files.code, vaddr);
	return rule ? rule : clone_rule(cfi->files.code, vaddr);
}

const struct cfi_rule *cfi_rule_at(struct cfi *cfi, uint64_t vaddr)
{
	uint32_t index = numbering_intern(&cfi->addresses, vaddr);

	if (index == cfi->rules.len)
		vec_add(&cfi->rules, cfi->files.code ? find_rule(cfi, vaddr) : NULL);
	return cfi->rules.at[index];
}

static uint64_t saved_offset(const struct cfi_rule *rule, unsigned reg)
{
	for (size_t i = 0; i < rule->saved_count; i++)
		if (rule->saved[i].reg == reg)
			return rule->saved[i].offset;
	return 0;
}

enum framing cfi_framing(struct cfi *cfi, uint64_t vaddr)
{
	const struct cfi_rule *rule = cfi_rule_at(cfi, vaddr);
	const struct cfi_abi *abi = rule ? cfi_abi_of(cfi->files.code->machine) : NULL;
	bool kept;

	if (!rule || rule->outermost || rule->signal)
		return FRAMING_UNKNOWN;
	kept = rule->frame.ops ? rule->frame.ops->atom == DW_OP_breg0 + abi->fp
			       : rule->frame.reg == abi->fp;
	/* On arm64 the rules may count from sp all the same; there a frame record is the sign. */
	if (abi->machine == EM_AARCH64)
		kept |= saved_offset(rule, abi->fp) + 8 == saved_offset(rule, abi->link);
	return kept ? FRAMING_KEPT : FRAMING_OMITTED;
}

void cfi_release(struct cfi *cfi)
{
	if (cfi->exceptions)
		dwarf_cfi_end(cfi->exceptions);
	dwarf_end(cfi->dwarf);
}

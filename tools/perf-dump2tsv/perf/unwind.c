#include "unwind.h"

#include "common/base/cursor.h"
#include "expression.h"

enum { ABI_64_BIT = 2, X86_64_MASK = 0xff0fff, PC = CFI_REGISTERS - 1, UNUSED = 0xff };
/* A 64 KiB copy holds no more frames than this. */
enum { FRAMES_MAX = 8192 };
/* Of the 65528 bytes that perf allows, the sample's other fields take some. */
enum { LARGEST_COPY = 63 << 10 };
/* Where arm64's signal frame keeps the interrupted registers: past siginfo and ucontext's head. */
enum { ARM64_SIGNAL_REGS = 128 + 176 + 8 };
/* Above these bits, arm64 signs its return addresses. */
#define ARM64_ADDRESS_BITS ((UINT64_C(1) << 48) - 1)

enum outcome {
	STEPPED,
	ENDED,
	CUT_BY_SIZE,
	CUT_BY_LIMIT,
	CUT_BY_BINARY,
	CUT_BY_RULES,
	CUT_BY_SWITCH
};

struct walk {
	const struct cfi_abi *abi;
	struct frame_state state;
	bool exact; /* the pc is an interrupted instruction, not a return address */
};

static const struct cfi_abi *abi_of(const struct recording *recording,
				    const struct copied_stack *stack)
{
	if (stack->abi != ABI_64_BIT)
		return NULL;
	if (recording->arch ? text_is(recording->arch, "x86_64") : stack->mask == X86_64_MASK)
		return cfi_abi_of(EM_X86_64);
	return recording_is_arm(recording) || (!recording->arch && stack->mask >> PC & 1)
		       ? cfi_abi_of(EM_AARCH64)
		       : NULL;
}

static void load_registers(struct walk *walk, const struct copied_stack *stack)
{
	/* From perf's numbers to DWARF's. On arm64 they are the same. */
	static const unsigned char x86_64[] = { 0,      3,      2,      1,      4,      5,
						6,      7,      PC,     UNUSED, UNUSED, UNUSED,
						UNUSED, UNUSED, UNUSED, UNUSED, 8,      9,
						10,     11,     12,     13,     14,     15 };
	struct frame_state *state = &walk->state;
	bool is_x86 = walk->abi->machine == EM_X86_64;
	size_t next = 0;

	for (unsigned bit = 0; bit < (is_x86 ? COUNT_OF(x86_64) : CFI_REGISTERS); bit++) {
		unsigned reg = is_x86 ? x86_64[bit] : bit;

		if (!(stack->mask >> bit & 1))
			continue;
		if (reg != UNUSED) {
			state->regs[reg] = word_at(stack->regs, next);
			state->known |= UINT64_C(1) << reg;
		}
		next++;
	}
	state->pc = state->regs[PC];
	state->stack = stack->bytes;
	state->stack_start = state->regs[walk->abi->sp];
}

static struct unwind_files *files_of(struct unwinder *unwinder, struct module *module)
{
	struct recording *recording = unwinder->machine->recording;
	uint32_t index = numbering_intern(&unwinder->modules, (uintptr_t)module);
	struct finder *finder = &recording->options->finder;
	struct unwind_files *files;

	if (index < unwinder->files.len)
		return unwinder->files.at[index];
	recording_identify(recording, module);
	finder->arch = recording->arch;
	files = xcalloc(1, sizeof(*files));
	files->cfi.files = finder_find(finder, &module->dso, module->dso.build_id);
	files->image = (struct image){ &module->dso, files->cfi.files };
	files->is_go = binary_is_go(files->cfi.files.code);
	if (files->is_go)
		image_open(&files->image, &module->dso, files->cfi.files);
	vec_add(&unwinder->files, files);
	return files;
}

static bool find_saved(const struct cfi_place *place, struct frame_state *state,
		       uint64_t frame_address, uint64_t *value)
{
	bool is_value = false;

	*value = frame_address + place->offset;
	if (place->ops && !expression_evaluate(place, state, frame_address, value, &is_value))
		return false;
	return is_value || state_read(state, *value, value);
}

static bool find_frame_address(const struct cfi_place *place, struct frame_state *state,
			       uint64_t *address)
{
	bool is_value;

	if (place->ops)
		return expression_evaluate(place, state, 0, address, &is_value);
	if (!state_register(state, place->reg, address))
		return false;
	*address += place->offset;
	return true;
}

static enum outcome step_by_rule(struct walk *walk, const struct cfi_rule *rule)
{
	struct frame_state *state = &walk->state;
	uint64_t values[CFI_REGISTERS], frame_address, found = 0, sp = state->regs[walk->abi->sp];
	bool saves_link = false;

	if (rule->outermost)
		return ENDED;
	if (walk->abi->machine == EM_X86_64) {
		/* PLT rules look at the instruction pointer. */
		state->regs[walk->abi->link] = state->pc;
		state->known |= UINT64_C(1) << walk->abi->link;
	}
	if (!find_frame_address(&rule->frame, state, &frame_address))
		return CUT_BY_RULES;
	for (size_t i = 0; i < rule->saved_count; i++) {
		const struct cfi_place *place = &rule->saved[i];

		/* A rule that points below the stack pointer is for a register now restored. */
		values[i] = state->regs[place->reg];
		if ((!place->ops && frame_address + place->offset < state->stack_start &&
		     place->reg != walk->abi->link) ||
		    find_saved(place, state, frame_address, &values[i]))
			found |= UINT64_C(1) << i;
		saves_link |= place->reg == walk->abi->link;
	}
	state->regs[walk->abi->sp] = frame_address;
	for (size_t i = 0; i < rule->saved_count; i++) {
		uint64_t bit = UINT64_C(1) << rule->saved[i].reg;

		state->regs[rule->saved[i].reg] = values[i];
		state->known = found >> i & 1 ? state->known | bit : state->known & ~bit;
	}
	/* Only an interrupted function can still have its return address in a register. */
	if ((!saves_link && (!walk->exact || walk->abi->machine == EM_X86_64)) ||
	    (!rule->signal && frame_address < sp + !walk->exact) ||
	    !state_register(state, walk->abi->link, &state->pc))
		return CUT_BY_RULES;
	walk->exact = rule->signal;
	return STEPPED;
}

/* For code that has no rules, such as a JIT's. */
static enum outcome step_by_frame_pointer(struct walk *walk)
{
	struct frame_state *state = &walk->state;
	const struct cfi_abi *abi = walk->abi;
	uint64_t fp;

	if (!state_register(state, abi->fp, &fp) || fp % 8 || (fp && fp < state->regs[abi->sp]))
		return CUT_BY_RULES;
	if (!fp)
		return ENDED;
	if (!state_read(state, fp, &state->regs[abi->fp]) || !state_read(state, fp + 8, &state->pc))
		return CUT_BY_RULES;
	state->regs[abi->sp] = fp + 16;
	walk->exact = false;
	return STEPPED;
}

/* arm64's vdso has no rule for its signal trampoline. The kernel's frame record gives it away. */
static bool step_over_arm64_signal(struct walk *walk)
{
	struct frame_state *state = &walk->state, interrupted = *state;
	uint64_t saved = state->regs[walk->abi->sp] + ARM64_SIGNAL_REGS, fp, link;

	for (unsigned reg = 0; reg <= PC; reg++)
		if (!state_read(state, saved + 8 * reg, &interrupted.regs[reg]))
			return false;
	if (!state_read(state, state->regs[walk->abi->fp], &fp) ||
	    !state_read(state, state->regs[walk->abi->fp] + 8, &link) ||
	    fp != interrupted.regs[walk->abi->fp] || link != interrupted.regs[walk->abi->link])
		return false;
	*state = interrupted;
	state->pc = state->regs[PC];
	state->known = UINT64_MAX;
	walk->exact = true;
	return true;
}

/*
 * Go's runtime changes stacks in these functions, and their rules do not say so. The callers are
 * on the goroutine's stack, which was not copied. STEPPED for any other function.
 */
static enum outcome go_stack_switch(const struct image *image, uint64_t vaddr)
{
	static const char *const switches[] = { "runtime.systemstack", "runtime.morestack",
						"runtime.asmcgocall", "runtime.nanotime1",
						"runtime.walltime" };
	const struct symbol *symbol = symtab_find(&image->symbols, vaddr);
	struct str name = str_of(symbol ? symbol->name : "");

	str_chop(&name, ".abi0");
	for (size_t i = 0; i < COUNT_OF(switches); i++)
		if (str_is(name, switches[i]))
			return CUT_BY_SWITCH;
	/* The scheduler works for no goroutine. */
	return str_is(name, "runtime.mcall") ? ENDED : STEPPED;
}

/* Adds the frame at the walk's pc, unless `frames` is NULL, and moves to its caller. */
static enum outcome step(struct unwinder *unwinder, const struct space *space, struct walk *walk,
			 struct buf *frames)
{
	struct recording *recording = unwinder->machine->recording;
	uint64_t pc = walk->state.pc - !walk->exact, vaddr;
	const struct map *map = machine_find(unwinder->machine, space, MODE_USER, pc);
	const struct cfi_rule *rule;
	struct unwind_files *files;
	enum outcome outcome;

	if (!map || map->module->dso.addresses == ADDRESS_NONE) {
		if (frames && walk->exact)
			recording_frame(recording, frames, recording_unknown(recording), pc);
		return CUT_BY_RULES;
	}
	files = files_of(unwinder, map->module);
	vaddr = image_vaddr(&files->image, pc + map->bias);
	rule = vaddr == NONE ? NULL : cfi_rule_at(&files->cfi, vaddr);
	/* Nothing calls a signal trampoline: a handler returns to its first instruction. */
	if (frames)
		recording_frame(recording, frames, map->module,
				(rule && rule->signal ? walk->state.pc : pc) + map->bias);
	if (walk->abi->machine == EM_AARCH64 && !walk->exact &&
	    text_is(map->module->dso.path, OWN_VDSO) && step_over_arm64_signal(walk))
		return STEPPED;
	if (files->is_go && (outcome = go_stack_switch(&files->image, vaddr)) != STEPPED)
		return outcome;
	if (rule)
		return step_by_rule(walk, rule);
	return dso_has_file(&map->module->dso) && !files->cfi.files.code
		       ? CUT_BY_BINARY
		       : step_by_frame_pointer(walk);
}

static void refuse(struct unwinder *unwinder, const struct copied_stack *stack)
{
	struct recording *recording = unwinder->machine->recording;

	if (!unwinder->refused)
		recording_warn(recording,
			       "copied stacks of %s%s code cannot be unwound, so those samples "
			       "have no callers; pass the text of perf script, or record with -g",
			       stack->abi == ABI_64_BIT ? "" : "32-bit ",
			       text_or(recording->arch, "this architecture's"));
	unwinder->refused = true;
}

static void count(struct recording *recording, enum outcome outcome)
{
	static const char *const causes[] = { [CUT_BY_SIZE] = "cut_stacks_size",
					      [CUT_BY_LIMIT] = "cut_stacks_limit",
					      [CUT_BY_BINARY] = "cut_stacks_binary",
					      [CUT_BY_RULES] = "cut_stacks_rules",
					      [CUT_BY_SWITCH] = "cut_stacks_switch" };

	recording_count(recording, "unwound_stacks", 1);
	if (outcome == ENDED)
		return;
	recording_count(recording, "cut_stacks", 1);
	recording_count(recording, causes[outcome], 1);
}

void unwind(struct unwinder *unwinder, const struct space *space, const struct copied_stack *stack,
	    bool skip_first, struct buf *frames)
{
	struct walk walk = { abi_of(unwinder->machine->recording, stack), .exact = true };
	enum outcome outcome = STEPPED;

	if (!walk.abi) {
		refuse(unwinder, stack);
		return;
	}
	load_registers(&walk, stack);
	for (size_t depth = 0; outcome == STEPPED; depth++) {
		walk.state.ran_off = false;
		outcome = depth == FRAMES_MAX ? CUT_BY_RULES
					      : step(unwinder, space, &walk,
						     depth || !skip_first ? frames : NULL);
		if (walk.abi->machine == EM_AARCH64)
			walk.state.pc &= ARM64_ADDRESS_BITS;
		if (outcome == STEPPED && !walk.state.pc)
			outcome = ENDED;
	}
	if (outcome == CUT_BY_RULES && walk.state.ran_off && stack->full)
		outcome = stack->bytes.len >= LARGEST_COPY ? CUT_BY_LIMIT : CUT_BY_SIZE;
	count(unwinder->machine->recording, outcome);
}

void unwinder_release(struct unwinder *unwinder)
{
	vec_each_ptr(files, &unwinder->files) {
		cfi_release(&files->cfi);
		image_release(&files->image);
		free(files);
	}
	vec_release(&unwinder->files);
	numbering_release(&unwinder->modules);
}

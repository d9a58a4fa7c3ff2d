#include "common/binary/unwind.h"

#include "common/base/cursor.h"

enum { PC = CFI_REGISTERS - 1, UNUSED = 0xff };
/* A record of perf.data has room for no more. */
enum { FRAMES_MAX = 8000 };
/* Of the 65528 bytes that perf allows, the sample's other fields take some. */
enum { LARGEST_COPY = 63 << 10 };
/* Where arm64's signal frame keeps the interrupted registers: past siginfo and ucontext's head. */
enum { ARM64_SIGNAL_REGS = 128 + 176 + 8 };
/* Above these bits, arm64 signs its return addresses. */
#define ARM64_ADDRESS_BITS ((UINT64_C(1) << 48) - 1)

/* A step that is no end of the walk. */
#define STEPPED UNWIND_ENDS

const char *const unwind_cut_keys[] = { [UNWIND_CUT_BY_SIZE] = "cut_stacks_size",
					[UNWIND_CUT_BY_LIMIT] = "cut_stacks_limit",
					[UNWIND_CUT_BY_BINARY] = "cut_stacks_binary",
					[UNWIND_CUT_BY_RULES] = "cut_stacks_rules",
					[UNWIND_CUT_BY_SWITCH] = "cut_stacks_switch" };

struct walk {
	const struct cfi_abi *abi;
	const struct thread_capture *capture;
	struct frame_state state;
	bool exact;        /* the pc is an interrupted instruction, not a return address */
	uint64_t first_fp; /* where the kernel's chain started */
	/* Past the copy, only the rest of that chain is known, and no register. */
	bool is_past_copy;
	struct str chain_left;
};

/* The code that a walk has come to. */
struct spot {
	struct unwind_files *files;
	uint64_t vaddr; /* NONE if it is in no file that we have */
	bool exact;
};

void unwind_files_open(struct unwind_files *files, const struct dso *dso, struct found found)
{
	*files = (struct unwind_files){ { dso, found }, { found }, binary_is_go(found.code) };
}

void unwind_files_release(struct unwind_files *files)
{
	cfi_release(&files->cfi);
	image_release(&files->image);
}

static void load_registers(struct walk *walk, const struct thread_capture *capture)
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

		if (!(capture->mask >> bit & 1))
			continue;
		if (reg != UNUSED) {
			state->regs[reg] = word_at(capture->regs, next);
			state->known |= UINT64_C(1) << reg;
		}
		next++;
	}
	state->pc = state->regs[PC];
	state->stack = capture->stack;
	state->fetch = capture->fetch;
	state->context = capture->context;
	walk->first_fp = state->regs[walk->abi->fp];
	state->stack_start = state->regs[walk->abi->sp];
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

static enum unwind_end step_by_rule(struct walk *walk, const struct cfi_rule *rule)
{
	struct frame_state *state = &walk->state;
	uint64_t values[CFI_REGISTERS], frame_address, found = 0, sp = state->regs[walk->abi->sp];
	bool saves_link = false;

	if (walk->abi->machine == EM_X86_64) {
		/* PLT rules look at the instruction pointer. */
		state->regs[walk->abi->link] = state->pc;
		state->known |= UINT64_C(1) << walk->abi->link;
	}
	if (!find_frame_address(&rule->frame, state, &frame_address))
		return UNWIND_CUT_BY_RULES;
	for (size_t i = 0; i < rule->saved_count; i++) {
		const struct cfi_place *place = &rule->saved[i];

		/* A rule that points below the stack pointer is for a register now restored. */
		values[i] = state->regs[place->reg];
		if ((!place->ops && frame_address + place->offset < sp &&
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
		return UNWIND_CUT_BY_RULES;
	walk->exact = rule->signal;
	return STEPPED;
}

static enum unwind_end step_by_chain(struct walk *walk)
{
	walk->state.ran_off = true;
	if (!walk->chain_left.len)
		return UNWIND_CUT_BY_RULES;
	walk->state.pc = word_at(walk->chain_left, 0);
	walk->chain_left = str_from(walk->chain_left, sizeof(uint64_t));
	walk->is_past_copy = true;
	walk->exact = false;
	return STEPPED;
}

/* The kernel read on past the copy. Its chain is of use if it left the copy at this same frame. */
static enum unwind_end leave_copy(struct walk *walk, uint64_t fp)
{
	uint64_t link = walk->first_fp, unused;

	walk->chain_left = walk->capture->chain;
	while (link != fp && walk->chain_left.len && state_read(&walk->state, link + 8, &unused) &&
	       state_read(&walk->state, link, &link))
		walk->chain_left = str_from(walk->chain_left, sizeof(uint64_t));
	return link == fp ? step_by_chain(walk) : UNWIND_CUT_BY_RULES;
}

/* The caller's frame is above this one, unless it is on another stack. */
static enum unwind_end step_by_frame_pointer(struct walk *walk, bool may_switch)
{
	struct frame_state *state = &walk->state;
	const struct cfi_abi *abi = walk->abi;
	uint64_t fp, outer;

	if (!state_register(state, abi->fp, &fp) || fp % 8 ||
	    (fp && fp < state->regs[abi->sp] && !may_switch))
		return UNWIND_CUT_BY_RULES;
	if (!fp)
		return UNWIND_WHOLE;
	if (!state_read(state, fp, &outer) || !state_read(state, fp + 8, &state->pc))
		return leave_copy(walk, fp);
	state->regs[abi->fp] = outer;
	state->regs[abi->sp] = fp + 16;
	walk->exact = false;
	return STEPPED;
}

/* Go keeps frame pointers, but its rules do not restore them: skip the frames that they passed. */
static void catch_up_go(struct walk *walk)
{
	struct frame_state *state = &walk->state;
	uint64_t *fp = &state->regs[walk->abi->fp], outer;

	while (*fp >= state->stack_start && *fp < state->regs[walk->abi->sp] &&
	       state_read(state, *fp, &outer) && outer != *fp &&
	       (outer > *fp || outer < state->stack_start))
		*fp = outer;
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

static struct str function_at(struct spot spot)
{
	struct unwind_files *files = spot.files;
	const struct symbol *symbol;
	struct str name;

	if (!files->has_symbols)
		image_open(&files->image, files->image.dso, files->cfi.files);
	files->has_symbols = true;
	symbol = symtab_find(&files->image.symbols, spot.vaddr);
	name = str_of(symbol ? symbol->name : "");
	str_chop(&name, ".abi0");
	return name;
}

/* What Go's rules do not say: where its runtime changes stacks, and where a stack begins. */
static enum unwind_end go_boundary(struct spot spot)
{
	static const struct {
		const char *name;
		enum unwind_end end;
	} boundaries[] = {
		{ "systemstack", UNWIND_CUT_BY_SWITCH },
		{ "morestack", UNWIND_CUT_BY_SWITCH },
		{ "asmcgocall", UNWIND_CUT_BY_SWITCH },
		{ "nanotime1", UNWIND_CUT_BY_SWITCH },
		{ "walltime", UNWIND_CUT_BY_SWITCH },
		{ "mcall", UNWIND_WHOLE }, /* the scheduler works for no goroutine */
		{ "goexit", UNWIND_WHOLE },
		{ "mstart", UNWIND_WHOLE },
		{ "rt0_go", UNWIND_WHOLE },
	};
	struct str name = function_at(spot);

	if (!str_skip(&name, "runtime."))
		return STEPPED;
	for (size_t i = 0; i < COUNT_OF(boundaries); i++)
		if (str_is(name, boundaries[i].name))
			return boundaries[i].end;
	return STEPPED;
}

/* Whether the bytes end with an x86 call: a direct one, or one through a register or memory. */
static bool ends_in_x86_call(const unsigned char *end)
{
	static const int indirect_lengths[] = { 2, 3, 4, 6, 7 };
	bool found = end[-5] == 0xe8;

	for (size_t i = 0; i < COUNT_OF(indirect_lengths); i++)
		found |= end[-indirect_lengths[i]] == 0xff &&
			 (end[1 - indirect_lengths[i]] & 0x38) == 0x10;
	return found;
}

/* A return address that no call left was put there to start a stack, as for a fiber. */
static bool starts_stack(struct spot spot)
{
	enum { LOOKED_AT = 8, ARM64_BL = 0x25 };
	const struct binary *code = spot.files ? spot.files->cfi.files.code : NULL;
	struct str bytes = code && !spot.exact && spot.vaddr != NONE
				   ? binary_bytes(code, spot.vaddr + 1 - LOOKED_AT)
				   : str_of("");
	uint64_t word = number_at(bytes, LOOKED_AT - 4, 4);

	if (bytes.len < LOOKED_AT)
		return false;
	if (code->machine == EM_X86_64)
		return !ends_in_x86_call((const unsigned char *)bytes.at + LOOKED_AT);
	/* Neither BL nor any form of BLR. */
	return word >> 26 != ARM64_BL && (word >> 25 != 0x6b || (word >> 16 & 0xff) != 0x3f);
}

/* Code without rules, such as a JIT's, is trusted to. */
static bool keeps_frame_pointer(struct spot spot, const struct cfi_rule *rule)
{
	return !rule || spot.files->is_go ||
	       cfi_framing(&spot.files->cfi, spot.vaddr) == FRAMING_KEPT;
}

static enum unwind_end step_by_rule_or_frame(struct walk *walk, struct spot spot,
					     const struct cfi_rule *rule)
{
	struct frame_state *state = &walk->state;
	const uint64_t fp = state->regs[walk->abi->fp], sp = state->regs[walk->abi->sp],
		       known = state->known;
	enum unwind_end end = step_by_rule(walk, rule);

	if (end != UNWIND_CUT_BY_RULES || !keeps_frame_pointer(spot, rule))
		return end;
	state->regs[walk->abi->fp] = fp;
	state->regs[walk->abi->sp] = sp;
	state->known = known;
	if (spot.files->is_go)
		catch_up_go(walk);
	return step_by_frame_pointer(walk, false);
}

/* Moves to the caller of the code at `spot`. */
static enum unwind_end step_out(struct walk *walk, struct spot spot, const struct cfi_rule *rule)
{
	const struct dso *dso = spot.files->image.dso;
	enum unwind_end end = spot.files->is_go ? go_boundary(spot) : STEPPED;

	if (end == UNWIND_WHOLE || (rule && rule->outermost))
		return UNWIND_WHOLE;
	if (!rule && starts_stack(spot))
		return UNWIND_CUT_BY_RULES;
	if (dso_has_file(dso) && !spot.files->cfi.files.code)
		return UNWIND_CUT_BY_BINARY;
	if (walk->is_past_copy)
		return keeps_frame_pointer(spot, rule) ? step_by_chain(walk) : UNWIND_CUT_BY_RULES;
	if (end == UNWIND_CUT_BY_SWITCH) {
		catch_up_go(walk);
		return step_by_frame_pointer(walk, true) == STEPPED ? STEPPED : end;
	}
	if (walk->abi->machine == EM_AARCH64 && !walk->exact && text_is(dso->path, OWN_VDSO) &&
	    step_over_arm64_signal(walk))
		return STEPPED;
	return rule ? step_by_rule_or_frame(walk, spot, rule) : step_by_frame_pointer(walk, false);
}

/* Adds the frame at the walk's pc, which `last` then is, and moves to its caller. */
static enum unwind_end step(struct unwinder *unwinder, const struct space *space, struct walk *walk,
			    struct spot *last)
{
	uint64_t pc = walk->state.pc - !walk->exact;
	const struct map *map = space ? space_find(space, pc) : NULL;
	struct unwind_files *files =
		map ? unwinder->files_of(unwinder->context, map->module) : NULL;
	const struct cfi_rule *rule;

	if (!files) {
		if (walk->exact)
			vec_add(&unwinder->frames, pc);
		unwinder->left_maps = true;
		return UNWIND_CUT_BY_RULES;
	}
	*last = (struct spot){ files, image_vaddr(&files->image, pc + map->bias), walk->exact };
	rule = last->vaddr == NONE ? NULL : cfi_rule_at(&files->cfi, last->vaddr);
	/* Nothing calls a signal trampoline: a handler returns to its first instruction. */
	last->exact |= rule && rule->signal;
	vec_add(&unwinder->frames, rule && rule->signal ? walk->state.pc : pc);
	return step_out(walk, *last, rule);
}

/* Frame pointers end in the C library's startup code, which is no loss once main is reached. */
static bool is_startup(const struct walk *walk, struct spot callee)
{
	return walk->is_past_copy && callee.files && str_is(function_at(callee), "main");
}

enum unwind_end unwind(struct unwinder *unwinder, const struct space *space,
		       const struct thread_capture *capture)
{
	struct walk walk = { cfi_abi_of(capture->machine), capture, .exact = true };
	struct spot last = { 0 }, callee = { 0 };
	enum unwind_end end = STEPPED;

	unwinder->frames.len = 0;
	unwinder->left_maps = false;
	load_registers(&walk, capture);
	while (end == STEPPED) {
		if (unwinder->frames.len == FRAMES_MAX)
			return UNWIND_CUT_BY_LIMIT;
		walk.state.ran_off = walk.is_past_copy;
		callee = last;
		end = step(unwinder, space, &walk, &last);
		if (walk.abi->machine == EM_AARCH64)
			walk.state.pc &= ARM64_ADDRESS_BITS;
		if (end == STEPPED && !walk.state.pc)
			end = UNWIND_WHOLE;
	}
	if (end != UNWIND_CUT_BY_RULES)
		return end;
	if (starts_stack(last)) {
		++*vec_last(&unwinder->frames); /* there is no call to step back into */
		return UNWIND_WHOLE;
	}
	if (is_startup(&walk, callee))
		return UNWIND_WHOLE;
	if (walk.state.ran_off && capture->is_full)
		return capture->stack.len >= LARGEST_COPY ? UNWIND_CUT_BY_LIMIT
							  : UNWIND_CUT_BY_SIZE;
	return end;
}

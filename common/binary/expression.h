/* DWARF expressions, as far as call frame information uses them. */
#pragma once

#include "common/binary/cfi.h"

/* A thread's registers, and the copy of its stack. */
struct frame_state {
	uint64_t regs[CFI_REGISTERS];
	uint64_t known; /* a bit for each register */
	uint64_t pc;
	struct str stack;
	uint64_t stack_start;
	bool ran_off; /* a read went past the end of the copy */
	/* In place of a copy, for a thread that stands still. False if there is no such memory. */
	bool (*fetch)(void *context, uint64_t address, uint64_t *value);
	void *context;
};

static inline bool state_register(const struct frame_state *state, uint64_t reg, uint64_t *value)
{
	if (reg >= CFI_REGISTERS || !(state->known >> reg & 1))
		return false;
	*value = state->regs[reg];
	return true;
}

static inline bool state_read(struct frame_state *state, uint64_t address, uint64_t *value)
{
	uint64_t at = address - state->stack_start;

	if (state->fetch)
		return state->fetch(state->context, address, value);
	if (state->stack.len < sizeof(*value) || at > state->stack.len - sizeof(*value)) {
		state->ran_off |= address >= state->stack_start;
		return false;
	}
	memcpy(value, state->stack.at + at, sizeof(*value));
	return true;
}

/* `is_value` tells whether the result is the value itself, or its address. */
bool expression_evaluate(const struct cfi_place *place, struct frame_state *state,
			 uint64_t frame_address, uint64_t *result, bool *is_value);

/*
 * Whether an x86 instruction works on several values. Its name does not settle that: compilers also
 * use packed instructions on a register that holds just one.
 */
#pragma once

#include "decode.h"

enum lanes {
	LANES_ONE,
	LANES_ARRANGED, /* shuffles, copies and constants, which scalar code has too */
	LANES_MOVED,    /* loads, stores and masks of a whole register */
	LANES_PACKED,
};

/*
 * For an instruction with a vector register. `held` keeps what is known of each register from one
 * call to the next; it starts zeroed, and has a place for NO_REGISTER.
 */
enum lanes lanes_follow(uint8_t *held, const struct operation *operation);

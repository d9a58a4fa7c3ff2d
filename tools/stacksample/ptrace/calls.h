/* What a stop does to each system call. The kernel restarts most; some fail, and some return early.
 */
#pragma once

#include "registers.h"

enum call_fate {
	CALL_UNKNOWN,   /* a thread that waits in it is best left alone */
	CALL_RESTARTED, /* by the kernel */
	CALL_FRAGILE,   /* it returns EINTR or, if it moves bytes, how many it has so far */
};

enum call_fate call_fate(uint64_t number);
/* Nanoseconds after which a fragile call gives up, or NONE. It then returns `result`. */
uint64_t call_timeout(uint32_t pid, struct system_call call, int64_t *result);
/*
 * The call that would move the next of the bytes, after `done` of them. False if there are none, or
 * if this call may well return fewer than it was asked for, as a read from a pipe does.
 */
bool call_rest(uint32_t tid, struct system_call call, uint64_t done, struct system_call *rest);

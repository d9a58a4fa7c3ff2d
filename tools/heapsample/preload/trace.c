#include "trace.h"

#include <unwind.h>

/* The linker's marks for the code of this library. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char etext[] __attribute__((visibility("hidden")));

/* `end` is that of the frame which returns to the address. On x86, a call pushes it just below. */
static void recall(struct recalled *recalled, uintptr_t end, uintptr_t address)
{
	uintptr_t offset = end - sizeof(address) - (uintptr_t)recalled->base;

	if (!recalled->base || end <= (uintptr_t)recalled->base)
		return;
	if (recalled->count == RECALLED_FRAMES_MAX || offset > UINT32_MAX ||
	    *(const uintptr_t *)(recalled->base + offset) != address) {
		recalled->base = NULL;
		return;
	}
	recalled->offsets[recalled->count] = (uint32_t)offset;
	recalled->returns[recalled->count++] = address;
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *to)
{
	struct trace *trace = to;
	int is_interrupted = 0;
	uintptr_t address = _Unwind_GetIPInfo(context, &is_interrupted);

	if (!address)
		return _URC_END_OF_STACK;
	if (is_interrupted)
		trace->recalled.base = NULL;
	recall(&trace->recalled, _Unwind_GetCFA(context), address);
	/* A return address lies after its call, which may be on another line. */
	if (address < (uintptr_t)__ehdr_start || address > (uintptr_t)etext)
		trace->addresses[trace->depth++] = address - !is_interrupted;
	return trace->depth < LEDGER_FRAMES_MAX ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void trace_take(struct trace *trace, const char *base)
{
	trace->depth = trace->recalled.count = 0;
	trace->recalled.base = base;
	_Unwind_Backtrace(add_frame, trace);
	if (trace->recalled.count < trace->depth)
		trace->recalled.base = NULL;
}

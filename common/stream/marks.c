#include "common/stream/marks.h"

#include "common/stream/recorded.h"

enum reason mark_reason(const char *function)
{
	static const enum reason reasons[MARK_COUNT] = {
		[MARK_NO_STACK] = REASON_NO_STACK,
		[MARK_UNSAMPLED] = REASON_UNSAMPLED,
		[MARK_KERNEL_TIME] = REASON_KERNEL_TIME,
		[MARK_SHORT_THREADS] = REASON_SHORT_THREADS,
		[MARK_HIDDEN] = REASON_HIDDEN_PROGRAM,
		[MARK_LOST] = REASON_LOST_SAMPLES,
	};

	for (enum mark mark = 0; mark < MARK_COUNT; mark++)
		if (text_is(function, mark_names[mark][1]))
			return reasons[mark];
	return REASON_NONE;
}

bool mark_is_system_call(const struct dso *dso, const char *function)
{
	return text_is(function, mark_names[MARK_SYSTEM_CALL][1]) &&
	       text_is(dso->path, mark_names[MARK_SYSTEM_CALL][0]);
}

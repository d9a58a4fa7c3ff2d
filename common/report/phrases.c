#include "common/report/phrases.h"

const char *basis_phrase(enum basis by)
{
	if (by == BASIS_SHARE)
		return "Comparing shares: the new periods are scaled to the old total.";
	return "Comparing periods assumes that both runs did equal work; for a service recorded "
	       "for a fixed time, use --by share.";
}

const char *file_doubt(enum file_state state)
{
	switch (state) {
	case FILE_NEWER:
		return "it is newer than the binary and may have changed";
	case FILE_REBUILT:
		return "its binary is now another build, and it may have changed";
	case FILE_SHIFTED:
		return "it has changed: a blank line or a comment stands where code was";
	case FILE_EDITED:
		return "its script is newer than the profile and may have changed";
	case FILE_SHORT:
		return "it is too short for its lines and has changed";
	case FILE_DIFFERS:
		return "it has changed: its checksum is not the one compiled";
	default:
		return word_is_foreign(state) ? intern_printf("a later hotlines marks it as '%s'",
							      word_text(file_state_words, state))
					      : NULL;
	}
}

const char *reason_phrase(enum reason reason)
{
	static const char *const phrases[] = {
		[REASON_NONE] = "no reason given",
		[REASON_NO_MAPPING] = "no mapping",
		[REASON_NO_BINARY] = "no binary",
		[REASON_OTHER_BUILD] = "another build",
		[REASON_TOO_LARGE] = "too large",
		[REASON_NO_LINE_TABLE] = "no line table",
		[REASON_HELPER_FAILED] = "helper failed",
		[REASON_NO_LINE] = "no line",
		[REASON_NO_OFFSET] = "no offset",
		[REASON_NO_SOURCE_MAP] = "no source map",
		[REASON_MINIFIED] = "minified",
		[REASON_NO_SOURCE] = "no source",
		[REASON_AMBIGUOUS_SOURCE] = "ambiguous source",
		[REASON_PAST_END] = "source too short",
		[REASON_NO_CODE] = "no disassembly",
		[REASON_FOLDED] = "folded functions",
		[REASON_NO_DWO] = "no .dwo file",
		[REASON_NO_STACK] = "waits with no stack",
		[REASON_UNSAMPLED] = "running, not sampled",
		[REASON_KERNEL_TIME] = "in the kernel, not sampled",
		[REASON_SHORT_THREADS] = "short threads",
		[REASON_HIDDEN_PROGRAM] = "a hidden program",
		[REASON_LOST_SAMPLES] = "lost samples",
	};

	return word_is_foreign(reason) ? word_text(reason_words, reason) : phrases[reason];
}

#include "common/report/words.h"

#include <math.h>

#include "common/cost/funcname.h"
#include "common/cost/memory.h"
#include "common/cost/shown.h"
#include "common/cost/via.h"
#include "common/stream/event.h"
#include "common/stream/eventname.h"

const char *units_number(uint64_t number)
{
	const char *text = "";

	for (; number >= 1000; number /= 1000)
		text = intern_printf(",%03u%s", (unsigned)(number % 1000), text);
	return intern_printf("%u%s", (unsigned)number, text);
}

const char *units_count(uint64_t count, const char *noun)
{
	return intern_printf("%s %s%s", units_number(count), noun, count == 1 ? "" : "s");
}

/* Three digits, in powers of 1000. */
const char *units_bytes(uint64_t bytes)
{
	const char *prefix = "kMGTPE";
	double size = (double)bytes / 1000;

	if (bytes < 1000)
		return intern_printf("%u B", (unsigned)bytes);
	while (size >= 999.5) {
		size /= 1000;
		prefix++;
	}
	return intern_printf("%.*f %cB", size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2, size, *prefix);
}

const char *units_amount(const struct event *event, uint64_t period)
{
	if (event_is_size(event))
		return units_bytes(period);
	if (event_is_duration(event))
		return units_time(period);
	return event->unit && !text_is(event->unit, "count")
		       ? intern_printf("%s %s", units_number(period), event->unit)
		       : units_number(period);
}

const char *units_time(uint64_t period)
{
	if (period >= 999500000)
		return intern_printf("%.2f s", (double)period / 1e9);
	return intern_printf("%.*f ms",
			     period >= 100000000  ? 0
			     : period >= 10000000 ? 1
						  : 2,
			     (double)period / 1e6);
}

const char *units_share(uint64_t part, uint64_t whole)
{
	double share = percent(part, whole);

	return part && share < 0.05 ? intern_text("<0.1%") : intern_printf("%.1f%%", share);
}

const char *units_signed_percent(double value)
{
	return fabs(value) < 0.05 ? intern_text("0.0%") : intern_printf("%+.1f%%", value);
}

const char *shorten_name(const char *function, size_t room)
{
	const char *name = function, *scope;

	if (strlen(name) > room)
		name = funcname_without_parameters(function);
	if (strlen(name) > room)
		name = funcname_label(function);
	if (strlen(name) > room)
		name = funcname_plain(function);
	/* The last parts of a name say the most. */
	while (strlen(name) > room && (scope = strstr(name, "::")))
		name = scope + 2;
	return name;
}

static const char *plain_title(const struct event *event)
{
	static const char *const titles[][2] = {
		{ "Ir", "instructions" },
		{ "Dr", "data reads" },
		{ "Dw", "data writes" },
		{ "I1mr", "L1 instruction misses" },
		{ "D1mr", "L1 read misses" },
		{ "D1mw", "L1 write misses" },
		{ "ILmr", "last-level instruction misses" },
		{ "DLmr", "last-level read misses" },
		{ "DLmw", "last-level write misses" },
		{ "Bc", "conditional branches" },
		{ "Bcm", "mispredicted conditional branches" },
		{ "Bi", "indirect branches" },
		{ "Bim", "mispredicted indirect branches" },
	};

	for (size_t i = 0; i < COUNT_OF(titles); i++)
		if (text_is(event->name, titles[i][0]))
			return intern_text(titles[i][1]);
	return event_is_cpu_time(event) ? intern_text("CPU time") : eventname_measured(event->name);
}

const char *event_title(const struct profile *profile, const struct event *event)
{
	const char *title = plain_title(event);

	for (size_t i = 0; i < profile->events.len && title != event->name; i++)
		if (profile->events.at[i] != event && plain_title(profile->events.at[i]) == title)
			return event->name;
	return title;
}

const char *library_end_name(const struct func *end)
{
	if (end->owner != OWNER_KERNEL || dso_names_time(end->dso))
		return shown_name(end);
	return text_or(system_call_name(end), intern_text("the kernel"));
}

const char *basis_phrase(const struct diffall *all)
{
	if (all->by == BASIS_SHARE)
		return "Comparing shares: the new periods are scaled to the old total.";
	if (heap_part_of(all->change.event) != HEAP_PARTS)
		return "Comparing amounts assumes that both runs did equal work.";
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

#include "common/report/units.h"

#include <math.h>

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

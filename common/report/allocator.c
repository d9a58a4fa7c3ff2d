#include "common/report/allocator.h"

#include "common/cost/facts.h"
#include "common/cost/memory.h"
#include "common/cost/shown.h"

/* One family calls another, so their costs cannot be added. */
enum family { FAMILY_C, FAMILY_CXX, FAMILY_RUST, FAMILIES };

static enum family family_of(const struct func *func)
{
	struct str name = text_bytes(shown_name(func));

	if (heap_is_c_function(name))
		return FAMILY_C;
	if (str_starts(name, "operator new") || str_starts(name, "operator delete"))
		return FAMILY_CXX;
	str_skip(&name, "__rustc::");
	return str_starts(name, "__rust_") && str_has(name, "alloc") ? FAMILY_RUST : FAMILIES;
}

/* Most names need not be shortened to be ruled out. */
static bool may_allocate(const struct func *func)
{
	return func && func->name && func->dso->addresses != ADDRESS_SCRIPT &&
	       (strstr(func->name, "alloc") || strstr(func->name, "free") ||
		strstr(func->name, "memalign") || strstr(func->name, "operator "));
}

double allocator_share(const struct profile *profile, const struct total *total)
{
	double shares[FAMILIES + 1] = { 0 }, most = 0;

	if (total->event->measure != MEASURE_CPU || text_is(profile->format, "pprof"))
		return 0;
	vec_each_ptr(row, &profile_rows(profile, total->event)->bydef)
		if (may_allocate(row->func))
			shares[family_of(row->func)] +=
				percent(row->cost.total.period, total->selected.period);
	for (size_t i = 0; i < FAMILIES; i++)
		most = MAX(most, shares[i]);
	return MIN(most, 100);
}

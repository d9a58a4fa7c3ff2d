/* Memory that the figures lack. Declared in heap.h. */
#include <unistd.h>

#include "common/binary/binary.h"
#include "common/proc/family.h"
#include "common/report/thresholds.h"
#include "common/report/words.h"
#include "heap.h"

/* Code, stacks and our own tables are resident too. Less than this is not worth a search. */
enum { UNSEEN_MIN_BYTES = 24 << 20 };
/* In percent of the resident peak. */
#define UNSEEN_MIN 25.0

#define BY_PAGE_FAULTS                                                                             \
	"page faults show which lines touch it: hotlines --record-event page-faults -- COMMAND"

const char *unseen_advice(const char *program)
{
	struct binary *binary = binary_open(program);
	GElf_Shdr header;
	const char *advice =
		binary_is_go(binary) ? "Go has a heap of its own; write its profile with "
				       "runtime/pprof, or go test "
				       "-memprofile, and give that file to hotlines"
		: binary && !binary_section(binary, ".interp", &header)
			? "a static program loads no library; link it dynamically, or "
			  "else " BY_PAGE_FAULTS
			: "it may come from mmap or a built-in allocator, or be files, stacks, or "
			  "freed "
			  "memory that the allocator keeps; " BY_PAGE_FAULTS ", and a runtime with "
			  "a heap of its own has a heap profile, such as node --heap-prof or "
			  "tracemalloc";

	binary_close(binary);
	return advice;
}

static void warn_of_resident(struct outcome *outcome, const struct ledger *largest)
{
	uint64_t resident = outcome->usage.peak,
		 unseen = resident - MIN(largest->most_held, resident);

	if (unseen >= UNSEEN_MIN_BYTES && percent(unseen, resident) >= UNSEEN_MIN)
		vec_add(&outcome->warnings,
			intern_printf("%s of the %s that were resident is in no figure: %s",
				      units_bytes(unseen), units_bytes(resident),
				      unseen_advice(outcome->path)));
}

static void warn_of_processes(struct outcome *outcome, const struct processes *processes)
{
	double sum = 0, most = 0;
	size_t count = 0;

	vec_each(process, &processes->all) {
		if (!process->is_in_peak)
			continue;
		count++;
		sum += process->peak;
		most = MAX(most, process->peak);
	}
	if (100 * (sum - most) > WARNED_MIN * sum)
		vec_add(&outcome->warnings,
			intern_printf(
				"the peak is the sum of the peaks of %zu processes that were alive "
				"together, and may not have peaked together; the largest had %s",
				count, units_bytes((uint64_t)most)));
}

static void warn_of_cut_stacks(struct outcome *outcome, const struct processes *processes)
{
	double calls = 0, cut = 0;

	vec_each(process, &processes->all) {
		site_each(site, process->ledger) {
			calls += site->calls.sum;
			cut += site->entry.depth == LEDGER_FRAMES_MAX ? site->calls.sum : 0;
		}
	}
	if (100 * cut >= WARNED_MIN * calls)
		vec_add(&outcome->warnings,
			intern_printf("%.0f%% of the allocations have stacks of over %d frames, "
				      "and lack their outer callers; look at their inner lines",
				      100 * cut / calls, LEDGER_FRAMES_MAX));
}

void unseen_warn(struct outcome *outcome)
{
	const struct processes *processes = &outcome->processes;
	const struct family left = family_below(getpid());
	bool was_full = false;

	if (processes->damage)
		vec_add(&outcome->warnings, processes->damage);
	warn_of_resident(outcome, processes->largest->ledger);
	warn_of_processes(outcome, processes);
	warn_of_cut_stacks(outcome, processes);
	vec_each(process, &processes->all)
		was_full |= process->ledger->was_full != 0;
	if (was_full)
		vec_add(&outcome->warnings,
			"some allocations count as [unknown], or are missing; make room in TMPDIR, "
			"where a process may need 64 MB, or raise ulimit -n");
	if (left.len)
		vec_add(&outcome->warnings,
			intern_printf("the command left %s running in the background: what it held "
				      "counts as not freed, and its later allocations are in no "
				      "figure; keep it in the foreground",
				      left.at->name));
}

#include "common/report/headline.h"

#include <inttypes.h>

#include "common/cost/facts.h"
#include "common/cost/origin.h"
#include "common/cost/own.h"
#include "common/io/path.h"
#include "common/report/gaps.h"
#include "common/report/heap_words.h"
#include "common/report/pool_lines.h"
#include "common/report/words.h"
#include "common/stream/event.h"

const char *headline_command(const struct profile *profile)
{
	return profile_is_accounted(profile) || profile_is_heap(profile)
		       ? profile_meta(profile, "command")
		       : NULL;
}

/* The name that the user knows it by, which may be that of a link to its file. */
static const char *program_name(const struct profile *profile, const struct dso *program)
{
	const struct strings links = profile_metas(profile, "started_as");

	vec_each(link, &links) {
		struct str path = text_bytes(*link), name = str_cut(&path, '=');

		if (str_is(path, program->path))
			return intern(name);
	}
	return path_file_name(program->path);
}

const char *headline_title(const struct profile *profile, const struct total *total)
{
	const struct dso *program = main_executable(profile);

	if (headline_command(profile))
		return headline_command(profile);
	return program && program->addresses != ADDRESS_SCRIPT ? program_name(profile, program)
							       : event_title(profile, total->event);
}

static const char *amount_phrase(const struct profile *profile, const struct total *total)
{
	const char *amount = units_amount(total->event, total->selected.period),
		   *event = event_title(profile, total->event);

	if (headline_title(profile, total) == event)
		return amount;
	if (event_is_cpu_time(total->event) && profile->totals.len == 1)
		return intern_printf("%s of CPU", amount);
	return intern_printf("%s %s%s", amount, is_digit(amount[strlen(amount) - 1]) ? "" : "of ",
			     event);
}

struct owner_costs owner_costs(const struct profile *profile, const struct event *event)
{
	struct owner_costs costs = { { { OWNER_USER, "your code" },
				       { OWNER_LIBRARY, "libraries" },
				       { OWNER_LIBRARY, "runtime", .is_runtime = true },
				       { OWNER_KERNEL, "kernel" },
				       { OWNER_UNKNOWN, "not sampled" },
				       { OWNER_IDLE, "idle" },
				       { OWNER_WAITING, "waiting" } } };
	bool *of_runtime = allocate(profile->dsos.len, sizeof(bool));

	vec_each_ptr(dso, &profile->dsos)
		of_runtime[dso->key.index] = dso_is_builtin(dso) || dso_is_runtime(dso);
	vec_each_ptr(row, &profile_rows(profile, event)->byfunc)
		for (size_t i = 0; i < OWNERS && row->func; i++)
			if (row->func->owner == costs.at[i].owner &&
			    costs.at[i].is_runtime == (row->func->owner == OWNER_LIBRARY &&
						       of_runtime[row->func->dso->key.index]))
				costs.at[i].period += row->cost.self.period;
	return costs;
}

static void add_owners(struct buf *text, const struct profile *profile, const struct total *total)
{
	const struct owner_costs costs = owner_costs(profile, total->event);
	const char *separator = "; ";

	for (size_t i = 0; i < OWNERS; i++) {
		double share = percent(costs.at[i].period, total->selected.period);
		bool is_tiny = share > 0 && share < 0.5;

		if (!costs.at[i].period && !(costs.at[i].owner == OWNER_USER && profile->owns.len))
			continue;
		buf_printf(text, "%s%s %s%.0f%%", separator, costs.at[i].words, is_tiny ? "<" : "",
			   is_tiny ? 1 : share);
		separator = ", ";
	}
}

static void add_wall(struct buf *text, const struct profile *profile, const struct total *total)
{
	const struct pool_list list = pool_list_gather(profile, total->event);
	const struct pool_lines *first = list.all.at;
	const struct usage usage = usage_mean(profile);
	/* The recording may begin before the command does. */
	uint64_t others = 0, elapsed = usage.elapsed == NONE
					       ? profile_meta_count(profile, "elapsed")
					       : usage.elapsed * MAX(profile->runs.len, 1);

	if (total_is_partial(total))
		buf_printf(text, "%s of all threads' time; ",
			   units_share(total->selected.period, total->all.period));
	else if (elapsed)
		buf_printf(text, "%s elapsed; ", units_amount(total->event, elapsed));
	buf_printf(text, "%s%s %s on CPU, %s waiting", pool_title(profile, first->pool),
		   first->pool->members == MEMBERS_PROCESSES ? ":" : "",
		   units_amount(total->event, first->running),
		   units_amount(total->event, first->waiting));
	vec_each(pool, &list.all)
		others += pool == first ? 0 : pool->running;
	if (list.all.len > 1)
		buf_printf(text, "; other threads %s on CPU", units_amount(total->event, others));
}

static void add_path(struct buf *text, const struct profile *profile, const struct total *total)
{
	const struct pool_list list = pool_list_gather(profile, total->event);
	uint64_t busy = 0, doubt;

	vec_each(pool, &list.all)
		busy += pool->busy;
	buf_printf(text, "%s on the critical path of this run",
		   units_amount(total->event, total->selected.period));
	if (total_is_partial(total))
		buf_printf(text, ", %s of all of it",
			   units_share(total->selected.period, total->all.period));
	if (busy)
		buf_printf(text, ", %s meanwhile", busy_phrase(busy, total->selected.period));
	if (str_to_dec(str_of(text_or(profile_meta(profile, "path_doubt"), "")), &doubt))
		buf_printf(text,
			   "; %" PRIu64 "%% of the path is in doubt, since it waited for an "
			   "unknown waker while other threads ran (record as root)",
			   doubt);
	else
		add_owners(text, profile, total);
}

static void add_amount(struct buf *text, const struct profile *profile, const struct total *total)
{
	uint64_t elapsed = profile_meta_count(profile, "elapsed");

	buf_text(text, amount_phrase(profile, total));
	if (total->event->counts == COUNTS_EXACT)
		buf_text(text, profile_meta_count(profile, "lost_processes") ? ", counted in part"
									     : ", counted exactly");
	else if (total->event->counts != COUNTS_UNKNOWN)
		buf_printf(text, ", %s", units_count(total->selected.count, "sample"));
	if (total_is_partial(total) || profile->foci.len)
		buf_printf(text, ", %s of the whole",
			   units_share(total->selected.period, total->all.period));
	else if (elapsed && !profile_meta(profile, "sliced_by") &&
		 usage_mean(profile).elapsed == NONE)
		buf_printf(text, ", %s elapsed", units_time(elapsed));
	add_owners(text, profile, total);
}

const char *headline_text(const struct profile *profile, const struct total *total)
{
	const char *coverage = gaps_coverage(profile, total);
	struct buf text = { 0 };

	if (profile_is_heap(profile))
		buf_text(&text, heap_headline(profile));
	else if (event_is_path(total->event))
		add_path(&text, profile, total);
	else
		(total == wall_total(profile) ? add_wall : add_amount)(&text, profile, total);
	if (*coverage)
		buf_printf(&text, "; %s", coverage);
	return intern_buf(&text);
}

/* In percent of the elapsed time. A shorter wait for a CPU explains nothing. */
#define QUEUED_SHOWN_MIN 5.0

static void add_line(struct strings *lines, const char *label, struct usage usage)
{
	const char *queued =
		percent(usage.queued, usage.elapsed) >= QUEUED_SHOWN_MIN
			? intern_printf(" (%s queued for a CPU)", units_time(usage.queued))
			: "";

	if (usage.elapsed != NONE)
		vec_add(lines,
			intern_printf("%s%s elapsed%s, %s user, %s system, %s peak resident", label,
				      units_time(usage.elapsed), queued, units_time(usage.user),
				      units_time(usage.system), units_bytes(usage.peak)));
}

struct strings usage_lines(const struct profile *profile)
{
	struct strings lines = { 0 };

	add_line(&lines, profile->runs.len > 1 ? "A run: " : "", usage_mean(profile));
	vec_each_ptr(row, &profile->diffusage) {
		add_line(&lines, "Old: ", row->old);
		add_line(&lines, "New: ", row->new);
	}
	return lines;
}

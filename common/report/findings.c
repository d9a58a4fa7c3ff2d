#include "common/report/findings.h"

#include "common/cost/facts.h"
#include "common/cost/own.h"
#include "common/io/path.h"
#include "common/report/gaps.h"
#include "common/report/pool_lines.h"
#include "common/report/units.h"

/* Without --top, a list has rows down to a share of the event, within these bounds. */
static const struct bounds {
	size_t least, most;
	double share; /* in percent */
} leading = { 3, 8, 1.0 }, following = { 3, 5, 2.0 }, of_libraries = { 0, 5, 2.0 };

/* In percent. Less is not worth a row of its own, or a table by library. */
#define MATTERS_MIN 5.0

enum row_kind findings_function_rows(const struct profile *profile)
{
	return profile->bydef.len ? ROW_BYDEF : ROW_BYFUNC;
}

static int by_cost(const struct cost *a, const struct cost *b)
{
	return a->self.period != b->self.period ? ORDER(b->self.period, a->self.period)
						: ORDER(b->total.period, a->total.period);
}

static int by_function_cost(const void *left, const void *right)
{
	const struct byfunc *a = *(const struct byfunc *const *)left,
			    *b = *(const struct byfunc *const *)right;
	int order = by_cost(&a->cost, &b->cost);

	order = order ? order : text_order(a->function, b->function);
	order = order ? order : text_order(a->file, b->file);
	return order ? order : text_order(a->dso_path, b->dso_path);
}

static int by_line_cost(const void *left, const void *right)
{
	const struct byline *a = *(const struct byline *const *)left,
			    *b = *(const struct byline *const *)right;
	int order = by_cost(&a->cost, &b->cost);

	order = order ? order : text_order(a->file, b->file);
	return order ? order : ORDER(a->line, b->line);
}

static int by_library_cost(const void *left, const void *right)
{
	const struct bydso *a = *(const struct bydso *const *)left,
			   *b = *(const struct bydso *const *)right;
	int order = by_cost(&a->cost, &b->cost);

	return order ? order : text_order(a->path, b->path);
}

static bool is_listed(const struct bounds *bounds, uint64_t top, size_t index, double share)
{
	if (top)
		return index < top;
	return index < bounds->least || (index < bounds->most && share >= bounds->share);
}

/* Idle time has its place in the headline, and a line that is not known has one among the gaps. */
static bool is_ranked(enum row_kind kind, const struct cost *cost)
{
	if (kind == ROW_BYLINE)
		return ((const struct byline *)cost)->line != NONE;
	return kind == ROW_BYDSO || !text_is(((const struct byfunc *)cost)->function, IDLE_NAME);
}

static struct cost_rows ranked(const struct profile *profile, const struct total *total,
			       enum row_kind kind, const struct bounds *bounds, uint64_t top)
{
	struct cost_rows rows = { 0 };
	size_t count = 0;

	vec_each(record, &profile->rows[kind]) {
		const struct cost *cost = *record;

		if (cost->event == total->event &&
		    amount_any(top == ALL_ROWS ? cost->total : cost->self) && is_ranked(kind, cost))
			vec_add(&rows, cost);
	}
	vec_sort(&rows, kind == ROW_BYLINE  ? by_line_cost
			: kind == ROW_BYDSO ? by_library_cost
					    : by_function_cost);
	while (count < rows.len &&
	       is_listed(bounds, top, count,
			 percent(rows.at[count]->self.period, total->selected.period)))
		count++;
	rows.len = count;
	return rows;
}

static void gather_own(struct findings *findings, const struct profile *profile, uint64_t top)
{
	uint64_t whole = findings->total->selected.period;
	struct own_lines *own = &findings->own;
	size_t count = 0;

	*own = own_lines_gather(profile, findings->total->event, &findings->unowned);
	while (count < own->len &&
	       is_listed(&leading, top, count, percent(own->at[count].period, whole)))
		count++;
	own->len = count;
	if (!count || percent(findings->unowned.period, whole) < MATTERS_MIN)
		findings->unowned.period = 0;
}

/* True if the functions are only the own lines over again, one line each. */
static bool repeats_own_lines(const struct findings *findings)
{
	for (size_t i = 0; i < findings->functions.len; i++)
		if (i == findings->own.len || findings->own.at[i].calls[0].callee ||
		    findings->own.at[i].period != findings->functions.at[i]->self.period)
			return false;
	return true;
}

static bool libraries_matter(const struct findings *findings)
{
	const struct cost_rows *libraries = &findings->libraries;

	return libraries->len > 1 && percent(libraries->at[1]->self.period,
					     findings->total->selected.period) >= MATTERS_MIN;
}

struct findings findings_gather(const struct profile *profile, const struct total *total,
				uint64_t top)
{
	struct findings findings = { total };

	gather_own(&findings, profile, top);
	findings.functions = ranked(profile, total, findings_function_rows(profile),
				    findings.own.len ? &following : &leading, top);
	if (top != ALL_ROWS && repeats_own_lines(&findings))
		findings.functions.len = 0;
	if (!findings.own.len)
		findings.lines = ranked(profile, total, ROW_BYLINE, &following, top);
	findings.libraries = ranked(profile, total, ROW_BYDSO, &of_libraries, top);
	if (!libraries_matter(&findings))
		findings.libraries.len = 0;
	return findings;
}

void findings_release(struct findings *findings)
{
	vec_release(&findings->own);
	vec_release(&findings->functions);
	vec_release(&findings->lines);
	vec_release(&findings->libraries);
}

const char *findings_command(const struct profile *profile)
{
	return profile_is_accounted(profile) ? profile_meta(profile, "command") : NULL;
}

const char *findings_title(const struct profile *profile, const struct total *total)
{
	const struct dso *program = main_executable(profile);

	if (findings_command(profile))
		return findings_command(profile);
	return program && program->addresses != ADDRESS_SCRIPT ? path_file_name(program->path)
							       : total->event->name;
}

static const char *amount_phrase(const struct profile *profile, const struct total *total)
{
	const char *amount = units_amount(total->event, total->selected.period),
		   *event = total->event->name;

	if (findings_title(profile, total) == event)
		return amount;
	if (event_is_cpu_time(total->event) && profile->totals.len == 1)
		return intern_printf("%s of CPU", amount);
	return intern_printf("%s %s%s", amount, is_digit(amount[strlen(amount) - 1]) ? "" : "of ",
			     event);
}

static void add_owners(struct buf *text, const struct profile *profile, const struct total *total)
{
	static const struct {
		enum owner owner;
		const char *words;
	} parts[] = { { OWNER_USER, "your code" }, { OWNER_LIBRARY, "libraries" },
		      { OWNER_KERNEL, "kernel" },  { OWNER_UNKNOWN, "not sampled" },
		      { OWNER_IDLE, "idle" },      { OWNER_WAITING, "waiting" } };
	const char *separator = "; ";

	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		uint64_t period = 0;
		double share;
		bool is_tiny;

		vec_each_ptr(row, &profile->byfunc)
			if (row->cost.event == total->event && row->func &&
			    row->func->owner == parts[i].owner)
				period += row->cost.self.period;
		share = percent(period, total->selected.period);
		is_tiny = period && share < 0.5;
		if (!period && !(parts[i].owner == OWNER_USER && profile->owns.len))
			continue;
		buf_printf(text, "%s%s %s%.0f%%", separator, parts[i].words, is_tiny ? "<" : "",
			   is_tiny ? 1 : share);
		separator = ", ";
	}
}

const char *findings_headline(const struct profile *profile, const struct total *total)
{
	const char *coverage = gaps_coverage(profile, total);
	uint64_t elapsed = profile_meta_count(profile, "elapsed");
	struct buf text = { 0 };

	if (total == wall_total(profile) && pool_headline(profile, total))
		return intern_printf("%s%s%s", pool_headline(profile, total), *coverage ? "; " : "",
				     coverage);
	buf_text(&text, amount_phrase(profile, total));
	if (total->event->counts == COUNTS_EXACT)
		buf_text(&text, profile_meta_count(profile, "lost_processes")
					? ", counted in part"
					: ", counted exactly");
	else if (total->event->counts != COUNTS_UNKNOWN)
		buf_printf(&text, ", %s", units_count(total->selected.count, "sample"));
	if (total_is_partial(total) || profile->foci.len)
		buf_printf(&text, ", %s of the whole",
			   units_share(total->selected.period, total->all.period));
	else if (elapsed && !profile_meta(profile, "sliced_by") &&
		 usage_mean(profile).elapsed == NONE)
		buf_printf(&text, ", %s elapsed", units_time(elapsed));
	add_owners(&text, profile, total);
	if (*coverage)
		buf_printf(&text, "; %s", coverage);
	return intern_buf(&text);
}

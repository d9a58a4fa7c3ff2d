/* The report under --focus: callers, whole source, and what each line calls. See report.h. */
#include <inttypes.h>

#include "common/cost/definition.h"
#include "common/cost/funcname.h"
#include "common/io/path.h"
#include "report.h"

enum { CALLEES_SHOWN = 5, CALLERS_SHOWN = 6, BODIES_SHOWN = 3, NAME_ROOM = 50 };
/* In percent of the focus. */
#define CALL_SHOWN_MIN 0.5
#define BODY_SHOWN_MIN 5.0

/* One call site and callee, with a cost for each event that has a column. */
struct call {
	const struct bycall *row;
	const struct cost *costs[EVENT_COLUMNS_MAX];
	double heat;
};

struct calls {
	struct call *at;
	size_t len, cap;
};

static int by_heat(const void *left, const void *right)
{
	const struct call *a = left, *b = right;
	int order = ORDER(b->heat, a->heat);

	order = order ? order : strcmp(a->row->callee_name, b->row->callee_name);
	order = order ? order : strcmp(a->row->caller_name, b->row->caller_name);
	return order ? order : ORDER(a->row->line, b->row->line);
}

static struct calls gather_calls(const struct report *report)
{
	struct calls calls = { 0 };
	struct table keys = { 0 };

	vec_each_ptr(row, &report->profile->bycall) {
		const uint64_t key[] = { (uintptr_t)row->file, row->line, (uintptr_t)row->caller,
					 (uintptr_t)row->callee, row->how };
		size_t column = report_column(report, row->cost.event);
		double share = column < EVENT_COLUMNS_MAX
				       ? percent(row->cost.total.period, report->wholes[column])
				       : 0;
		uint32_t index;

		if (column == EVENT_COLUMNS_MAX)
			continue;
		index = table_intern(&keys, key, sizeof(key));
		vec_extend(&calls, index + 1);
		calls.at[index].row = row;
		calls.at[index].costs[column] = &row->cost;
		calls.at[index].heat = MAX(calls.at[index].heat, share);
	}
	table_release(&keys);
	vec_sort(&calls, by_heat);
	return calls;
}

static void put_totals(struct report *report, const struct call *call)
{
	for (size_t i = 0; i < report->columns; i++) {
		put_share(&report->screen, 0, 0);
		put_share(&report->screen, call->costs[i] ? call->costs[i]->total.period : 0,
			  report->wholes[i]);
	}
}

/* The share follows the name, so that the columns on the left hold only the lines' own figures. */
static void write_callee(struct report *report, const struct call *call, size_t indent)
{
	struct screen *screen = &report->screen;
	size_t figures = report->columns * SHARE_WIDTH + strlen(" inlined");

	move_to(screen, indent);
	put(screen, DIM, screen->unicode ? "\u21b3 " : "-> ");
	put(screen, CALLEE,
	    report_function(
		    funcname_plain(call->row->callee_name),
		    MIN(room_left(screen) - MIN(room_left(screen) / 2, figures), NAME_ROOM)));
	for (size_t i = 0; i < report->columns; i++)
		put_format(screen, PLAIN, " %.2f%%",
			   percent(call->costs[i] ? call->costs[i]->total.period : 0,
				   report->wholes[i]));
	put(screen, DIM, call->row->how == CALL_INLINED ? " inlined" : " called");
	end_line(screen);
}

void write_callees(struct report *report, const struct text_line *line, const struct func *caller,
		   size_t text_column)
{
	struct str text = interned_bytes(line->text);
	size_t indent = text_width(intern(str_first(text, text.len - str_trim_start(text).len))),
	       shown = 0;

	for (size_t i = 0; i < report->calls->len && report->calls->at[i].heat >= CALL_SHOWN_MIN &&
			   shown < CALLEES_SHOWN;
	     i++) {
		const struct call *call = &report->calls->at[i];

		if (call->row->file == line->file && call->row->line == line->number &&
		    (!caller || call->row->caller == caller)) {
			write_callee(report, call, text_column + MIN(indent, 16) + 2);
			shown++;
		}
	}
}

static void write_callers(struct report *report, const struct func *func,
			  const uint32_t *definitions)
{
	struct screen *screen = &report->screen;
	size_t shown = 0;

	vec_each(call, report->calls) {
		const struct bycall *row = call->row;

		if (definitions[row->callee->key.index] != definitions[func->key.index] ||
		    shown == CALLERS_SHOWN)
			continue;
		if (!shown++)
			put_heading(report,
				    intern_printf(
					    "Callers of %s",
					    report_function(funcname_plain(func->name), NAME_ROOM)),
				    report_shares(report));
		put_totals(report, call);
		put_format(screen, PLAIN, "  %s  ", report_function(row->caller_name, NAME_ROOM));
		put_format(screen, DIM, "%s%s",
			   row->file ? report_place(report, row->file, row->line)
				     : path_base(row->caller->dso->path),
			   row->how == CALL_INLINED ? " (inlined there)" : "");
		end_line(screen);
	}
}

/* The lines of all the definition's instantiations. `func` is NULL if the stream has none. */
static struct extent extent_of(const struct profile *profile, const struct func *func,
			       const uint32_t *definitions)
{
	struct extent whole = { .first = NONE };

	vec_each_ptr(extent, &profile->extents)
		if (definitions[extent->func->key.index] == definitions[func->key.index])
			whole = (struct extent){ func, extent->file,
						 MIN(whole.first, extent->first),
						 MAX(whole.last, extent->last) };
	return whole;
}

/* Without text, the calls are still a way deeper. */
static void write_bare_calls(struct report *report, const struct func *func,
			     const uint32_t *definitions)
{
	size_t shown = 0;

	put_wrapped(&report->screen, DIM,
		    func->file ? "Its source was not found." : "It has no line table.");
	end_line(&report->screen);
	vec_each(call, report->calls)
		if (definitions[call->row->caller->key.index] == definitions[func->key.index] &&
		    call->heat >= CALL_SHOWN_MIN && shown++ < report->top)
			write_callee(report, call, 2);
}

static bool names_only(const struct profile *profile, const char *name, const struct func *func,
		       const uint32_t *definitions)
{
	vec_each_ptr(row, &profile->byfunc)
		if (row->func &&
		    definitions[row->func->key.index] != definitions[func->key.index] &&
		    function_is_called(row->function, name))
			return false;
	return true;
}

/* The shortest words that --focus takes for this function alone. */
static const char *focus_name(const struct report *report, const struct func *func,
			      const uint32_t *definitions)
{
	const char *last = funcname_last(func->name), *plain = funcname_plain(func->name);

	if (names_only(report->profile, last, func, definitions))
		return last;
	if (names_only(report->profile, plain, func, definitions))
		return plain;
	return intern_printf("%s@%s", last,
			     func->file ? report_place(report, func->file, func->line)
					: path_base(func->dso->path));
}

static void write_hint(struct report *report, const struct func *func, const uint32_t *definitions)
{
	vec_each(call, report->calls) {
		const struct bycall *row = call->row;
		const char *name, *quote;

		if (definitions[row->caller->key.index] != definitions[func->key.index] ||
		    text_is(row->callee_name, UNKNOWN_NAME))
			continue;
		name = focus_name(report, row->callee, definitions);
		quote = strpbrk(name, " ()[]<>*&|!~{}$;") ? "'" : "";
		end_line(&report->screen);
		put_wrapped(&report->screen, DIM,
			    intern_printf("One step deeper: add --focus %s%s%s%s%s", quote, name,
					  quote, row->line == NONE ? "" : ", or --focus ",
					  row->line == NONE
						  ? ""
						  : report_place(report, row->file, row->line)));
		end_line(&report->screen);
		return;
	}
}

static void write_body(struct report *report, const struct func *func, const uint32_t *definitions)
{
	struct extent extent = extent_of(report->profile, func, definitions);

	put_function_heading(report, func, NULL);
	if (extent.func)
		write_extent(report, &extent, true);
	else
		write_bare_calls(report, func, definitions);
}

/* A focus on a line shows that line, and then what it calls. Returns the first body shown. */
static const struct func *write_bodies(struct report *report, const struct focus *first,
				       const uint32_t *definitions)
{
	const struct func *shown[BODIES_SHOWN];
	size_t count = 0;

	vec_each_ptr(focus, &report->profile->foci) {
		const struct total *total = profile_total(report->profile, focus->cost.event);
		bool repeated = false;

		for (size_t i = 0; i < count; i++)
			repeated |= definitions[shown[i]->key.index] ==
				    definitions[focus->func->key.index];
		if (focus->role != FOCUS_HOLDER && total && !repeated && count < BODIES_SHOWN &&
		    (!count ||
		     percent(focus->cost.total.period, total->selected.period) >= BODY_SHOWN_MIN))
			shown[count++] = focus->func;
	}
	if (count && first->role == FOCUS_HOLDER) {
		put_function_heading(report, first->func, NULL);
		write_extent(report,
			     &(struct extent){ first->func, first->file, first->line, first->line },
			     true);
	}
	if (!count)
		shown[count++] = first->func;
	for (size_t i = 0; i < count; i++)
		write_body(report, shown[i], definitions);
	return shown[0];
}

void write_zoom(struct report *report)
{
	const struct focus *first = report->profile->foci.at[0];
	uint32_t *definitions = definitions_of(report->profile);
	struct calls calls = gather_calls(report);

	report->calls = &calls;
	write_callers(report, first->func, definitions);
	put_heading(report, "Source", report_shares(report));
	write_hint(report, write_bodies(report, first, definitions), definitions);
	report->calls = NULL;
	vec_release(&calls);
	free(definitions);
}

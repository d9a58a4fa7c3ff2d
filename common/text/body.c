#include "common/text/body.h"

#include <inttypes.h>

#include "common/cost/funcname.h"
#include "common/text/arrows.h"
#include "common/text/loop_marks.h"

enum {
	SIDE_BY_SIDE_MIN = 84, /* beyond the costs; a narrower screen gets the single listing */
	SOURCE_WIDTH_MAX = 72,
	SHORT_BODY = 200, /* in a longer one, cold stretches are summed up */
	CONTEXT_INSTRUCTIONS = 4,
	ORIGIN_COLUMN = 30,
	ORIGIN_ROOM = 36,
};
/* In percent of an event. */
#define INSTRUCTION_SHOWN_MIN 0.1

/* An instruction, or `skipped` cold ones. */
struct shown {
	const struct instruction *first;
	size_t skipped;
	const char *file; /* the line of this function that it belongs to */
	uint64_t line;
};

/* A machine loop, which is announced above the first of its instructions that is shown. */
struct marked {
	const struct source_loop *loop;
	const struct machine_loop *part;
	const struct shown *row;
};

struct layout {
	struct report *report;
	VEC(struct shown) rows;
	struct arrows arrows;
	struct table lines;       /* in order of appearance, which deals out the colours */
	VEC(struct marked) marks; /* the function's loops */
	struct numbering told; /* the remarks that have been written, or that a loop will write */
	bool side_by_side;
	size_t source_width;
	int digits, address_digits;
};

static bool matters(const struct report *report, const struct instruction *instruction)
{
	for (size_t i = 0; i < report->columns; i++)
		if (instruction->costs[i] && percent(instruction->costs[i]->total.period,
						     report->wholes[i]) >= INSTRUCTION_SHOWN_MIN)
			return true;
	return false;
}

static bool is_shown(const struct report *report, const struct body *body, size_t at)
{
	for (size_t i = at - MIN(at, CONTEXT_INSTRUCTIONS);
	     i < body->code.len && i <= at + CONTEXT_INSTRUCTIONS; i++)
		if (matters(report, &body->code.at[i]))
			return true;
	return report->whole || body->code.at[at].is_wanted || body->code.len <= SHORT_BODY;
}

struct instruction instruction_of(const struct insn *insn)
{
	const struct site *site = insn->site;

	while (site && site->outer)
		site = site->outer;
	return (struct instruction){ insn, site ? site->file : insn->file,
				     site ? site->line : insn->line };
}

static int by_address(const void *left, const void *right)
{
	return ORDER(((const struct instruction *)left)->insn->vaddr,
		     ((const struct instruction *)right)->insn->vaddr);
}

void body_sort(struct body *body)
{
	vec_sort(&body->code, by_address);
}

static void choose_rows(struct layout *layout, const struct body *body)
{
	struct numbering addresses = { 0 };
	VEC(size_t) rows = { 0 };

	for (size_t i = 0; i < body->code.len; i++) {
		if (is_shown(layout->report, body, i)) {
			if (numbering_intern(&addresses, body->code.at[i].insn->vaddr) == rows.len)
				vec_add(&rows, layout->rows.len);
			vec_add(&layout->rows,
				(struct shown){ &body->code.at[i], 0, body->code.at[i].file,
						body->code.at[i].line });
		} else if (layout->rows.len && vec_last(&layout->rows)->skipped) {
			vec_last(&layout->rows)->skipped++;
		} else {
			vec_add(&layout->rows, (struct shown){ &body->code.at[i], 1 });
		}
	}
	vec_each(row, &layout->rows) {
		uint32_t target = row->skipped || row->first->insn->callee
					  ? NO_INDEX
					  : numbering_find(&addresses, row->first->insn->target);

		if (target != NO_INDEX)
			vec_add(&layout->arrows.jumps,
				(struct jump){ (size_t)(row - layout->rows.at), rows.at[target] });
	}
	arrows_lay_out(&layout->arrows, layout->rows.len);
	numbering_release(&addresses);
	vec_release(&rows);
}

static bool has_line(const struct shown *row)
{
	return row->file && row->line != NONE;
}

static const char *source_text(const struct report *report, const struct shown *row)
{
	const struct text_line *line = report_line(report, row->file, row->line);

	return line && line->text ? intern(str_trim(text_bytes(line->text)))
				  : intern_text(report_file(report, row->file));
}

static void measure(struct layout *layout)
{
	const struct report *report = layout->report;
	size_t width = report->screen.width, costs = 2 * report->columns * SHARE_WIDTH;

	vec_each(row, &layout->rows) {
		layout->address_digits =
			MAX(layout->address_digits,
			    (67 - __builtin_clzll(row->first->insn->vaddr | 1)) / 4);
		if (!has_line(row))
			continue;
		layout->digits =
			MAX(layout->digits, (int)strlen(intern_printf("%" PRIu64, row->line)));
		layout->source_width =
			MAX(layout->source_width, text_width(source_text(report, row)));
	}
	layout->side_by_side = !report->interleave && layout->digits &&
			       (!width || width >= costs + SIDE_BY_SIDE_MIN);
	if (width && layout->side_by_side)
		layout->source_width =
			MIN(MIN(layout->source_width, (width - costs) / 3), SOURCE_WIDTH_MAX);
}

static const char *color_of(struct layout *layout, const struct shown *row)
{
	static const char *const colors[] = { "38;5;33", "38;5;172", "38;5;35", "38;5;170",
					      "38;5;37", "38;5;142", "38;5;99", "38;5;167" };
	const uint64_t key[] = { (uintptr_t)row->file, row->line };

	return has_line(row)
		       ? colors[table_intern(&layout->lines, key, sizeof(key)) % COUNT_OF(colors)]
		       : PLAIN;
}

static void put_source(struct layout *layout, const struct shown *row, bool with_text, size_t room)
{
	struct screen *screen = &layout->report->screen;

	put_format(screen, color_of(layout, row), "%*" PRIu64 " ", layout->digits, row->line);
	if (with_text)
		put_within(screen, color_of(layout, row),
			   text_bytes(source_text(layout->report, row)), room);
}

static void put_left_side(struct layout *layout, const struct shown *row, bool opens_line)
{
	struct screen *screen = &layout->report->screen;

	/* The number is repeated, so that the tie holds without colour. */
	if (row && has_line(row))
		put_source(layout, row, opens_line, layout->source_width);
	move_to(screen, (size_t)layout->digits + layout->source_width + 2);
	put(screen, DIM, screen->unicode ? "\u2502" : "|");
}

static void put_arrows(struct layout *layout, const struct shown *row, bool between)
{
	struct screen *screen = &layout->report->screen;

	put_format(screen, DIM, " %s ",
		   arrows_draw(&layout->arrows, (size_t)(row - layout->rows.at), between,
			       screen->unicode));
}

static void put_skipped(struct layout *layout, const struct shown *row)
{
	struct report *report = layout->report;

	for (size_t column = 0; column < report->columns; column++) {
		uint64_t self = 0;

		for (size_t i = 0; i < row->skipped; i++)
			self += row->first[i].costs[column]
					? row->first[i].costs[column]->self.period
					: 0;
		put_share(&report->screen, self, report->wholes[column]);
		put_share(&report->screen, 0, 0);
	}
	put_arrows(layout, row, true);
	put_format(&report->screen, DIM, "... %zu instruction%s", row->skipped,
		   row->skipped == 1 ? "" : "s");
}

static void put_instruction(struct layout *layout, const struct shown *row,
			    const struct shown *before)
{
	const struct insn *insn = row->first->insn,
			  *previous = before && !before->skipped ? before->first->insn : NULL;
	struct report *report = layout->report;
	struct screen *screen = &report->screen;
	size_t name_at = insn->callee ? str_find(text_bytes(insn->text), " <") : NOT_FOUND, start;

	put_costs(report, row->first->costs);
	put_arrows(layout, row, false);
	put_format(screen, DIM, "%*" PRIx64 "  ", layout->address_digits, insn->vaddr);
	start = screen->column;
	put_within(screen, color_of(layout, row), str_first(text_bytes(insn->text), name_at),
		   SIZE_MAX);
	if (name_at != NOT_FOUND)
		put_format(screen, CALLEE, " <%s>",
			   shorten_name(shown_row_name(NULL, insn->callee),
					MIN(room_left(screen) - MIN(room_left(screen), 3), 60)));
	if (!insn->site || room_left(screen) < 8)
		return;
	move_to(screen, MAX(MIN(start + ORIGIN_COLUMN,
				screen->width ? screen->width - MIN(screen->width, 24) : SIZE_MAX),
			    screen->column + 1));
	if (previous && previous->site == insn->site && previous->line == insn->line)
		put(screen, DIM, "; \"");
	else
		put_format(screen, DIM, "; %s %s",
			   shorten_name(funcname_last(insn->site->function), ORIGIN_ROOM),
			   report_place(report, insn->file, insn->line));
}

/* A loop is often entered in its middle, so its header need not be its first instruction. */
static const struct shown *first_row_of(const struct layout *layout, const struct loop *loop)
{
	uint64_t first = loop->header;

	vec_each_ptr(span, &layout->report->profile->spans)
		if (span->func == loop->func && span->header == loop->header &&
		    span->first <= loop->header && loop->header <= span->last)
			first = span->first;
	vec_each(row, &layout->rows)
		if (row->first[row->skipped ? row->skipped - 1 : 0].insn->vaddr >= first)
			return row;
	return NULL;
}

static void mark_loops(struct layout *layout, const struct func *func)
{
	vec_each(loop, &layout->report->loops) {
		if (loop->row->func != func || !loop_matters(layout->report, loop))
			continue;
		vec_each(part, &loop->parts)
			vec_add(&layout->marks,
				(struct marked){ loop, part, first_row_of(layout, part->row) });
		vec_each_ptr(remark, &loop->remarks)
			numbering_intern(&layout->told, pointer_key(remark));
	}
}

/* A line between instructions, which the arrows pass. */
static void write_between(struct layout *layout, const struct shown *row, const struct loop *costed,
			  const char *style, const char *text)
{
	struct report *report = layout->report;

	for (struct str rest = str_of(text_or(text, "")); rest.len; costed = NULL) {
		size_t start;

		if (layout->side_by_side)
			put_left_side(layout, NULL, false);
		start = report->screen.column;
		if (costed)
			put_part_costs(report, costed);
		move_to(&report->screen, start + 2 * report->columns * SHARE_WIDTH);
		put_arrows(layout, row, true);
		rest = put_words(&report->screen, style, rest);
		end_line(&report->screen);
	}
}

static void write_marks(struct layout *layout, const struct shown *row)
{
	vec_each(mark, &layout->marks) {
		const struct loop *part = mark->part->row;

		if (mark->row != row)
			continue;
		write_between(layout, row, part, LOOP,
			      intern_printf("%s %s: %s", loop_part_name(part),
					    loop_place(layout->report, part),
					    loop_phrase(mark->part)));
		if (part != mark->loop->row)
			continue;
		vec_each_ptr(remark, &mark->loop->remarks)
			write_between(layout, row, NULL, REMARK,
				      loop_remark_words(mark->loop, remark));
		write_between(layout, row, NULL, WARNING, mark->loop->last_word);
	}
}

/* Those that belong to no loop stand once, at the first of their line's instructions with cost. */
static void write_remarks(struct layout *layout, const struct shown *row)
{
	const struct insn *insn = row->first->insn;
	struct remark_list remarks =
		remarks_between(&layout->report->remarks, insn->file, insn->line, insn->line);

	if (row->skipped || !matters(layout->report, row->first))
		return;
	vec_each_ptr(remark, &remarks) {
		uint32_t count = layout->told.count;

		if ((remark->kind != REMARK_VECTORIZE || !layout->marks.len) &&
		    numbering_intern(&layout->told, pointer_key(remark)) == count &&
		    !remarks_repeats(&remarks, remark))
			write_between(layout, row, NULL, REMARK,
				      remark_at_line(layout->report->profile, remark));
	}
}

static struct topic topic_of(const struct shown *row)
{
	const struct cost *cost = row->skipped ? NULL : row->first->costs[0];

	return (struct topic){ row->skipped ? TOPIC_MORE : TOPIC_INSTRUCTION, row->file, row->line,
			       cost ? cost->total.period : 0, .vaddr = row->first->insn->vaddr };
}

static void write_row(struct layout *layout, const struct shown *row)
{
	const struct shown *before = row == layout->rows.at ? NULL : row - 1;
	bool opens_line = has_line(row) &&
			  (!before || before->file != row->file || before->line != row->line);
	struct screen *screen = &layout->report->screen;

	write_marks(layout, row);
	write_remarks(layout, row);
	if (layout->side_by_side) {
		put_left_side(layout, row, opens_line);
	} else if (opens_line) {
		move_to(screen, 2 * layout->report->columns * SHARE_WIDTH);
		put_arrows(layout, row, true);
		put_source(layout, row, true, SIZE_MAX);
		end_line(screen);
	}
	screen->topic = topic_of(row);
	if (row->skipped)
		put_skipped(layout, row);
	else
		put_instruction(layout, row, before);
	end_line(screen);
}

void body_write(struct report *report, const struct body *body)
{
	struct layout layout = { report };

	choose_rows(&layout, body);
	measure(&layout);
	mark_loops(&layout, body->func);
	put_function_heading(report, body->func, loops_hidden_in(report->profile, body->func));
	if (layout.side_by_side)
		move_to(&report->screen, (size_t)layout.digits + layout.source_width + 3);
	put_cost_titles(report);
	end_line(&report->screen);
	vec_each(row, &layout.rows)
		write_row(&layout, row);
	vec_release(&layout.rows);
	vec_release(&layout.marks);
	numbering_release(&layout.told);
	arrows_release(&layout.arrows);
	table_release(&layout.lines);
}

#include "common/text/body.h"

#include <inttypes.h>

#include "common/cost/funcname.h"
#include "common/cost/shown.h"
#include "common/text/arrows.h"
#include "common/text/layout.h"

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
	size_t row;
};

struct layout {
	struct screen *screen;
	const struct listing *listing;
	const struct report *report;
	VEC(struct shown) rows;
	struct arrows arrows;
	struct table lines;       /* in order of appearance, which deals out the colours */
	VEC(struct marked) marks; /* the function's loops */
	struct table told; /* the remarks that have been written, or that a loop will write */
	bool side_by_side;
	size_t source_width;
	int digits, address_digits;
};

static bool matters(const struct layout *layout, const struct instruction *instruction)
{
	return listing_has_share(layout->listing, instruction->costs, INSTRUCTION_SHOWN_MIN);
}

static bool is_shown(const struct layout *layout, const struct body *body, size_t at)
{
	for (size_t i = at - MIN(at, CONTEXT_INSTRUCTIONS);
	     i < body->code.len && i <= at + CONTEXT_INSTRUCTIONS; i++)
		if (matters(layout, &body->code.at[i]))
			return true;
	return layout->report->whole || body->code.at[at].is_wanted || body->code.len <= SHORT_BODY;
}

static size_t costs_width(const struct layout *layout)
{
	return 2 * layout->listing->columns * SHARE_WIDTH;
}

static void put_costs(const struct layout *layout, struct event_costs costs)
{
	for (size_t i = 0; i < layout->listing->columns; i++) {
		const struct cost *cost = costs.at[i] ? costs.at[i] : &(const struct cost){ 0 };

		layout_share(layout->screen,
			     share_cell(layout->listing->scales[i], cost->self.period));
		layout_share(layout->screen,
			     share_cell(layout->listing->scales[i], cost->total.period));
	}
}

struct instruction instruction_of(const struct insn *insn)
{
	const struct site *site = insn->site;

	while (site && site->outer)
		site = site->outer;
	return (struct instruction){ insn, site ? site->file : insn->file,
				     site ? site->line : insn->line };
}

void body_sort(struct body *body)
{
	vec_rank(instruction, &body->code, instruction->insn->vaddr);
}

static void choose_rows(struct layout *layout, const struct body *body)
{
	struct numbering addresses = { 0 };
	VEC(size_t) rows = { 0 };

	for (size_t i = 0; i < body->code.len; i++) {
		if (is_shown(layout, body, i)) {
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
	size_t width = layout->screen->width, costs = costs_width(layout);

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
	layout->side_by_side &= layout->digits && (!width || width >= costs + SIDE_BY_SIDE_MIN);
	if (width && layout->side_by_side)
		layout->source_width =
			MIN(MIN(layout->source_width, (width - costs) / 3), SOURCE_WIDTH_MAX);
}

static const char *color_of(struct layout *layout, const struct shown *row)
{
	static const char *const colors[] = { "38;5;33", "38;5;172", "38;5;35", "38;5;170",
					      "38;5;37", "38;5;142", "38;5;99", "38;5;167" };

	return has_line(row) ? colors[table_intern(&layout->lines, KEY(row->file, row->line)) %
				      COUNT_OF(colors)]
			     : PLAIN;
}

static void put_source(struct layout *layout, const struct shown *row, bool with_text, size_t room)
{
	struct screen *screen = layout->screen;

	put_format(screen, color_of(layout, row), "%*" PRIu64 " ", layout->digits, row->line);
	if (with_text)
		put_within(screen, color_of(layout, row),
			   text_bytes(source_text(layout->report, row)), room);
}

static void put_left_side(struct layout *layout, const struct shown *row, bool opens_line)
{
	struct screen *screen = layout->screen;

	/* The number is repeated, so that the tie holds without colour. */
	if (row && has_line(row))
		put_source(layout, row, opens_line, layout->source_width);
	move_to(screen, (size_t)layout->digits + layout->source_width + 2);
	put(screen, DIM, screen->unicode ? "\u2502" : "|");
}

static void put_arrows(struct layout *layout, const struct shown *row, bool between)
{
	struct screen *screen = layout->screen;

	put_format(screen, DIM, " %s ",
		   arrows_draw(&layout->arrows, (size_t)(row - layout->rows.at), between,
			       screen->unicode));
}

static void put_skipped(struct layout *layout, const struct shown *row)
{
	struct cost sums[EVENT_COLUMNS_MAX] = { 0 };
	struct event_costs costs = { 0 };

	for (size_t column = 0; column < layout->listing->columns; column++) {
		for (size_t i = 0; i < row->skipped; i++)
			if (row->first[i].costs.at[column])
				amount_add(&sums[column].self,
					   row->first[i].costs.at[column]->self);
		costs.at[column] = &sums[column];
	}
	put_costs(layout, costs);
	put_arrows(layout, row, true);
	put_format(layout->screen, DIM, "... %zu instruction%s", row->skipped,
		   row->skipped == 1 ? "" : "s");
}

static void put_instruction(struct layout *layout, const struct shown *row,
			    const struct shown *before)
{
	const struct insn *insn = row->first->insn,
			  *previous = before && !before->skipped ? before->first->insn : NULL;
	const struct report *report = layout->report;
	struct screen *screen = layout->screen;
	size_t name_at = insn->callee ? str_find(text_bytes(insn->text), " <") : NOT_FOUND, start;

	put_costs(layout, row->first->costs);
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
static void mark_loops(struct layout *layout, const struct func *func)
{
	const struct line_loops *loops = group_find(&layout->listing->loops_by_func, KEY(func));

	if (!loops)
		return;
	vec_each_ptr(loop, &loops->all) {
		if (!listing_marks_loop(layout->listing, loop))
			continue;
		vec_each(part, &loop->parts) {
			const uint64_t *start = group_find(&layout->listing->loop_starts,
							   KEY(func, part->row->header));
			uint64_t first = start ? *start : part->row->header;

			vec_add(&layout->marks,
				(struct marked){
					loop, part,
					vec_count_leading(
						row, &layout->rows,
						row->first[row->skipped ? row->skipped - 1 : 0]
								.insn->vaddr < first) });
		}
		vec_each_ptr(remark, &loop->remarks)
			table_add(&layout->told, KEY(remark));
	}
	vec_rank(mark, &layout->marks, mark->row);
}

/* A line between instructions, which the arrows pass. */
static void write_between(struct layout *layout, const struct shown *row, const struct loop *costed,
			  const char *style, const char *text)
{
	for (struct str rest = str_of(text_or(text, "")); rest.len; costed = NULL) {
		size_t start;

		if (layout->side_by_side)
			put_left_side(layout, NULL, false);
		start = layout->screen->column;
		if (costed)
			put_costs(layout, listing_loop_costs(layout->listing, costed));
		move_to(layout->screen, start + costs_width(layout));
		put_arrows(layout, row, true);
		rest = put_words(layout->screen, style, rest);
		end_line(layout->screen);
	}
}

static void write_marks(struct layout *layout, const struct shown *row)
{
	size_t index = (size_t)(row - layout->rows.at);

	for (size_t at = vec_count_leading(mark, &layout->marks, mark->row < index);
	     at < layout->marks.len && layout->marks.at[at].row == index; at++) {
		const struct source_loop *loop = layout->marks.at[at].loop;
		const struct machine_loop *part = layout->marks.at[at].part;

		write_between(layout, row, part->row, BOLD,
			      intern_printf("%s %s: %s", loop_part_name(part->row),
					    report_loop_place(layout->report, part->row),
					    loop_phrase(part)));
		if (part->row != loop->row)
			continue;
		for (size_t i = 0; i < MIN(loop->remarks.len, LOOP_REMARKS_SHOWN); i++)
			write_between(layout, row, NULL, REMARK,
				      loop_remark_words(loop, loop->remarks.at[i]));
		write_between(layout, row, NULL, WARNING, loop->last_word);
	}
}

/* Those that belong to no loop stand once, at the first of their line's instructions with cost. */
static void write_remarks(struct layout *layout, const struct shown *row)
{
	const struct insn *insn = row->first->insn;
	struct remark_list remarks;

	if (row->skipped || !matters(layout, row->first))
		return;
	remarks = remarks_on_line(&layout->report->remarks, insn->file, insn->line);
	vec_each_ptr(remark, &remarks)
		if ((remark->kind != REMARK_VECTORIZE || !layout->marks.len) &&
		    table_add(&layout->told, KEY(remark)))
			write_between(layout, row, NULL, REMARK,
				      remark_at_line(layout->report->profile, remark));
}

static struct topic topic_of(const struct shown *row)
{
	const struct cost *cost = row->skipped ? NULL : row->first->costs.at[0];

	return (struct topic){ row->skipped ? TOPIC_MORE : TOPIC_INSTRUCTION, row->file, row->line,
			       cost ? cost->total.period : 0, .vaddr = row->first->insn->vaddr };
}

static void write_row(struct layout *layout, const struct shown *row)
{
	const struct shown *before = row == layout->rows.at ? NULL : row - 1;
	bool opens_line = has_line(row) &&
			  (!before || before->file != row->file || before->line != row->line);
	struct screen *screen = layout->screen;

	write_marks(layout, row);
	write_remarks(layout, row);
	if (layout->side_by_side) {
		put_left_side(layout, row, opens_line);
	} else if (opens_line) {
		move_to(screen, costs_width(layout));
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

void body_write(struct screen *screen, const struct listing *listing, const struct body *body,
		bool interleave)
{
	struct layout layout = { screen, listing, listing->report, .side_by_side = !interleave };
	struct view *heading = listing_view(&(struct document){ 0 }, listing, body->func);

	choose_rows(&layout, body);
	measure(&layout);
	mark_loops(&layout, body->func);
	view_say(heading, SAY_FAINT, loops_hidden_in(listing->report->profile, body->func));
	layout_view(screen, heading);
	if (layout.side_by_side)
		move_to(screen, (size_t)layout.digits + layout.source_width + 3);
	layout_titles(screen, heading);
	vec_each(row, &layout.rows)
		write_row(&layout, row);
}

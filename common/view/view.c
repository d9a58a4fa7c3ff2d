#include "common/view/view.h"

#include <inttypes.h>

#include "common/report/words.h"

struct view *document_add(struct document *document, const struct view *view)
{
	vec_add(&document->views, memcpy(allocate(1, sizeof(*view)), view, sizeof(*view)));
	return *vec_last(&document->views);
}

size_t view_width(const struct view *view)
{
	size_t width = 0;

	while (view->columns[width].type)
		width++;
	return width;
}

void view_add_row(struct view *view, struct view_row row)
{
	if (row.cells)
		row.cells =
			arena_copy(&view->cells, row.cells, view_width(view) * sizeof(*row.cells));
	vec_add(&view->rows, row);
}

void view_say(struct view *view, enum saying_kind kind, const char *text)
{
	if (text)
		vec_add(&view->sayings, (struct saying){ kind, text });
}

void view_heading(struct document *document, const char *title, const char *remark)
{
	struct view *view = view_open(document, "heading");

	vec_add(&view->sayings, (struct saying){ SAY_HEADING, remark, title });
}

struct view_cell amount_cell(struct scale scale, uint64_t period)
{
	uint64_t mean = mean_of(period, scale.runs);

	return (struct view_cell){ period ? units_amount(scale.event, mean) : "", .number = mean,
				   percent(period, scale.whole) };
}

struct view_cell share_cell(struct scale scale, uint64_t period)
{
	struct view_cell cell = { .number = mean_of(period, scale.runs),
				  percent(period, scale.whole) };

	if (!period || scale.as_amounts)
		return amount_cell(scale, period);
	cell.text = !scale.is_fine         ? units_share(period, scale.whole)
		    : cell.percent < 0.005 ? "<0.01%"
					   : intern_printf("%.2f%%", cell.percent);
	return cell;
}

struct view_cell number_cell(uint64_t number)
{
	return (struct view_cell){ number == NONE ? NULL : intern_printf("%" PRIu64, number),
				   TONE_FAINT, number };
}

bool view_uses(const struct view *view, size_t column)
{
	vec_each(row, &view->rows)
		if (!row->in_passing && *cell_text(row, column))
			return true;
	return false;
}

const struct view_row *view_next_entry(const struct view *view, const struct view_row *row)
{
	do
		row++;
	while (row < view->rows.at + view->rows.len && row->role != ROLE_ENTRY);
	return row;
}

const char *view_phrase(const struct view *view, const struct view_row *row,
			const char *(*say)(const char *words),
			const char *(*spell)(const char *name))
{
	struct buf text = { 0 };

	if (row->words)
		buf_printf(&text, " %s", say(row->words));
	if (row->name)
		buf_printf(&text, " %s", spell(row->name));
	for (size_t i = 0; row->in_passing && view->columns[i].type; i++)
		if (*cell_text(row, i) && !view->columns[i].is_minor)
			buf_printf(&text, view->shape == SHAPE_LISTING ? " %s" : " (%s)",
				   cell_text(row, i));
	if (row->after)
		buf_printf(&text, " %s", say(row->after));
	buf_drop(&text, text.len > 0);
	return intern_buf(&text);
}

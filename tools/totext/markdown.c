/* --format markdown. Declared in formats.h. */
#include <ctype.h>

#include "formats.h"
#include "gfm.h"
#include "places.h"

/* GitHub refuses a comment of more than 65,536 characters. The rest is room for saying so. */
enum { BYTES_MAX = 65000, NAME_ROOM = 60, DEPTH_DRAWN_MAX = 24 };

struct page {
	struct links links;
	struct buf text;
	size_t entries_max; /* of each table */
};

static const char *as_code(const char *text)
{
	return gfm_code(text_bytes(text));
}

static const char *as_function(const char *name)
{
	return as_code(shorten_name(name, NAME_ROOM));
}

static const char *joined(const char *first, const char *separator, const char *second)
{
	return first && *first && *second ? intern_printf("%s%s%s", first, separator, second)
	       : first && *first          ? first
					  : second;
}

static const char *cell_of(struct page *page, const struct view *view, const struct view_row *row,
			   size_t column)
{
	const char *text = view->columns[column].is_minor ? "" : cell_text(row, column);
	enum tone tone = *text ? row->cells[column].tone : TONE_PLAIN;

	if (!*text)
		return text;
	switch (view->columns[column].type) {
	case AS_CHANGE:
		return tone == TONE_WORSE || tone == TONE_BETTER ? intern_printf("**%s**", text)
								 : text;
	case AS_MARGIN:
		return intern_printf("±%s", text);
	case AS_PLACE:
		return gfm_link(as_code(text), row->topic.line == NONE
						       ? NULL
						       : links_url(&page->links, row->topic.file,
								   row->topic.line));
	case AS_FUNCTION:
		return as_function(text);
	case AS_VERDICT:
	case AS_PROSE:
		return gfm_prose(text);
	default:
		/* An amount may end in a unit that came from outside. */
		return is_figure(view->columns[column].type) ? gfm_prose(text) : as_code(text);
	}
}

static const char *phrase_of(const struct view *view, const struct view_row *row)
{
	const char *phrase = view_phrase(
		view, row, gfm_prose,
		row->role >= ROLE_ASIDE || view->shape == SHAPE_WARNINGS ? as_code : as_function);

	return row->role == ROLE_FINDING ? intern_printf("**%s**", phrase) : phrase;
}

/* The row's words and branches go into the `first` column of text. */
static void add_row(struct page *page, struct gfm_table *table, const struct view *view,
		    const struct view_row *row, size_t first)
{
	struct gfm_row cells = { 0 };

	for (size_t i = 0; view->columns[i].type; i++)
		cells.cells[i] = cell_of(page, view, row, i);
	cells.cells[first] = joined(cells.cells[first], " ", phrase_of(view, row));
	if (row->role != ROLE_ENTRY || row->depth)
		cells.cells[first] = joined("↳", " ", cells.cells[first]);
	for (size_t i = 1; i < MIN(row->depth, DEPTH_DRAWN_MAX); i++)
		cells.cells[first] = joined("·", " ", cells.cells[first]);
	vec_add(&table->rows, cells);
}

/* A row without figures of its own goes into the last column of its entry. */
static void write_rows(struct page *page, const struct view *view)
{
	size_t width = view_width(view), entries = 0, entry = 0, first_text = width;
	struct gfm_table table = { 0 };

	for (size_t i = 0; i < width; i++) {
		const char *title = view->columns[i].type == AS_SHARE && view->scale.as_amounts &&
						    text_is(view->columns[i].title, "share")
					    ? "cost"
					    : view->columns[i].title;

		table.titles[i] = intern_printf("%c%s", toupper((unsigned char)*title), title + 1);
		table.figures += is_figure(view->columns[i].type);
		if (first_text == width && !is_figure(view->columns[i].type) && view_uses(view, i))
			first_text = i;
	}
	table.titles[width] = view->shape == SHAPE_WARNINGS ? "Gap" : NULL;
	table.titles[width + 1] = view->shape == SHAPE_WARNINGS ? "Cure" : "Details";
	vec_each(row, &view->rows) {
		if ((entries += row->role == ROLE_ENTRY) > page->entries_max)
			continue;
		entry = row->role == ROLE_ENTRY ? table.rows.len : entry;
		if (row->role == ROLE_ENTRY || (row->cells && !row->in_passing))
			add_row(page, &table, view, row, first_text);
		else
			table.rows.at[entry].cells[width + 1] =
				joined(table.rows.at[entry].cells[width + 1],
				       row->role == ROLE_END ? ", " : "<br>", phrase_of(view, row));
	}
	gfm_write_table(&page->text, &table);
	if (entries > page->entries_max)
		buf_printf(&page->text, "\nLeft out, to fit a comment: %s.\n",
			   units_count(entries - page->entries_max, "more row"));
}

static void write_saying(struct page *page, const struct saying *saying)
{
	const char *text = gfm_prose(saying->text);

	if (saying->kind == SAY_HEADLINE)
		buf_printf(&page->text, "\n### %s\n", joined(as_code(saying->lead), ": ", text));
	else
		buf_printf(&page->text, "\n%s%s\n", saying->kind == SAY_WARNING ? "> Note: " : "",
			   text);
}

static void write_view(struct page *page, const struct view *view)
{
	if (view->title)
		buf_printf(&page->text, view->remark ? "\n#### %s (%s)\n" : "\n#### %s%s\n",
			   gfm_prose(view->title), gfm_prose(text_or(view->remark, "")));
	write_rows(page, view);
	for (int headlines = 1; headlines >= 0; headlines--)
		vec_each(saying, &view->sayings)
			if ((saying->kind == SAY_HEADLINE) == headlines)
				write_saying(page, saying);
}

/* Returns how many views did not fit. */
static size_t write_views(struct page *page, const struct document *document)
{
	size_t left_out = 0;

	page->text.len = 0;
	vec_each_ptr(view, &document->views) {
		size_t start = page->text.len;

		if (!view_is_empty(view))
			write_view(page, view);
		left_out += page->text.len > BYTES_MAX;
		page->text.len = page->text.len > BYTES_MAX ? start : page->text.len;
	}
	return left_out;
}

/* Tables lose their last rows first, down to three each; only then are whole ones left out. */
void write_markdown(struct output *output, const struct document *document)
{
	struct page page = { links_open(output->report->profile, output->link_prefix),
			     .entries_max = 3 << 9 };
	size_t left_out;

	while ((left_out = write_views(&page, document)) && page.entries_max > 3)
		page.entries_max /= 2;
	buf_str(&output->screen.out.buf, str_from(buf_view(&page.text), 1));
	if (left_out)
		buf_printf(&output->screen.out.buf, "\nLeft out, to fit a comment: %s.\n",
			   units_count(left_out, "more table"));
}

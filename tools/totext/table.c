/* --format table. Declared in formats.h. */
#include <inttypes.h>

#include "common/stream/stream.h"
#include "formats.h"

static const char *const role_words[] = { "entry",  "call",    "end",   "part",
					  "remark", "finding", "aside", "cause" };
static const char *const saying_words[] = { "headline", "heading", "text", "text", "warning" };

static bool has_percent(enum cell_type type)
{
	return type == AS_SHARE || type == AS_CHANGE || type == AS_MARGIN;
}

static void add_text(struct buf *to, const char *text)
{
	buf_char(to, '\t');
	if (text && *text)
		value_escape(to, text_bytes(text));
	else
		buf_char(to, '-');
}

static void add_number(struct buf *to, uint64_t number)
{
	add_text(to, number == NONE ? NULL : intern_printf("%" PRIu64, number));
}

static void add_titles(struct buf *to, const struct view *view)
{
	buf_printf(to, "#%s\tevent\tsubject\trole\tdepth\tfile\tline\twords\tname", view->name);
	for (const struct view_column *column = view->columns; column->type; column++) {
		const char *title = column->event
					    ? intern_printf("%s:%s", column->title, column->event)
					    : column->title;

		add_text(to, title);
		if (has_percent(column->type))
			add_text(to, intern_printf("%s%%", title));
	}
	buf_char(to, '\n');
}

static void add_start(struct buf *to, const struct view *view, const char *role, size_t depth,
		      struct topic topic)
{
	buf_text(to, view->name);
	add_text(to, view->scale.event ? view->scale.event->name : NULL);
	add_text(to, view->subject);
	add_text(to, role);
	add_number(to, depth);
	add_text(to, topic.file);
	add_number(to, topic.file ? topic.line : NONE);
}

static void add_cell(struct buf *to, enum cell_type type, struct view_cell cell)
{
	if (!is_figure(type) || type == AS_VERDICT || !cell.text)
		add_text(to, cell.text);
	else if (type == AS_CHANGE || type == AS_DIFFERENCE)
		buf_printf(to, "\t%" PRId64, (int64_t)cell.number);
	else
		add_number(to, cell.number);
	if (has_percent(type))
		add_text(to, cell.text ? intern_printf("%.4f", cell.percent) : NULL);
}

static void write_view(struct out *out, const struct view *view)
{
	struct buf *to = &out->buf;
	struct topic place = { 0 };

	if (view->rows.len)
		add_titles(to, view);
	vec_each(row, &view->rows) {
		place = row->role == ROLE_ENTRY ? row->topic : place;
		add_start(to, view, role_words[row->role], row->depth,
			  row->role == ROLE_CAUSE ? row->topic : place);
		add_text(to, row->words && row->after
				     ? intern_printf("%s %s", row->words, row->after)
				     : text_or(row->words, row->after));
		add_text(to, row->name);
		for (size_t i = 0; view->columns[i].type; i++)
			add_cell(to, view->columns[i].type,
				 row->cells ? row->cells[i] : (struct view_cell){ 0 });
		buf_char(to, '\n');
		out_step(out);
	}
	vec_each(saying, &view->sayings) {
		add_start(to, view, saying_words[saying->kind], 0, (struct topic){ 0 });
		add_text(to, saying->text);
		add_text(to, saying->lead);
		buf_char(to, '\n');
	}
}

void write_table(struct output *output, const struct document *document)
{
	vec_each_ptr(view, &document->views)
		write_view(&output->screen.out, view);
}

/* --format quickfix. Declared in formats.h. */
#include <inttypes.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/report/heap_words.h"
#include "formats.h"
#include "places.h"

enum { MESSAGE_ROOM = 200, REMARK_ROOM = 400, NAME_ROOM = 60 };

struct list {
	struct screen *screen;
	const struct report *report;
	struct strings warnings;
	const char *absent; /* the first path that does not open */
};

/* Vim first tries for a place of the form "file" 12: and would find one in x == "a" ? 1: 2. */
static void put_message(struct screen *screen, struct str message, size_t room)
{
	struct buf safe = { 0 };
	bool has_quote = false;

	for (size_t i = 0; i < message.len; i++) {
		if (has_quote && message.at[i] == ':' && is_digit(message.at[i - 1]))
			buf_char(&safe, ' ');
		has_quote |= message.at[i] == '"';
		buf_char(&safe, message.at[i]);
	}
	put_within(screen, PLAIN, buf_view(&safe), room);
	buf_release(&safe);
}

/* An editor could not open a library's file that was not found. */
static bool has_place(const struct list *list, struct topic topic)
{
	const struct func *func = topic.holder ? topic.holder : topic.func;

	return topic.file && topic.line && topic.line != NONE &&
	       (!func || func->owner == OWNER_USER ||
		report_line(list->report, topic.file, topic.line));
}

/* Without a column, the place is where the line's text starts. */
static void put_place(struct list *list, struct topic topic)
{
	const struct text_line *source = report_line(list->report, topic.file, topic.line);
	struct str text = text_bytes(source ? source->text : NULL);
	const char *path = place_path(list->report->profile, topic.file);

	/* An editor would take the first for a home folder, and skip the second. */
	put_format(list->screen, PLAIN, "%s%s:%" PRIu64 ":%" PRIu64 ": ",
		   *path == '~' || *path == ' ' ? "./" : "", path, topic.line,
		   topic.column && topic.column != NONE ? topic.column
							: text.len - str_trim_start(text).len + 1);
	if (!list->absent && access(path, R_OK) < 0)
		list->absent = path;
}

static const char *shortened(const char *name)
{
	return shorten_name(name, NAME_ROOM);
}

static void add_words(struct buf *text, const char *separator, const char *words)
{
	if (*words)
		buf_printf(text, "%s%s", text->len ? separator : "", words);
}

/* A further share or change would pass for the first, so it has its title. */
static void add_figures(struct buf *text, const struct view *view, const struct view_row *row)
{
	enum cell_type first = AS_NOTHING;

	for (size_t i = 0;
	     is_figure(view->columns[i].type) && view->columns[i].type && !row->in_passing; i++) {
		const struct view_column *column = &view->columns[i];
		const char *figure = column->is_minor ? "" : cell_text(row, i);

		if (*figure && column->type == first)
			figure = intern_printf(text->len ? "(%s %s)" : "%s %s", column->title,
					       figure);
		else if (*figure && column->type == AS_MARGIN)
			figure = intern_printf("+-%s", figure);
		add_words(text, " ", figure);
		first = first || column->is_minor || column->type == AS_VERDICT ? first
										: column->type;
	}
}

/* What the entry calls says more than its source, which the editor shows. */
static void add_calls(struct buf *text, const struct view *view, const struct view_row *entry)
{
	for (const struct view_row *row = entry + 1; row < view_next_entry(view, entry); row++) {
		if (row->role != ROLE_CALL && row->role != ROLE_END)
			continue;
		add_words(text, row->role == ROLE_END ? ", " : "; ",
			  view_phrase(view, row, intern_text, shortened));
		add_figures(text, view, row);
	}
}

/* That too says more than the source. */
static bool has_prose_after(const struct view *view, const struct view_row *row, size_t column)
{
	return view->columns[column + 1].type == AS_PROSE && *cell_text(row, column + 1);
}

static struct str entry_message(const struct list *list, const struct view *view,
				const struct view_row *row)
{
	struct buf text = { 0 }, calls = { 0 };

	add_figures(&text, view, row);
	add_words(&text, " ", text_or(heap_noun(list->report->profile, view->scale.event), ""));
	add_calls(&calls, view, row);
	for (size_t i = 0; view->columns[i].type; i++) {
		enum cell_type type = view->columns[i].type;

		if (type == AS_PROSE)
			add_words(&text, ": ", cell_text(row, i));
		else if (type == AS_FUNCTION && *cell_text(row, i))
			add_words(&text, " ", intern_printf("in %s", shortened(cell_text(row, i))));
		else if (type == AS_NAME ||
			 (type == AS_SOURCE && !calls.len && !has_prose_after(view, row, i)) ||
			 (type == AS_PLACE && !has_place(list, row->topic) &&
			  row->topic.kind == TOPIC_LINE))
			add_words(&text, " ",
				  type == AS_PLACE ? intern_printf("[%s]", cell_text(row, i))
						   : cell_text(row, i));
	}
	add_words(&text, " ", view_phrase(view, row, intern_text, intern_text));
	if (calls.len && view->subject)
		add_words(&text, " ", intern_printf("%s,", view->subject));
	add_words(&text, " ", buf_cstr(&calls));
	return buf_view(&text);
}

/* An entry without a share, which explains the one above. Editors know "note:" from compilers. */
static void write_note(struct list *list, const struct view *view, const struct view_row *row,
		       struct topic place)
{
	struct buf text = { 0 };

	add_figures(&text, view, row);
	add_words(&text, " ", view_phrase(view, row, intern_text, intern_text));
	place.column = place.column ? place.column : 1;
	put_place(list, place);
	put(list->screen, PLAIN, "note: ");
	put_message(list->screen, buf_view(&text), REMARK_ROOM);
	end_line(list->screen);
}

/* Editors show a line that names no place as a remark in the list. */
static void write_entry(struct list *list, const struct view *view, const struct view_row *entry)
{
	bool is_placed = has_place(list, entry->topic);

	if (is_placed)
		put_place(list, entry->topic);
	put_message(list->screen, entry_message(list, view, entry), MESSAGE_ROOM);
	if (is_placed && report_doubt(list->report, entry->topic.file))
		put(list->screen, PLAIN, " (changed?)");
	end_line(list->screen);
	for (const struct view_row *row = entry + 1;
	     is_placed && row < view_next_entry(view, entry); row++)
		if (row->role == ROLE_PART || row->role == ROLE_REMARK ||
		    row->role == ROLE_FINDING || row->role == ROLE_CAUSE)
			write_note(list, view, row, row->topic.file ? row->topic : entry->topic);
}

/* For what stands for no code: a gap with its cure, or the rest of a table. */
static void add_warning(struct list *list, const struct view *view, const struct view_row *entry)
{
	struct str message = entry_message(list, view, entry);
	bool has_cure = view_next_entry(view, entry) > entry + 1 && entry[1].role == ROLE_ASIDE;

	vec_add(&list->warnings,
		intern_printf("%s %s%s%s",
			      view->shape == SHAPE_WARNINGS ? "a gap:" : "not in the list:",
			      intern(message), has_cure ? "; " : "",
			      has_cure ? text_or(entry[1].words, "") : ""));
}

static void write_view(struct list *list, const struct view *view)
{
	bool has_places = false;

	vec_each(row, &view->rows) {
		if (row->role == ROLE_ENTRY && row->topic.kind == TOPIC_WORDS)
			add_warning(list, view, row);
		else if (row->role == ROLE_ENTRY && row->topic.kind)
			write_entry(list, view, row);
		has_places |= row->role == ROLE_ENTRY && has_place(list, row->topic);
	}
	/* A list without places must say why. */
	vec_each(saying, &view->sayings)
		if (view->shape == SHAPE_OPENING || (view->title && !has_places))
			put_paragraph(list->screen, PLAIN, saying->text);
		else
			vec_add(&list->warnings, saying->text);
}

/* The warnings follow the list, for an editor that reads both and goes to the first line. */
void write_quickfix(struct output *output, const struct document *document)
{
	struct list list = { &output->screen, output->report };

	vec_each_ptr(view, &document->views)
		write_view(&list, view);
	out_flush(&output->screen.out);
	if (output->screen.out.error)
		return;
	/* Where srcannot has looked for the file, a gap says so. */
	if (list.absent && !output->report->profile->files.len)
		msg_warn("%s does not open from here; give srcannot its tree with --source-dir",
			 list.absent);
	vec_each_ptr(warning, &list.warnings)
		msg_warn("%s", warning);
}

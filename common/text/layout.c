#include "common/text/layout.h"

#include "common/report/words.h"

/* A screen narrower than ROOMY_WIDTH has no minor columns. */
enum { ROOMY_WIDTH = 120, GAP = 2, INDENT = 2, DEPTH_DRAWN_MAX = 64, LISTED_INDENT_MAX = 16 };
enum { PLACE_ROOM = 32, TEXT_ROOM = 60, TITLE_ROOM = 100, NAME_ROOM_MIN = 16, TREE_TEXT_ROOM = 42 };
/* On a narrow screen, a row that explains another moves this far left before it wraps. */
enum { LEFTMOST = 12 };

struct layout {
	struct screen *screen;
	const struct view *view;
	size_t count, widths[VIEW_COLUMNS_MAX]; /* with the gap before each; 0 if it is left out */
	size_t last;                            /* the last column that is shown */
	size_t text_start;                      /* where the figures end, and a gap */
	size_t beneath;          /* where the rows that explain the last entry start */
	VEC(bool) open_branches; /* by depth: another entry of that depth will come */
};

static const char *style_of(enum tone tone, bool is_figure)
{
	static const char *const styles[] = { PLAIN, DIM, NAME, CALLEE, "31", "32" };

	return is_figure && tone == TONE_WORSE    ? "1;31"
	       : is_figure && tone == TONE_BETTER ? "1;32"
						  : styles[tone];
}

static const char *heat_style(double share)
{
	return share >= 10 ? "1;31" : share >= 2 ? "33" : share >= 0.5 ? PLAIN : DIM;
}

static void put_right(struct screen *screen, const char *style, const char *text, size_t end)
{
	move_to(screen, end - MIN(end, text_width(text)));
	put(screen, style, text);
}

void layout_share(struct screen *screen, struct view_cell share)
{
	put_right(screen, heat_style(share.percent), share.text, screen->column + SHARE_WIDTH);
}

/* A margin and an amount need no title beside the change that they belong to. */
static const char *title_of(const struct view_column *column)
{
	return column->type == AS_VERDICT || column->type == AS_MARGIN ||
			       column->type == AS_DIFFERENCE
		       ? ""
		       : column->title;
}

static const char *shown_text(const struct layout *layout, const struct view_row *row,
			      size_t column)
{
	const char *text = row->in_passing ? "" : cell_text(row, column);

	return *text && layout->view->columns[column].type == AS_MARGIN
		       ? intern_printf("%s%s", layout->screen->unicode ? "\u00b1" : "+-", text)
		       : text;
}

static size_t natural_width(const struct layout *layout, size_t column)
{
	enum cell_type type = layout->view->columns[column].type;
	size_t width = is_figure(type) ? strlen(title_of(&layout->view->columns[column])) : 0;

	vec_each(row, &layout->view->rows) {
		const char *text = type == AS_LISTED ? "" : shown_text(layout, row, column);

		if (*text)
			width = MAX(width,
				    text_width(type == AS_FUNCTION ? shorten_name(text, TEXT_ROOM)
								   : text) +
					    (type == AS_PLACE ? row->depth * INDENT : 0));
	}
	if (type == AS_SHARE)
		return MAX(width + 1, SHARE_WIDTH);
	if (type == AS_VERDICT || type == AS_MARGIN)
		return width + (type == AS_MARGIN);
	return MIN(width, type == AS_PLACE ? PLACE_ROOM : TEXT_ROOM) + GAP;
}

/* Source and names give way to the columns after them, but for prose, which can go below. */
static void fit_to_screen(struct layout *layout)
{
	const struct view_column *columns = layout->view->columns;
	size_t wanted = 0;

	for (size_t i = 0; i < layout->count; i++)
		wanted += columns[i].type == AS_PROSE ? 0 : layout->widths[i];
	for (size_t i = 0; i < layout->last && layout->screen->width; i++) {
		size_t given = MIN(wanted - MIN(wanted, layout->screen->width),
				   layout->widths[i] - MIN(layout->widths[i], NAME_ROOM_MIN + GAP));

		if (columns[i].type == AS_SOURCE || columns[i].type == AS_FUNCTION) {
			layout->widths[i] -= given;
			wanted -= given;
		}
	}
}

static struct layout measure(struct screen *screen, const struct view *view)
{
	struct layout layout = { screen, view, view_width(view), .text_start = GAP };
	bool is_narrow = screen->width && screen->width < ROOMY_WIDTH;

	for (size_t i = 0; i < layout.count; i++) {
		if ((view->columns[i].is_minor && is_narrow) ||
		    (view->shape != SHAPE_LISTING && !view_uses(view, i)))
			continue;
		layout.widths[i] = natural_width(&layout, i);
		layout.text_start += is_figure(view->columns[i].type) ? layout.widths[i] : 0;
		layout.last = i;
	}
	layout.beneath = GAP;
	fit_to_screen(&layout);
	return layout;
}

/* A single figure needs no title. Where there are several events, a line above names them. */
static void put_titles(const struct layout *layout)
{
	const struct view_column *columns = layout->view->columns;
	struct screen *screen = layout->screen;
	size_t start = screen->column, figures = 0;

	for (size_t i = 0; i < layout->count; i++)
		figures += layout->widths[i] && is_figure(columns[i].type);
	for (int line = columns[0].event ? 0 : 1; line < 2 && figures > 1; line++) {
		size_t end = start, room = 0;

		for (size_t i = 0; i < layout->count && is_figure(columns[i].type); i++) {
			end += layout->widths[i];
			room += layout->widths[i];
			if (line && layout->widths[i]) {
				put_right(screen, DIM, title_of(&columns[i]), end);
			} else if (!line && columns[i].event &&
				   columns[i].event != columns[i + 1].event) {
				move_to(screen, end - MIN(text_width(columns[i].event), room - 1));
				put_within(screen, DIM, str_of(columns[i].event), room - 1);
				room = 0;
			}
		}
		end_line(screen);
	}
}

void layout_titles(struct screen *screen, const struct view *view)
{
	const struct layout layout = measure(screen, view);

	put_titles(&layout);
}

static void put_figures(const struct layout *layout, const struct view_row *row)
{
	size_t end = 0;

	for (size_t i = 0; i < layout->count && is_figure(layout->view->columns[i].type); i++) {
		enum cell_type type = layout->view->columns[i].type;
		const char *text = layout->widths[i] ? shown_text(layout, row, i) : "";

		end += layout->widths[i];
		if (*text)
			put_right(layout->screen,
				  type == AS_SHARE
					  ? heat_style(row->cells[i].percent)
					  : style_of(row->cells[i].tone, row->role == ROLE_ENTRY),
				  text, type == AS_VERDICT ? 0 : end);
	}
}

static bool has_later_sibling(const struct view *view, const struct view_row *entry)
{
	const struct view_row *row = entry, *end = view->rows.at + view->rows.len;

	while ((row = view_next_entry(view, row)) < end && row->depth > entry->depth)
		continue;
	return row < end && row->depth == entry->depth;
}

/* Where the screen has no room for all the levels, the depth stands for the inner ones. */
static void put_branches(const struct layout *layout, bool is_entry)
{
	struct screen *screen = layout->screen;
	size_t depth = layout->open_branches.len, room = room_left(screen),
	       drawn = MIN(MAX((room - MIN(room, TREE_TEXT_ROOM)) / INDENT, 1), DEPTH_DRAWN_MAX);

	for (size_t i = 0; i < MIN(depth, drawn); i++) {
		bool more = layout->open_branches.at[i];

		if (i + 1 < depth || !is_entry)
			put(screen, DIM, !more ? "  " : screen->unicode ? "\u2502 " : "| ");
		else if (screen->unicode)
			put(screen, DIM, more ? "\u251c " : "\u2514 ");
		else
			put(screen, DIM, more ? "+ " : "` ");
	}
	if (depth > drawn && is_entry)
		put_format(screen, DIM, "[%zu] ", depth);
}

/* Shortens the name until the phrase fits in `room`, if it can. */
static const char *fitted_phrase(const struct view *view, struct view_row row, size_t room)
{
	const char *name = row.name;
	size_t others;

	row.name = name ? "" : NULL;
	others = text_width(view_phrase(view, &row, intern_text, intern_text));
	if (name && row.role < ROLE_ASIDE && view->shape != SHAPE_WARNINGS)
		name = shorten_name(name,
				    MIN(MAX(room - MIN(room, others), NAME_ROOM_MIN), TEXT_ROOM));
	row.name = name;
	return view_phrase(view, &row, intern_text, intern_text);
}

static void put_text_cell(struct layout *layout, const struct view_row *row, size_t column)
{
	struct screen *screen = layout->screen;
	enum cell_type type = layout->view->columns[column].type;
	const char *text = cell_text(row, column),
		   *style = style_of(row->cells[column].tone, false);
	bool is_bounded = column < layout->last && layout->view->shape != SHAPE_TREE;
	size_t room = is_bounded ? layout->widths[column] - GAP : room_left(screen);

	if (type == AS_SOURCE || type == AS_LISTED) {
		struct str source = text_bytes(text);
		size_t indent = text_width(
			intern(str_first(source, source.len - str_trim_start(source).len)));

		layout->beneath = screen->column +
				  (type == AS_LISTED ? MIN(indent, LISTED_INDENT_MAX) + INDENT : 0);
	}
	if (type == AS_FUNCTION)
		text = shorten_name(text, MAX(MIN(room, TEXT_ROOM), NAME_ROOM_MIN));
	/* On a narrow screen, a line of its own reads better than a thin column. */
	if (type == AS_PROSE && text_width(text) > room) {
		end_line(screen);
		move_to(screen, layout->text_start + INDENT);
	}
	if (type == AS_PROSE)
		put_wrapped(screen, style, text);
	else
		put_within(screen, style, text_bytes(text),
			   screen->width && type != AS_PLACE ? room : SIZE_MAX);
}

static void put_entry(struct layout *layout, const struct view_row *row)
{
	struct screen *screen = layout->screen;
	size_t start = layout->text_start, gap = layout->view->shape == SHAPE_TREE ? 1 : GAP;
	bool any_text = false;

	vec_extend(&layout->open_branches, row->depth);
	layout->open_branches.len = row->depth;
	if (row->depth && row->depth <= DEPTH_DRAWN_MAX)
		*vec_last(&layout->open_branches) = has_later_sibling(layout->view, row);
	move_to(screen, start);
	put_branches(layout, true);
	layout->beneath = start + (layout->view->shape == SHAPE_WARNINGS ? 0 : INDENT);
	for (size_t i = 0; i < layout->count; i++) {
		if (is_figure(layout->view->columns[i].type) || !layout->widths[i])
			continue;
		if (*cell_text(row, i)) {
			move_to(screen, MAX(start, screen->column + (any_text ? gap : 0)));
			put_text_cell(layout, row, i);
			any_text = true;
		}
		if (layout->view->columns[i].type == AS_SOURCE && !*cell_text(row, i))
			layout->beneath = start;
		start += layout->view->shape == SHAPE_TREE ? 0 : layout->widths[i];
	}
	if (!row->words && !row->name)
		return;
	move_to(screen, screen->column + any_text);
	put_wrapped(screen, row->name ? PLAIN : DIM,
		    fitted_phrase(layout->view, *row, room_left(screen)));
}

static void put_explanation(const struct layout *layout, const struct view_row *row)
{
	static const char *const styles[] = {
		[ROLE_CALL] = CALLEE,     [ROLE_PART] = PLAIN, [ROLE_REMARK] = REMARK,
		[ROLE_FINDING] = WARNING, [ROLE_ASIDE] = DIM,  [ROLE_CAUSE] = PLAIN
	};
	struct screen *screen = layout->screen;
	bool is_listed_call = row->role == ROLE_CALL && layout->view->shape == SHAPE_LISTING;
	size_t width = screen->width ? screen->width : SIZE_MAX,
	       leftmost = MIN(MAX(screen->column + GAP, LEFTMOST), layout->beneath),
	       wanted = text_width(fitted_phrase(layout->view, *row, width - MIN(width, leftmost)));

	if (row->role == ROLE_CALL && row + 1 < layout->view->rows.at + layout->view->rows.len &&
	    row[1].role == ROLE_END)
		wanted += GAP + text_width(fitted_phrase(layout->view, row[1], SIZE_MAX));
	move_to(screen, row->role == ROLE_CALL && !is_listed_call
				? MAX(MIN(layout->beneath, width - MIN(width, wanted)), leftmost)
				: layout->beneath);
	if (is_listed_call)
		put(screen, DIM, screen->unicode ? "\u21b3 " : "-> ");
	if (row->role == ROLE_ASIDE && row->name)
		put(screen, DIM, fitted_phrase(layout->view, *row, SIZE_MAX));
	else
		put_wrapped(screen, styles[row->role],
			    fitted_phrase(layout->view, *row, room_left(screen)));
}

/* It goes on the same line if it fits there. */
static void put_end(const struct layout *layout, const struct view_row *row)
{
	struct screen *screen = layout->screen;
	const char *text =
		fitted_phrase(layout->view, *row, room_left(screen) - MIN(room_left(screen), GAP));

	if (text_width(text) + GAP <= room_left(screen)) {
		put(screen, DIM, ", ");
	} else {
		end_line(screen);
		move_to(screen, layout->view->shape == SHAPE_TREE ? layout->text_start : LEFTMOST);
		put_branches(layout, false);
		put(screen, PLAIN, "    ");
		text = fitted_phrase(layout->view, *row, room_left(screen));
	}
	put(screen, DIM, text);
}

static void put_rows(struct screen *screen, const struct view *view)
{
	struct layout layout = measure(screen, view);

	if (view->rows.len && view->rows.at->role == ROLE_ENTRY)
		put_titles(&layout);
	vec_each(row, &view->rows) {
		if (row->role == ROLE_END) {
			put_end(&layout, row);
		} else {
			screen->topic = row->topic;
			put_figures(&layout, row);
			if (row->role == ROLE_ENTRY)
				put_entry(&layout, row);
			else
				put_explanation(&layout, row);
		}
		if (row == vec_last(&view->rows) || row[1].role != ROLE_END)
			end_line(screen);
	}
	vec_release(&layout.open_branches);
}

static void put_saying(struct screen *screen, const struct saying *saying)
{
	if (saying->kind == SAY_HEADING) {
		put_heading(screen, saying->lead, saying->text);
		return;
	}
	if (saying->lead) {
		put(screen, BOLD, saying->lead);
		put(screen, PLAIN, ": ");
	}
	if (saying->kind == SAY_WARNING)
		put(screen, WARNING, "! ");
	put_wrapped(screen,
		    saying->kind == SAY_WARNING                     ? WARNING
		    : saying->kind == SAY_FAINT                     ? DIM
		    : saying->kind == SAY_HEADLINE && !saying->lead ? BOLD
								    : PLAIN,
		    saying->text);
	end_line(screen);
}

static void put_function_title(struct screen *screen, const struct view *view)
{
	size_t room = room_left(screen);

	put(screen, NAME,
	    shorten_name(view->title,
			 MIN(room - MIN(room / 2, strlen(view->remark) + GAP), TITLE_ROOM)));
	put_format(screen, PLAIN, "  %s", view->remark);
	end_line(screen);
}

void layout_view(struct screen *screen, const struct view *view)
{
	/* A report's opening sentences stand together. */
	if (screen->any_line && view->shape != SHAPE_OPENING)
		end_line(screen);
	if (view->shape == SHAPE_LISTING)
		put_function_title(screen, view);
	else if (view->title)
		put_heading(screen, view->title, view->remark);
	if (view->shape != SHAPE_LISTING)
		put_rows(screen, view);
	vec_each(saying, &view->sayings)
		put_saying(screen, saying);
	if (view->shape == SHAPE_LISTING)
		put_rows(screen, view);
}

void layout_document(struct screen *screen, const struct document *document)
{
	vec_each_ptr(view, &document->views)
		if (!view_is_empty(view))
			layout_view(screen, view);
}

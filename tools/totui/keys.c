#include "keys.h"

#include <limits.h>
#include <wchar.h>

#include "cursor.h"
#include "editor.h"
#include "frame.h"
#include "moves.h"

enum { WHEEL_STOPS = 3, KEYS_A_ROW = 4, HELP_COLUMN = 24 };

static void edit(struct browser *browser)
{
	struct topic topic = cursor_topic(browser, browser->place.cursor);

	browser->message = editor_run(&browser->profile, topic.file, topic.line);
}

/* A listing is not filtered: there the key leads to the tables, as on the page. */
static void start_filter(struct browser *browser)
{
	if (browser->place.mode != MODE_CALLERS)
		move_to_overview(browser);
	*browser->place.filter = '\0';
	browser->is_typing = browser->is_stale = true;
}

static void escape(struct browser *browser)
{
	if (!*browser->place.filter)
		move_back(browser);
	*browser->place.filter = '\0';
	browser->is_stale = true;
}

static void step(struct browser *browser, int direction)
{
	cursor_step(browser, direction);
}

static void turn_page(struct browser *browser, int halves)
{
	cursor_scroll(browser, halves * (long)MAX(browser->height / 2, 1));
}

static void go_to_end(struct browser *browser, int direction)
{
	cursor_scroll(browser, direction * (long)browser->rows.len);
}

static void repaint(struct browser *browser)
{
	(void)browser;
	terminal_repaint();
}

/* A row has either an action, or one with a direction and the keys for both. */
static const struct binding {
	const char *names, *help;
	int keys[KEYS_A_ROW];
	void (*act)(struct browser *browser);
	void (*act_by)(struct browser *browser, int amount);
	int amount, opposite_keys[KEYS_A_ROW];
} bindings[] = {
	/* clang-format off */
	{ "j k  Down Up", "next or previous row; so does the wheel", { 'j', PRESS_DOWN }, NULL, step, 1, { 'k', PRESS_UP } },
	{ "Enter  Right  l", "open a line, a call or a stall; follow a jump", { PRESS_ENTER, PRESS_RIGHT, 'l' }, move_open },
	{ "Left  Backspace  h", "back", { PRESS_LEFT, PRESS_BACKSPACE, 'h' }, move_back },
	{ "Tab  Shift-Tab", "next or previous table", { '\t' }, NULL, move_to_next_tab, 1, { PRESS_BACK_TAB } },
	{ "/", "filter the tables", { '/' }, start_filter },
	{ "Esc", "drop the filter, or else go back", { PRESS_ESCAPE }, escape },
	{ "n N", "next or previous line or instruction, by cost", { 'n' }, NULL, cursor_rank, 1, { 'N' } },
	{ "o", "overview", { 'o' }, move_to_overview },
	{ "s", "source", { 's' }, move_to_source },
	{ "a", "assembly", { 'a' }, move_to_assembly },
	{ "i", "the inlined line that the instruction came from", { 'i' }, move_to_origin },
	{ "c", "the callers of the function, or of the marked call", { 'c' }, move_to_callers },
	{ "u", "up one call", { 'u' }, move_up },
	{ "e", "next event", { 'e' }, move_to_next_event },
	{ "p", "shares of the function, or of the whole", { 'p' }, move_to_other_shares },
	{ "E", "open $EDITOR at the line", { 'E' }, edit },
	{ "PgDn PgUp  Space b", "next or previous page; so do Ctrl-F and Ctrl-B", { PRESS_PAGE_DOWN, ' ', CONTROL('f') }, NULL, turn_page, 2, { PRESS_PAGE_UP, 'b', CONTROL('b') } },
	{ "Ctrl-D Ctrl-U", "half a page", { CONTROL('d') }, NULL, turn_page, 1, { CONTROL('u') } },
	{ "G g  End Home", "last or first row", { 'G', PRESS_END }, NULL, go_to_end, 1, { 'g', PRESS_HOME } },
	{ "?", "this list", { '?' }, move_to_keys },
	{ "q", "leave, and print the command for this view as text" },
	{ "Ctrl-L", "draw the screen again", { CONTROL('l') }, repaint },
	{ NULL, NULL, { PRESS_WHEEL_DOWN }, NULL, step, WHEEL_STOPS, { PRESS_WHEEL_UP } },
	/* clang-format on */
};

void keys_write_list(struct screen *screen)
{
	for (size_t i = 0; i < COUNT_OF(bindings) && bindings[i].names; i++) {
		put_format(screen, BOLD, " %s", bindings[i].names);
		move_to(screen, HELP_COLUMN);
		put_paragraph(screen, PLAIN, bindings[i].help);
	}
}

static bool is_among(const int *keys, int key)
{
	for (size_t i = 0; i < KEYS_A_ROW; i++)
		if (key && keys[i] == key)
			return true;
	return false;
}

static void drop_character(char *text)
{
	size_t len = strlen(text);

	while (len && (text[--len] & 0xc0) == 0x80)
		continue;
	text[len] = '\0';
}

/* False if the key ends the typing and is still to be acted on. */
static bool type(struct browser *browser, int key)
{
	char *filter = browser->place.filter, bytes[MB_LEN_MAX];
	int len = key >= ' ' ? wctomb(bytes, (wchar_t)key) : 0;

	if (key == PRESS_BACKSPACE && *filter) {
		drop_character(filter);
	} else if (key == PRESS_ESCAPE || key == PRESS_BACKSPACE) {
		*filter = '\0';
		browser->is_typing = false;
	} else if (key < ' ') {
		browser->is_typing = false;
		return key == PRESS_ENTER;
	} else if (len > 0 && strlen(filter) + (size_t)len < FILTER_MAX_BYTES) {
		strncat(filter, bytes, (size_t)len);
		browser->place.mark.kind = TOPIC_NONE;
		browser->place.top = NOT_FOUND;
	}
	browser->is_stale = true;
	return true;
}

static void click(struct browser *browser, size_t row)
{
	if (row >= FRAME_ROWS_ABOVE && row - FRAME_ROWS_ABOVE < browser->height)
		cursor_put(browser, browser->place.top + row - FRAME_ROWS_ABOVE);
}

bool keys_act(struct browser *browser, struct press press)
{
	if (press.key == PRESS_NOTHING || press.key == PRESS_RESIZE)
		return true;
	browser->message = NULL;
	if (browser->is_typing && type(browser, press.key))
		return true;
	if (press.key == PRESS_CLICK)
		click(browser, press.row);
	for (const struct binding *binding = bindings; binding < bindings + COUNT_OF(bindings);
	     binding++) {
		if (binding->act && is_among(binding->keys, press.key))
			binding->act(browser);
		else if (binding->act_by && is_among(binding->keys, press.key))
			binding->act_by(browser, binding->amount);
		else if (binding->act_by && is_among(binding->opposite_keys, press.key))
			binding->act_by(browser, -binding->amount);
	}
	return press.key != 'q';
}

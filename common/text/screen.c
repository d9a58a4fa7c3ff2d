#include "common/text/screen.h"

#include <langinfo.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

enum { TAB_WIDTH = 4, NARROWEST = 20, WIDEST = 2000 };

static size_t terminal_width(void)
{
	struct winsize size;
	uint64_t columns;

	if (str_to_dec(str_of(text_or(getenv("COLUMNS"), "")), &columns) && columns)
		return (size_t)MIN(MAX(columns, NARROWEST), WIDEST);
	return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col
		       ? MAX(size.ws_col, NARROWEST)
		       : 0;
}

struct screen screen_open(enum color_choice color)
{
	bool unwanted = *text_or(getenv("NO_COLOR"), "") || text_is(getenv("TERM"), "dumb");
	struct screen screen = { out_to_stdout(), terminal_width() };

	screen.color = color == COLOR_ALWAYS ||
		       (color == COLOR_AUTO && !unwanted && isatty(STDOUT_FILENO));
	setlocale(LC_CTYPE, "");
	screen.unicode = text_is(nl_langinfo(CODESET), "UTF-8");
	/* Text is measured as UTF-8 whatever the user's locale is. */
	if (!screen.unicode)
		setlocale(LC_CTYPE, "C.UTF-8");
	/* These outlast any region in which a view is written. */
	buf_room(&screen.out.buf, 0);
	buf_room(&screen.scratch, 0);
	buf_room(&screen.formatted, 0);
	return screen;
}

size_t first_width(struct str text, size_t *len)
{
	wchar_t wide;
	int width;

	*len = MAX(utf8_length(text), 1);
	if (*len == 1 || mbtowc(&wide, text.at, *len) < 0)
		return 1;
	width = wcwidth(wide);
	return width < 0 ? 1 : (size_t)width;
}

/* The longest start of the text that fits in `room` columns. */
static struct str fitting(struct str text, size_t room, size_t *width)
{
	size_t at = 0, len;

	for (*width = 0; at < text.len; at += len) {
		size_t next = first_width(str_from(text, at), &len);

		if (next > room - *width)
			break;
		*width += next;
	}
	return str_first(text, at);
}

static void make_printable(struct buf *to, struct str text)
{
	size_t column = 0, width;

	for (to->len = 0;;) {
		size_t start = to->len, tab = str_find(text, "\t");

		buf_printable(to, str_first(text, tab));
		if (tab == NOT_FOUND)
			return;
		fitting(str_from(buf_view(to), start), SIZE_MAX, &width);
		column += width;
		buf_repeat(to, ' ', TAB_WIDTH - column % TAB_WIDTH);
		column += TAB_WIDTH - column % TAB_WIDTH;
		text = str_from(text, tab + 1);
	}
}

static bool is_plain_ascii(struct str text)
{
	bool is_plain = true;

	for (size_t i = 0; i < text.len; i++)
		is_plain &= text.at[i] >= ' ' && text.at[i] <= '~';
	return is_plain;
}

size_t text_width(const char *text)
{
	struct buf printable = { 0 };
	size_t width = strlen(text);

	if (is_plain_ascii((struct str){ text, width }))
		return width;
	make_printable(&printable, str_of(text));
	fitting(buf_view(&printable), SIZE_MAX, &width);
	buf_release(&printable);
	return width;
}

size_t room_left(const struct screen *screen)
{
	return screen->width ? screen->width - MIN(screen->column, screen->width) : SIZE_MAX;
}

void put_within(struct screen *screen, const char *style, struct str text, size_t room)
{
	struct buf *to = &screen->out.buf;
	struct str shown;
	size_t width, dots = 0;

	room = MIN(room, room_left(screen));
	if (is_plain_ascii(text)) {
		shown = str_first(text, room);
		width = shown.len;
	} else {
		make_printable(&screen->scratch, text);
		text = buf_view(&screen->scratch);
		shown = fitting(text, room, &width);
	}
	if (shown.len < text.len) {
		dots = MIN(room, 2);
		shown = fitting(shown, room - dots, &width);
	}
	style = screen->color && (shown.len || dots) ? style : NULL;
	if (style) {
		buf_text(to, "\033[");
		buf_text(to, style);
		buf_char(to, 'm');
	}
	buf_str(to, shown);
	buf_repeat(to, '.', dots);
	if (style)
		buf_text(to, "\033[0m");
	screen->column += width + dots;
}

void put(struct screen *screen, const char *style, const char *text)
{
	put_within(screen, style, str_of(text), SIZE_MAX);
}

void put_format(struct screen *screen, const char *style, const char *format, ...)
{
	va_list args;

	screen->formatted.len = 0;
	va_start(args, format);
	buf_vprintf(&screen->formatted, format, args);
	va_end(args);
	put_within(screen, style, buf_view(&screen->formatted), SIZE_MAX);
}

struct str put_words(struct screen *screen, const char *style, struct str text)
{
	struct str line = str_first(text, MAX(room_left(screen), 1));
	size_t space = str_find_last(str_first(text, line.len + 1), " ");

	if (line.len < text.len && space != NOT_FOUND && space)
		line.len = space;
	while (line.len > 1 && line.len < text.len && (text.at[line.len] & 0xc0) == 0x80)
		line.len--;
	put_within(screen, style, line, SIZE_MAX);
	return str_trim_start(str_from(text, line.len));
}

void put_wrapped(struct screen *screen, const char *style, const char *text)
{
	size_t indent = screen->width ? MIN(screen->column, screen->width / 2) : 0;

	for (struct str rest = str_of(text); rest.len;) {
		rest = put_words(screen, style, rest);
		if (rest.len) {
			end_line(screen);
			move_to(screen, indent);
		}
	}
}

void move_to(struct screen *screen, size_t column)
{
	size_t count = MIN(column - MIN(column, screen->column), room_left(screen));

	buf_repeat(&screen->out.buf, ' ', count);
	screen->column += count;
}

void end_line(struct screen *screen)
{
	struct buf *to = &screen->out.buf;

	while (to->len && to->at[to->len - 1] == ' ')
		to->len--;
	if (screen->take_line) {
		screen->take_line(screen->context, buf_view(to), screen->topic);
		to->len = 0;
	} else {
		buf_char(to, '\n');
	}
	screen->topic = (struct topic){ TOPIC_NONE };
	screen->column = 0;
	screen->any_line = true;
	out_step(&screen->out);
}

void put_heading(struct screen *screen, const char *title, const char *remark)
{
	put(screen, BOLD, title);
	if (remark)
		put_format(screen, DIM, " (%s)", remark);
	end_line(screen);
}

void put_paragraph(struct screen *screen, const char *style, const char *text)
{
	if (!text)
		return;
	put_wrapped(screen, style, text);
	end_line(screen);
}

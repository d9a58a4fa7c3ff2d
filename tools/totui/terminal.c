#define NCURSES_WIDECHAR 1
#include "terminal.h"

#include <curses.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <term.h>

/* term.h names the terminal's capabilities by common words. */
#undef lines
#undef columns
#undef tab
#undef newline
#undef tone

#include "common/base/msg.h"
#include "sheet.h"

#define INSTEAD "; totext writes the report without one"

enum { ESCAPE_WAIT_MS = 25, BASIC_COLORS = 8 };

/* A process has one terminal, and the handlers of signals need it. */
static FILE *tty;
static SCREEN *curses;
static bool shows_color, shows_unicode;

int terminal_open(void)
{
	int status;

	if (!(tty = fopen("/dev/tty", "r+e")))
		return msg_error("there is no terminal to browse in" INSTEAD);
	if (setupterm(NULL, fileno(tty), &status) == ERR || !cursor_address)
		return msg_error("TERM=%s is no terminal that can be drawn on" INSTEAD,
				 text_or(getenv("TERM"), ""));
	del_curterm(cur_term);
	return 0;
}

void terminal_leave(void)
{
	if (curses && !isendwin())
		endwin();
}

static void leave_and_die(int signal_number)
{
	terminal_leave();
	raise(signal_number);
}

static void leave_at_fatal_signals(void)
{
	static const int fatal[] = { SIGINT,  SIGTERM, SIGQUIT, SIGABRT,
				     SIGSEGV, SIGBUS,  SIGFPE,  SIGILL };
	const struct sigaction action = { .sa_handler = leave_and_die, .sa_flags = SA_RESETHAND };
	struct sigaction old;

	for (size_t i = 0; i < COUNT_OF(fatal); i++)
		if (sigaction(fatal[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
			sigaction(fatal[i], &action, NULL);
}

int terminal_start(bool is_unicode)
{
	/* A shell may have exported its size, which would then outlast a resize. */
	unsetenv("LINES");
	unsetenv("COLUMNS");
	leave_at_fatal_signals();
	if (!(curses = newterm(NULL, tty, tty)))
		return msg_error("the terminal cannot be set up" INSTEAD);
	atexit(terminal_leave);
	msg_make_room = terminal_leave;
	/* Raw, so that Ctrl-C reaches the rest of the pipeline only once the screen is given back.
	 */
	raw();
	noecho();
	keypad(stdscr, true);
	set_escdelay(ESCAPE_WAIT_MS);
	curs_set(0);
	mouseinterval(0);
	mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
	shows_unicode = is_unicode;
	shows_color = !*text_or(getenv("NO_COLOR"), "") && has_colors() && start_color() == OK &&
		      use_default_colors() == OK;
	return 0;
}

void terminal_close(void)
{
	terminal_leave();
	if (curses)
		delscreen(curses);
	curses = NULL;
	if (tty)
		fclose(tty);
}

int terminal_fd(void)
{
	return fileno(tty);
}

size_t terminal_rows(void)
{
	return (size_t)LINES;
}

size_t terminal_columns(void)
{
	return (size_t)COLS;
}

static struct press read_mouse(void)
{
	MEVENT event;

	if (getmouse(&event) == ERR)
		return (struct press){ PRESS_NOTHING };
	if (event.bstate & BUTTON1_PRESSED)
		return (struct press){ PRESS_CLICK, (size_t)event.y };
	return (struct press){ event.bstate & BUTTON4_PRESSED   ? PRESS_WHEEL_UP
			       : event.bstate & BUTTON5_PRESSED ? PRESS_WHEEL_DOWN
								: PRESS_NOTHING };
}

static struct press named_key(wint_t code)
{
	static const struct {
		wint_t code;
		int key;
	} keys[] = {
		{ KEY_UP, PRESS_UP },
		{ KEY_DOWN, PRESS_DOWN },
		{ KEY_LEFT, PRESS_LEFT },
		{ KEY_RIGHT, PRESS_RIGHT },
		{ KEY_PPAGE, PRESS_PAGE_UP },
		{ KEY_NPAGE, PRESS_PAGE_DOWN },
		{ KEY_HOME, PRESS_HOME },
		{ KEY_END, PRESS_END },
		{ KEY_BTAB, PRESS_BACK_TAB },
		{ KEY_ENTER, PRESS_ENTER },
		{ KEY_BACKSPACE, PRESS_BACKSPACE },
		{ KEY_RESIZE, PRESS_RESIZE },
	};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (keys[i].code == code)
			return (struct press){ keys[i].key };
	return code == KEY_MOUSE ? read_mouse() : (struct press){ PRESS_NOTHING };
}

/* To the whole job, as the terminal would. */
static struct press send_signal(int signal_number)
{
	terminal_leave();
	kill(0, signal_number);
	return (struct press){ PRESS_RESIZE };
}

static bool has_hung_up(void)
{
	struct pollfd state = { fileno(tty), POLLIN, 0 };

	return poll(&state, 1, 0) > 0 && (state.revents & (POLLHUP | POLLERR | POLLNVAL));
}

struct press terminal_read(bool waits)
{
	wint_t code;
	int kind;

	nodelay(stdscr, !waits);
	errno = 0;
	kind = get_wch(&code);
	if (kind == ERR)
		return (struct press){ errno == EIO || has_hung_up() ? PRESS_GONE : PRESS_NOTHING };
	if (kind == KEY_CODE_YES)
		return named_key(code);
	if (code == CONTROL('c') || code == CONTROL('z'))
		return send_signal(code == CONTROL('c') ? SIGINT : SIGTSTP);
	return (struct press){ code == '\r'   ? PRESS_ENTER
			       : code == '\b' ? PRESS_BACKSPACE
					      : (int)code };
}

void terminal_erase(void)
{
	erase();
}

static int pair_of(uint64_t color)
{
	/* With few colours, any but black and white will do to tell lines apart. */
	int shown = (int)(color < (uint64_t)COLORS ? color : 1 + color % (BASIC_COLORS - 2));

	return shows_color ? MAX(alloc_pair(shown, -1), 0) : 0;
}

/* Knows the parameters that screen.h uses: bold, dim, reverse, and colours of the text. */
static void set_style(struct str codes, bool is_marked)
{
	attr_t attributes = is_marked ? A_REVERSE : A_NORMAL;
	uint64_t code;
	int pair = 0;

	while (codes.len) {
		bool is_indexed = str_skip(&codes, "38;5;");

		if (!str_to_dec(str_cut(&codes, ';'), &code))
			break;
		if (is_indexed || code >= 30)
			pair = is_marked ? 0 : pair_of(is_indexed ? code : code - 30);
		else
			attributes |= code == 1   ? A_BOLD
				      : code == 7 ? A_REVERSE
				      : is_marked ? 0
						  : A_DIM;
	}
	attr_set(attributes, (short)pair, NULL);
}

/* Returns the column after it. What the terminal cannot show takes the same room as question marks.
 */
static size_t put_run(struct str run, size_t column)
{
	for (size_t len; run.len; run = str_from(run, len)) {
		size_t width = first_width(run, &len);
		wchar_t wide;

		if (column + width > terminal_columns())
			return terminal_columns();
		if (mbtowc(&wide, run.at, len) > 0 && (len == 1 || shows_unicode) &&
		    wcwidth(wide) >= 0)
			addnwstr(&wide, 1);
		else
			addnstr("??", (int)width);
		column += width;
	}
	return column;
}

void terminal_put(size_t row, size_t column, struct str text, bool is_marked)
{
	struct str codes;

	if (move((int)row, (int)column) == ERR)
		return;
	while (text.len) {
		struct str run = sheet_cut_run(&text, &codes);

		set_style(codes, is_marked);
		column = put_run(run, column);
	}
	set_style(str_of(""), is_marked);
	while (is_marked && column++ < terminal_columns())
		addch(' ');
}

void terminal_show(void)
{
	refresh();
}

void terminal_repaint(void)
{
	clearok(curscr, true);
}

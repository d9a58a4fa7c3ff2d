#include "common/base/msg.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "common/base/buf.h"

enum { MESSAGE_MAX = 4000, ESCAPED_BYTE = 4 };

const char *msg_tool = "hotlines";

bool msg_on_terminal(void)
{
	const char *terminal = getenv("TERM");

	return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* A stage that is showing its progress holds a lock on the terminal. */
static bool progress_is_shown(void)
{
	struct flock lock = { .l_type = F_WRLCK };

	return msg_on_terminal() && fcntl(STDERR_FILENO, F_OFD_GETLK, &lock) == 0 &&
	       lock.l_type != F_UNLCK;
}

/* Allocates nothing, so that it can report the end of memory. */
__attribute__((format(printf, 2, 0))) static void say(const char *lead, const char *format,
						      va_list args)
{
	char text[MESSAGE_MAX], shown[MESSAGE_MAX * ESCAPED_BYTE + 128];
	struct buf line = { .at = shown, .cap = sizeof(shown) };
	int used = snprintf(text, sizeof(text) / 2, "%s: %s", msg_tool, lead);

	used = MIN(used, MESSAGE_MAX / 2 - 1);
	vsnprintf(text + used, sizeof(text) - (size_t)used, format, args);
	if (progress_is_shown())
		buf_text(&line, CLEAR_LINE);
	buf_printable(&line, str_of(text));
	buf_char(&line, '\n');
	fwrite(line.at, 1, line.len, stderr);
}

void msg_print(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say("", format, args);
	va_end(args);
}

void msg_warn(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say("warning: ", format, args);
	va_end(args);
}

void msg_print_at(const char *file, uint64_t line, const char *format, ...)
{
	char place[MESSAGE_MAX / 2];
	va_list args;

	snprintf(place, sizeof(place), "%s:%" PRIu64 ": ", file, line);
	va_start(args, format);
	say(place, format, args);
	va_end(args);
}

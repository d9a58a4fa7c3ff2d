#include "common/io/cli.h"

#include <getopt.h>
#include <signal.h>
#include <sys/stat.h>

#include "common/base/msg.h"
#include "common/io/failure.h"
#include "common/io/out.h"
#include "common/io/progress.h"

enum { MAX_OPTIONS = 32, FIRST_LONG = 256 };

int cli_status(int rc)
{
	progress_end();
	if (rc < 0)
		failure_mark();
	return rc < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

void cli_usage_error(const char *format, ...)
{
	struct buf text = { 0 };
	va_list args;

	va_start(args, format);
	buf_vprintf(&text, format, args);
	va_end(args);
	msg_print("%s; see %s --help", buf_cstr(&text), msg_tool);
	failure_mark();
	exit(EXIT_USAGE);
}

void cli_describe_option(struct buf *text, const struct option_spec *spec)
{
	size_t start = text->len;

	buf_text(text, "  ");
	if (spec->letter)
		buf_printf(text, "-%c, ", spec->letter);
	buf_printf(text, "--%s%s%s", spec->name, spec->value ? " " : "", text_or(spec->value, ""));
	if (text->len - start >= CLI_HELP_COLUMN - 1) {
		buf_char(text, '\n');
		start = text->len;
	}
	buf_repeat(text, ' ', CLI_HELP_COLUMN - (text->len - start));
	buf_printf(text, "%s\n", spec->help);
}

static _Noreturn void print_help(const struct tool *tool)
{
	struct out out = out_to_stdout();

	buf_printf(&out.buf, "usage: %s [OPTION]... %s\n%s\n\nOptions:\n", tool->name,
		   tool->operands, tool->purpose);
	for (const struct option_spec *spec = tool->options; spec->name; spec++)
		cli_describe_option(&out.buf, spec);
	cli_describe_option(&out.buf, &(struct option_spec){ "help", .help = "print this text",
							     .letter = 'h' });
	cli_describe_option(&out.buf,
			    &(struct option_spec){ "version", .help = "print the version" });
	if (tool->rows)
		buf_printf(&out.buf, "\nRows added, and their columns:\n%s", tool->rows);
	buf_printf(&out.buf, "\nExample:\n  %s\n", tool->example);
	exit(cli_status(out_finish(&out)));
}

void cli_print_version(void)
{
	struct out out = out_to_stdout();

	buf_printf(&out.buf, "%s (hotlines) %s\n", msg_tool, HOTLINES_VERSION);
	exit(cli_status(out_finish(&out)));
}

static bool parse_size(struct str text, uint64_t *bytes)
{
	static const char units[] = "kmg";
	uint64_t whole, billionths = 0;
	struct str number = text;
	const char *unit;
	unsigned shift = 0;

	if (!str_take_dec(&text, &whole))
		return false;
	if (str_starts(text, ".") && str_take_billionths(&number, &billionths))
		text = number;
	if (text.len && (unit = memchr(units, text.at[0] | 0x20, sizeof(units) - 1))) {
		shift = 10 * (unsigned)(unit - units + 1);
		text = str_from(text, 1);
	}
	*bytes = (whole << shift) + ((billionths % 1000000000) << shift) / 1000000000;
	return whole <= UINT64_MAX >> shift >> 1 &&
	       (!text.len || str_is(text, "B") || str_is(text, "b"));
}

static bool parse_seconds(struct str text, uint64_t *milliseconds)
{
	uint64_t nanoseconds;

	if (!str_take_billionths(&text, &nanoseconds) || text.len || !nanoseconds)
		return false;
	*milliseconds = MAX(nanoseconds / 1000000, 1);
	return true;
}

static bool parse_choice(struct str choices, const char *value, unsigned *index)
{
	for (*index = 0; choices.len; ++*index)
		if (str_is(str_cut(&choices, '|'), value))
			return true;
	return false;
}

static void add_to_list(const struct option_spec *spec, const char *value)
{
	struct strings *list = spec->target;
	struct stat info;

	if (spec->type == OPTION_FOLDERS && (stat(value, &info) < 0 || !S_ISDIR(info.st_mode)))
		msg_warn("--%s %s: no such folder; check the path", spec->name, value);
	vec_add(list, value);
}

/* For the types that can be wrong. Returns NULL, or what the value should have been. */
static const char *parse_value(const struct option_spec *spec, const char *value, void *target)
{
	uint64_t *number = target;

	switch (spec->type) {
	case OPTION_COUNT:
		return str_to_dec(str_of(value), number) && *number ? NULL
								    : "a whole number from 1 up";
	case OPTION_SECONDS:
		return parse_seconds(str_of(value), number) ? NULL : "a number of seconds above 0";
	case OPTION_SIZE:
		return parse_size(str_of(value), number) ? NULL : "a size such as 500M or 1.5G";
	case OPTION_CHOICE:
		return parse_choice(str_of(spec->value), value, target)
			       ? NULL
			       : intern_printf("one of %s", spec->value);
	default:
		return NULL;
	}
}

static const char *store(const struct option_spec *spec, const char *value)
{
	struct given_options *given = spec->target;

	switch (spec->type) {
	case OPTION_FLAG:
		*(bool *)spec->target = true;
		return NULL;
	case OPTION_TEXT:
		*(const char **)spec->target = value;
		return NULL;
	case OPTION_LIST:
	case OPTION_FOLDERS:
		add_to_list(spec, value);
		return NULL;
	case OPTION_ORDERED:
		vec_add(given,
			(struct given_option){ intern_text(spec->name), intern_text(value) });
		return NULL;
	default:
		return parse_value(spec, value, spec->target);
	}
}

const char *cli_check_value(const struct option_spec *spec, const char *value)
{
	uint64_t number;
	unsigned index;

	return parse_value(spec, value, spec->type == OPTION_CHOICE ? (void *)&index : &number);
}

void cli_begin(const char *name)
{
	msg_tool = name;
	/* `| head` must end us quietly even under a parent that ignores the signal. */
	signal(SIGPIPE, SIG_DFL);
}

static void apply(const struct tool *tool, int code, const char *word)
{
	const struct option_spec *spec = tool->options;
	const char *wanted;

	if (code == 'h')
		print_help(tool);
	if (code == FIRST_LONG - 1)
		cli_print_version();
	if (code == ':')
		cli_usage_error("%s needs a value", word);
	while (spec->name && spec->letter != code && spec - tool->options != code - FIRST_LONG)
		spec++;
	if (!spec->name)
		cli_usage_error("unknown option %s", word);
	if (spec->value && !*optarg)
		cli_usage_error("--%s needs a value", spec->name);
	if ((wanted = store(spec, optarg)))
		cli_usage_error("--%s: '%s' is not %s", spec->name, optarg, wanted);
}

struct strings cli_parse(const struct tool *tool, int argc, char **argv)
{
	struct option longs[MAX_OPTIONS + 3] = { { "help", no_argument, NULL, 'h' },
						 { "version", no_argument, NULL, FIRST_LONG - 1 } };
	char letters[2 * MAX_OPTIONS + 3] = ":h", *letter = letters + 2;
	int code;

	prefer_huge_pages();
	cli_begin(tool->name);
	failure_ends_stream = tool->rows != NULL;
	for (int i = 0; tool->options[i].name; i++) {
		const struct option_spec *spec = &tool->options[i];

		longs[i + 2] =
			(struct option){ spec->name, spec->value ? required_argument : no_argument,
					 NULL, FIRST_LONG + i };
		if (spec->letter)
			*letter++ = spec->letter;
		if (spec->letter && spec->value)
			*letter++ = ':';
	}
	while ((code = getopt_long(argc, argv, letters, longs, NULL)) != -1)
		apply(tool, code,
		      code == '?' && optopt > 0 && optopt < FIRST_LONG - 1
			      ? intern_printf("-%c", optopt)
			      : argv[optind - 1]);
	return (struct strings){ .at = (const char **)argv + optind,
				 .len = (size_t)(argc - optind) };
}

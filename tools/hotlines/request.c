#include "request.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/path.h"
#include "common/stream/recorded.h"

static struct given *find(const struct request *request, const char *name)
{
	vec_each(given, &request->options)
		if (!given->is_replaced && text_is(given->row->spec.name, name))
			return given;
	return NULL;
}

const char *request_take(struct request *request, const char *name)
{
	const char *value = NULL;

	vec_each(given, &request->options) {
		if (!given->is_replaced && text_is(given->row->spec.name, name)) {
			given->is_used = true;
			value = text_or(given->value, "");
		}
	}
	return value;
}

/* Reads --NAME, --NAME=VALUE, -L or -LVALUE. Sets `value` to the attached value, or NULL. */
static const struct option_row *row_of(const char *word, const char **value)
{
	bool is_long = word[1] == '-';
	size_t len = is_long ? strcspn(word, "=") : 2;
	struct str name = { word + 2, len - 2 };

	*value = word[len] ? word + len + is_long : NULL;
	for (const struct option_row *row = option_rows; row->spec.name; row++)
		if ((is_long ? str_is(name, row->spec.name) : row->spec.letter == word[1]) &&
		    (row->spec.value || !*value))
			return row;
	cli_usage_error("unknown option %s", word);
}

static void add_option(struct request *request, const struct option_row *row, const char *value)
{
	struct given *earlier = row->last_counts ? find(request, row->spec.name) : NULL;

	if (earlier) {
		earlier->is_replaced = true;
		earlier->is_used = text_is(value, earlier->value);
	}
	if (!row->last_counts || !text_is(value, ""))
		vec_add(&request->options, (struct given){ row, value });
}

/* Whether an option whose value may be left out has none. A mistyped number is still a value. */
static bool stands_alone(const struct option_row *row, const char *next)
{
	return !next ||
	       (cli_check_value(&row->spec, next) &&
		(row->spec.type == OPTION_CHOICE || next[0] == '-' || access(next, F_OK) == 0));
}

static void set_compared(struct request *request, const char *old, const char *new)
{
	if (request->compared[OLD] || !*old || !new || !*new || new[0] == '-')
		cli_usage_error(
			"--compare needs two commands, each in quotes: the old and the new");
	request->compared[OLD] = old;
	request->compared[NEW] = new;
}

/* Returns how many words the option takes up. */
static int parse_option(struct request *request, char **words)
{
	const char *value;
	const struct option_row *row =
		row_of(text_is(words[0], "--json") ? "--format=annotate" : words[0], &value);
	bool takes_next = row->spec.value && !value;

	if (text_is(row->spec.name, "help"))
		options_print_help();
	if (text_is(row->spec.name, "version"))
		cli_print_version();
	if (takes_next && row->alone && stands_alone(row, words[1])) {
		value = row->alone;
		takes_next = false;
	}
	if (takes_next)
		value = words[1];
	/* No choice is empty, and nor is a format. */
	if ((takes_next && !value) ||
	    (text_is(value, "") && (row->alone || text_is(row->spec.name, "format"))))
		cli_usage_error("--%s needs a value", row->spec.name);
	add_option(request, row, value);
	if (!text_is(row->spec.name, "compare"))
		return 1 + takes_next;
	set_compared(request, value, words[1 + takes_next]);
	return 2 + takes_next;
}

static void parse_words(struct request *request, int argc, char **argv)
{
	int next = 1;

	while (next < argc && !text_is(argv[next], "--")) {
		if (argv[next][0] == '-' && argv[next][1])
			next += parse_option(request, argv + next);
		else
			vec_add(&request->inputs, argv[next++]);
	}
	if (next + 1 == argc)
		cli_usage_error("-- needs a command to record");
	while (++next < argc)
		vec_add(&request->command, argv[next]);
}

/* A path that no stage takes for an option. */
static const char *as_operand(const char *path)
{
	return path && path[0] == '-' && path[1] ? path_as_argument(path) : path;
}

static void choose_format(struct request *request)
{
	struct given *format = find(request, "format"), *page = find(request, "html");
	const char *name = format ? format->value : formats[0].name;

	if (!format_named(name) && !(page && page > format))
		cli_usage_error("--format: '%s' is not a known format", name);
	if (request_take(request, "browse")) {
		if (format || page)
			cli_usage_error("--browse writes no file; leave out --%s",
					page ? "html" : "format");
		request->format = &browsing;
		return;
	}
	request->page = request_take(request, "html");
	if (page)
		name = "html";
	if (format)
		format->is_used = text_is(name, format->value);
	request->format = format_named(name);
	if (request->is_diff && request->format->of_diff)
		request->format = format_named(request->format->of_diff);
}

/* The recording is the only input. */
static void choose_data(struct request *request)
{
	const char *usual = find(request, "count")    ? "callgrind.out"
			    : find(request, "memory") ? HEAP_RECORDING
						      : "perf.data";

	request->data = as_operand(text_or(request_take(request, "data"), usual));
	request->inputs.len = 0;
	vec_add(&request->inputs, request->data);
	if (!request->records)
		request_take(request, "memory");
}

static void choose_inputs(struct request *request)
{
	bool attaches = find(request, "attach");

	if ((request->inputs.len > 0) + (request->command.len > 0) + attaches > 1)
		cli_usage_error("give only one of a recording, --attach and a command to record");
	if (request->compared[OLD] &&
	    (request->inputs.len || request->command.len || attaches || request->old))
		cli_usage_error("--compare records both sides, so it takes no other input; put "
				"each command in quotes");
	request->records = request->command.len || attaches || request->compared[OLD];
	if (!request->inputs.len)
		choose_data(request);
}

static void choose_runs(struct request *request)
{
	const struct given *given = find(request, "runs");
	const char *count =
		text_or(request_take(request, "runs"), find(request, "count") ? "1" : DEFAULT_RUNS);

	if (!given && !request->compared[OLD])
		return;
	if (!str_to_dec(str_of(count), &request->runs) || !request->runs)
		cli_usage_error("--runs: '%s' is not a whole number from 1 up", count);
	if (request->records && find(request, "data"))
		cli_usage_error(
			"--data: repeated runs keep no recording; save them with --format tsv");
	if (find(request, "attach") && !find(request, "for"))
		cli_usage_error("--runs with --attach needs --for");
	if (given && !request->records && count != given->row->alone &&
	    request->runs != request->inputs.len)
		cli_usage_error("--runs %" PRIu64 " needs a command to record, or that many inputs",
				request->runs);
}

static bool is_given(const struct request *request, const char *name)
{
	return text_is(name, "diff") ? request->is_diff : find(request, name) != NULL;
}

void request_want_causes(struct request *request)
{
	if ((request->traits & (NEEDS_SOURCE | DIFFS)) == NEEDS_SOURCE && !find(request, "fold"))
		request->traits =
			(request->traits | FOLLOWS_WAKES | NEEDS_SAMPLES) & ~(unsigned)FOLDS;
}

static void gather_traits(struct request *request)
{
	request->traits = request->format->traits;
	if (request->compared[OLD] && !find(request, "runs") && !find(request, "count"))
		request->traits |= RUNS_UNTIL_CLEAR;
	vec_each(given, &request->options) {
		const struct option_row *row = given->row;

		if (given->is_replaced)
			continue;
		if (row->needs && !is_given(request, row->needs))
			cli_usage_error("--%s needs --%s", row->spec.name, row->needs);
		request->traits |= row->traits;
	}
	if ((request->traits & COUNTS_WAITS) && !find(request, "wall"))
		add_option(request, row_of("--wall", &(const char *){ NULL }), NULL);
	if ((request->traits & (FOLLOWS_WAKES | FOLDS)) == (FOLLOWS_WAKES | FOLDS))
		cli_usage_error(
			"--critical and --stalls need the times that --fold drops; leave it out");
	if (request->traits & COUNTS_WAITS)
		request_want_causes(request);
	if (find(request, "for") && !find(request, "attach") &&
	    !(request->traits & RUNS_UNTIL_CLEAR))
		cli_usage_error("--for needs --attach, or --compare without --runs and --count");
	if ((request->traits & (COUNTS_WAITS | GATES | SELECTS)) == (COUNTS_WAITS | GATES) &&
	    find(request, "for") && find(request, "attach"))
		cli_usage_error("a gate under --wall judges how long the program took, which --for "
				"fixes; record a command, or pick the work with --focus");
	if ((request->traits & COUNTS_EXACTLY) &&
	    (find(request, "attach") || find(request, "wall")))
		cli_usage_error("--count starts a command and counts its instructions, so it takes "
				"neither --attach nor --wall");
	if ((request->traits & SAMPLES_HEAP) &&
	    ((request->traits & (COUNTS_EXACTLY | COUNTS_WAITS | NEEDS_PERF)) ||
	     find(request, "attach")))
		cli_usage_error(
			"--memory starts a command and records its allocations alone, so it takes "
			"none of --attach, --wall, --count, --record-event and --call-graph");
	if (request->traits & NEEDS_LOOPS)
		request->traits &= ~(unsigned)SUMMARIZES;
	/* Folding spares every stage from copying single samples. */
	if (!(request->traits & NEEDS_SAMPLES))
		request->traits |= FOLDS;
	if (request->inputs.len > 1)
		request->traits |= MERGES;
}

void request_parse(struct request *request, int argc, char **argv)
{
	parse_words(request, argc, argv);
	request->is_dry = request_take(request, "dry-run");
	request->may_page = !request_take(request, "no-pager");
	request->old = as_operand(request_take(request, "diff"));
	request->is_diff = request_take(request, "compare") || request->old;
	choose_format(request);
	choose_inputs(request);
	choose_runs(request);
	gather_traits(request);
}

void request_imply(struct request *request, const char *name, const char *value)
{
	const char *none;
	const struct option_row *row = row_of(intern_printf("--%s", name), &none);

	add_option(request, row, value);
	request->traits |= row->traits;
	choose_data(request);
}

static void add_words(const struct option_row *row, const char *value, enum program program,
		      struct strings *argv)
{
	vec_add(argv, program == PERF && row->spelling ? row->spelling
						       : intern_printf("--%s", row->spec.name));
	if (value)
		vec_add(argv, value);
}

void request_pass_on(struct request *request, enum program program, struct strings *argv)
{
	/* Functions that were picked by name are all disassembled; under --loops, --top counts
	 * loops. */
	unsigned withheld =
		program == ASMANNOT && (request->traits & (PICKS_FUNCTIONS | NEEDS_LOOPS))
			? LIMITS_ROWS
			: 0;

	for (const struct option_row *row = option_rows; row->spec.name; row++)
		if (row->preset && program == PERF && !find(request, row->spec.name))
			add_words(row, row->preset, program, argv);
	vec_each(given, &request->options) {
		if (given->is_replaced || !(given->row->programs & TO(program)) ||
		    (given->row->traits & withheld))
			continue;
		/* A runtime's sampler has elapsed time, but no waits for the reader to add. */
		if (request->runtime && program == PERF_DUMP2TSV &&
		    (given->row->traits & COUNTS_WAITS))
			continue;
		add_words(given->row, given->value, program, argv);
		given->is_used = true;
	}
	program_add_implied(program, request->traits, argv);
}

static void check_value(const struct request *request, const struct given *given)
{
	const struct option_row *row = given->row;
	const char *wanted, *fault;

	if (!*given->value)
		wanted = "a value";
	else if (row->check)
		wanted = row->check(str_of(given->value));
	else
		wanted = cli_check_value(&row->spec, given->value);
	if (!wanted)
		return;
	fault = intern_printf("--%s: '%s' is not %s", row->spec.name, given->value, wanted);
	if (!request->is_dry || row->check)
		cli_usage_error("%s", fault);
	msg_warn("%s; the printed command will fail", fault);
}

static void warn_unused(const struct request *request, const struct given *given)
{
	const char *name = given->row->spec.name;
	const char *words = given->value ? intern_printf("%s %s", name, given->value) : name;

	if (given->is_replaced)
		msg_warn("--%s is ignored: only the last --%s counts; give one", words, name);
	else if (option_is_for_samplers(given->row) && request->records)
		msg_warn("--%s is ignored: %s; leave it out", words,
			 request->traits & COUNTS_EXACTLY ? "--count takes no samples"
			 : request->traits & SAMPLES_HEAP ? "--memory takes no samples of time"
							  : "perf makes this recording");
	else if (option_is_for_samplers(given->row) || text_is(name, "data") ||
		 text_is(name, "count") || text_is(name, "memory") || text_is(name, "native"))
		msg_warn("--%s is ignored: nothing is being recorded; leave it out", words);
	else
		msg_warn("--%s is ignored: it has no effect on %s as %s; leave it out", words,
			 request->is_diff ? "this diff" : "this report", request->format->name);
}

void request_review(const struct request *request)
{
	vec_each(given, &request->options)
		if (given->is_used && !given->is_replaced && given->value)
			check_value(request, given);
	vec_each(given, &request->options)
		if (!given->is_used)
			warn_unused(request, given);
}

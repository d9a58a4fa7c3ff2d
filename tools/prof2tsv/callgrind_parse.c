#include "callgrind_parse.h"

#include <inttypes.h>

#include "common/base/msg.h"
#include "common/stream/profile_file.h"

#define CURE "; the file is cut or damaged, so copy or record it again"
#define fault(parser, ...) msg_error_at((parser)->in->name, (parser)->in->line, __VA_ARGS__)

enum position { INSTR, BLOCK, LINE, POSITIONS };
enum name_kind { OBJECT, SOURCE, FUNCTION, NAME_KINDS };
enum creator { UNNAMED, VALGRIND, HOTLINES, BY_FUNCTION, OTHER };

/* These time whole calls, and put a function's own cost on its first line. */
static const struct {
	const char *key, *start, *name;
} function_timers[] = {
	{ "creator", "xdebug", "Xdebug" },
	{ "creator", "yappi", "yappi" },
	{ "event", "ns : Nanoseconds", "pyprof2calltree" },
};

/* The names that "(ID) NAME" has defined. */
struct names {
	struct numbering ids;
	struct strings texts;
	uint32_t last_read; /* an index, or NO_INDEX for a name without an id */
};

/* One table of costs, under its own line of events. */
struct part {
	size_t columns;
	uint32_t events[CALLGRIND_MAX_EVENTS];
	uint64_t sums[CALLGRIND_MAX_EVENTS];
	const char *summary; /* if it came before the costs */
	bool has_costs, is_closed;
};

/*
 * In a dump of several threads callgrind may leave out a callee's file, so a call is tied to its
 * function by the id of the name, once the part has given all its functions.
 */
struct named_call {
	size_t cost;
	uint32_t name;
};

struct parser {
	struct callgrind *profile;
	struct input *in;
	enum creator creator;
	struct names names[NAME_KINDS], long_events;
	struct part part;
	bool has[POSITIONS];
	uint64_t last[POSITIONS];
	struct callgrind_place place;
	struct callgrind_call call;
	const char *called_file;
	uint64_t caller, callee; /* keys */
	bool is_inner;
	VEC(uint64_t) function_keys; /* of this part, by the index of the name; 0 if none */
	VEC(struct named_call) named_calls;
	bool in_call; /* the next cost is that of a call */
	bool has_function, names_positions, in_header;
};

/* Cachegrind does not sign its files. Unlike other programs, it names no positions either. */
static bool is_cachegrind(const struct parser *parser)
{
	return parser->creator == UNNAMED && !parser->names_positions && parser->profile->command;
}

static struct str take_word(struct str *text)
{
	struct str word = { text->at, 0 };

	while (word.len < text->len && !is_blank(text->at[word.len]))
		word.len++;
	*text = str_trim_start(str_from(*text, word.len));
	return word;
}

static bool to_number(struct str word, uint64_t *number)
{
	return str_starts(word, "0x") ? str_to_hex(word, number) : str_to_dec(word, number);
}

static void define_name(struct names *names, uint64_t id, const char *name)
{
	uint32_t index = numbering_intern(&names->ids, id);

	vec_extend(&names->texts, index + 1);
	names->texts.at[index] = name;
}

/* Reads "NAME", "(ID) NAME" or "(ID)". */
static int read_name(struct parser *parser, enum name_kind kind, struct str text, const char **name)
{
	struct names *names = &parser->names[kind];
	struct str rest = text;
	uint64_t id;
	bool has_id = str_skip(&rest, "(") && str_take_dec(&rest, &id) && str_skip(&rest, ")");

	if (!has_id)
		*name = intern(text);
	else if (rest.len)
		define_name(names, id, *name = intern(str_trim_start(rest)));
	else if (numbering_find(&names->ids, id) != NO_INDEX)
		*name = names->texts.at[numbering_find(&names->ids, id)];
	else
		return fault(parser, "no name has the id (%" PRIu64 ")" CURE, id);
	names->last_read = has_id ? numbering_find(&names->ids, id) : NO_INDEX;
	if (!**name || text_is(*name, "???"))
		*name = NULL;
	return 0;
}

/* The inner calls of a recursion are named f'2. */
static const char *without_depth(const char *function)
{
	struct str name = text_bytes(function);
	size_t mark = str_find_last(name, "'");
	uint64_t depth;

	return mark != NOT_FOUND && str_to_dec(str_from(name, mark + 1), &depth)
		       ? intern(str_first(name, mark))
		       : function;
}

/* Static functions may share a name. With its depth, a name also tells inner calls from outer. */
static uint64_t function_key(const char *object, const char *file, const char *name)
{
	const struct str parts[] = { text_bytes(object), text_bytes(file), text_bytes(name) };
	uint64_t hashes[COUNT_OF(parts)];

	for (size_t i = 0; i < COUNT_OF(parts); i++)
		hashes[i] = parts[i].len ? hash_bytes(parts[i].at, parts[i].len) : 0;
	return hash_bytes(hashes, sizeof(hashes)) >> 1;
}

/* Under --separate-callers the depth is not last: f'2'caller. */
static bool names_inner_call(const char *function)
{
	for (const char *mark = function; mark && (mark = strchr(mark, '\'')); mark++)
		if (is_digit(mark[1]) && mark[1] != '0')
			return true;
	return false;
}

/* Each of `positions` holds the last one, to which "+N", "-N" and "*" refer. */
static int take_positions(const struct parser *parser, struct str *text, uint64_t *positions)
{
	for (size_t i = 0; i < POSITIONS; i++) {
		struct str word, digits;
		uint64_t number;
		bool up, down;

		if (!parser->has[i] || str_is(digits = word = take_word(text), "*"))
			continue;
		up = str_skip(&digits, "+");
		down = !up && str_skip(&digits, "-");
		if (!to_number(digits, &number) ||
		    (up && __builtin_add_overflow(positions[i], number, &number)) ||
		    (down && __builtin_sub_overflow(positions[i], number, &number)))
			return fault(parser, "'%.*s' is not a line or an address" CURE,
				     STR_SHOWN(word));
		positions[i] = number;
	}
	return 0;
}

/* Costs that are left out at the end are 0. */
static int read_amounts(const struct parser *parser, struct str text, uint64_t *amounts)
{
	for (size_t i = 0; i < parser->part.columns; i++) {
		struct str word = take_word(&text);

		amounts[i] = 0;
		if (word.len && !str_is(word, ".") && !to_number(word, &amounts[i]))
			return fault(
				parser, "the cost '%.*s' is not a whole number from 0 up; %s",
				STR_SHOWN(word),
				word.at[0] == '-'
					? "to compare two profiles, give both to hotlines --diff"
					: "is the file damaged?");
	}
	return text.len ? fault(parser, "there are more costs than events" CURE) : 0;
}

static int add_cost(struct parser *parser, size_t column, uint64_t amount)
{
	uint32_t index = parser->part.events[column];
	struct callgrind_event *event = &parser->profile->events.at[index];

	vec_add(&parser->profile->costs,
		(struct callgrind_cost){
			parser->place, index, parser->is_inner, amount, parser->caller,
			parser->in_call ? parser->callee : NONE,
			parser->in_call && parser->has[INSTR] ? parser->call.address : NONE });
	if (parser->in_call) {
		vec_add(&parser->named_calls,
			(struct named_call){ parser->profile->costs.len - 1,
					     parser->names[FUNCTION].last_read });
		return 0;
	}
	if (__builtin_add_overflow(event->sum, amount, &event->sum) || event->sum == NONE)
		return fault(parser, "the sum of %s overflows 64 bits" CURE, event->name);
	parser->part.sums[column] += amount;
	return 0;
}

/* Beside a builtin, Xdebug writes the line that called it. */
static void place_by_function(struct callgrind_place *place)
{
	bool is_known = place->line != NONE && !text_is(place->file, "php:internal");

	place->first_line = is_known ? place->line : 0;
	place->line = NONE;
}

static int read_costs(struct parser *parser, struct str text)
{
	uint64_t amounts[CALLGRIND_MAX_EVENTS] = { 0 };

	if (!parser->part.columns || !parser->has_function)
		return fault(parser, "a cost comes before any %s line" CURE,
			     parser->part.columns ? "fn=" : "events:");
	if (take_positions(parser, &text, parser->last) < 0 ||
	    read_amounts(parser, text, amounts) < 0)
		return -1;
	parser->part.is_closed = false;
	parser->part.has_costs = true;
	parser->place.line = parser->has[LINE] && parser->last[LINE] ? parser->last[LINE] : NONE;
	parser->place.address = parser->has[INSTR] ? parser->last[INSTR] : NONE;
	if (parser->creator == BY_FUNCTION)
		place_by_function(&parser->place);
	for (size_t i = 0; i < parser->part.columns; i++)
		if (amounts[i] && add_cost(parser, i, amounts[i]) < 0)
			return -1;
	parser->in_call = false;
	return 0;
}

/* "COUNT TARGET". Later positions do not refer to the target. */
static int read_call(struct parser *parser, struct str text)
{
	uint64_t target[POSITIONS];

	parser->call.object = text_or(parser->call.object, parser->place.object);
	parser->callee =
		function_key(parser->call.object, text_or(parser->called_file, parser->place.file),
			     parser->call.function);
	take_word(&text);
	memcpy(target, parser->last, sizeof(target));
	if (parser->has[INSTR]) {
		if (take_positions(parser, &text, target) < 0)
			return -1;
		parser->call.address = target[INSTR];
		vec_add(&parser->profile->calls, parser->call);
	}
	parser->call.object = parser->called_file = NULL;
	parser->in_call = true;
	return 0;
}

static void key_function(struct parser *parser)
{
	const struct callgrind_place *place = &parser->place;
	uint32_t name = parser->names[FUNCTION].last_read;

	parser->caller = function_key(place->object, place->file, place->function);
	parser->is_inner = names_inner_call(place->function);
	if (name == NO_INDEX)
		return;
	vec_extend(&parser->function_keys, name + 1);
	parser->function_keys.at[name] = parser->caller;
}

static void tie_calls(struct parser *parser)
{
	vec_each(call, &parser->named_calls)
		if (call->name < parser->function_keys.len && parser->function_keys.at[call->name])
			parser->profile->costs.at[call->cost].callee =
				parser->function_keys.at[call->name];
	parser->named_calls.len = parser->function_keys.len = 0;
}

static int read_function(struct parser *parser, struct str text)
{
	struct callgrind_place *place = &parser->place;

	if (read_name(parser, FUNCTION, text, &place->function) < 0)
		return -1;
	key_function(parser);
	/* Code without a symbol goes by its address, which any edit would turn into a new name. */
	place->function = str_starts(text_bytes(place->function), "0x0000")
				  ? NULL
				  : without_depth(place->function);
	place->function_file = place->file;
	parser->has_function = true;
	return 0;
}

static int read_called(struct parser *parser, enum name_kind kind, struct str text,
		       const char **name)
{
	if (read_name(parser, kind, text, name) < 0)
		return -1;
	/* NULL would stand for the caller's. */
	*name = text_or(*name, intern_text(""));
	return 0;
}

/* A line "KEY=VALUE". */
static int read_setting(struct parser *parser, struct str key, struct str value)
{
	const char *unused;

	if (str_is(key, "ob"))
		return read_name(parser, OBJECT, value, &parser->place.object);
	if (str_is(key, "fl") || str_is(key, "fi") || str_is(key, "fe"))
		return read_name(parser, SOURCE, value, &parser->place.file);
	if (str_is(key, "fn"))
		return read_function(parser, value);
	if (str_is(key, "cob"))
		return read_called(parser, OBJECT, value, &parser->call.object);
	if (str_is(key, "cfl") || str_is(key, "cfi"))
		return read_called(parser, SOURCE, value, &parser->called_file);
	if (str_is(key, "jfi"))
		return read_name(parser, SOURCE, value, &unused);
	if (str_is(key, "cfn") || str_is(key, "jfn") || str_is(key, "frfn"))
		return read_name(parser, FUNCTION, value, &parser->call.function);
	if (str_is(key, "calls"))
		return read_call(parser, value);
	if (str_is(key, "jump") || str_is(key, "jcnd") || str_is(key, "rec"))
		return 0;
	return fault(parser, "'%.*s=' is not of the callgrind format" CURE, STR_SHOWN(key));
}

static int check_sums(struct parser *parser, struct str text)
{
	struct part *part = &parser->part;
	uint64_t stated[CALLGRIND_MAX_EVENTS] = { 0 };

	if (read_amounts(parser, text, stated) < 0)
		return -1;
	for (size_t i = 0; i < part->columns; i++)
		if (stated[i] != part->sums[i])
			return fault(parser,
				     "the costs of %s add up to %" PRIu64
				     ", but the file states %" PRIu64 CURE,
				     parser->profile->events.at[part->events[i]].name,
				     part->sums[i], stated[i]);
	part->is_closed = true;
	return 0;
}

/* Only where we know how a program ends its files can we tell that one was cut. */
static int end_part(struct parser *parser)
{
	const struct part *part = &parser->part;

	tie_calls(parser);
	if (!part->columns || part->is_closed)
		return 0;
	if (parser->creator == HOTLINES)
		return check_sums(parser, text_bytes(part->summary));
	if (parser->creator == VALGRIND || is_cachegrind(parser))
		return fault(parser, "the costs end without their %s line" CURE,
			     parser->creator == VALGRIND ? "totals:" : "summary:");
	return 0;
}

/* Our own export shortens the names of events, and gives them in full as "event: SHORT : LONG". */
static const char *event_name(const struct parser *parser, struct str word)
{
	uint32_t index = numbering_find(&parser->long_events.ids, pointer_key(intern(word)));

	return index == NO_INDEX ? intern(word) : parser->long_events.texts.at[index];
}

static void read_long_event(struct parser *parser, struct str text)
{
	const char *name = intern(take_word(&text));

	if (parser->creator == HOTLINES && str_skip(&text, ": "))
		define_name(&parser->long_events, pointer_key(name), intern(text));
}

static int add_column(struct parser *parser, const char *name)
{
	struct callgrind *profile = parser->profile;
	struct part *part = &parser->part;
	uint32_t index = 0;

	while (index < profile->events.len && profile->events.at[index].name != name)
		index++;
	if (index == CALLGRIND_MAX_EVENTS || part->columns == CALLGRIND_MAX_EVENTS)
		return fault(parser, "the events pass the limit of %d; is this the right file?",
			     CALLGRIND_MAX_EVENTS);
	if (index == profile->events.len)
		vec_add(&profile->events, (struct callgrind_event){ name, true });
	/* --collect-systime adds times. */
	profile->events.at[index].is_exact &=
		(parser->creator == VALGRIND || is_cachegrind(parser)) && !strstr(name, "Time");
	part->events[part->columns++] = index;
	return 0;
}

static int begin_part(struct parser *parser, struct str events)
{
	if (end_part(parser) < 0)
		return -1;
	parser->part = (struct part){ 0 };
	parser->place = (struct callgrind_place){ 0 };
	parser->has_function = parser->in_header = false;
	memset(parser->last, 0, sizeof(parser->last));
	while (events.len)
		if (add_column(parser, event_name(parser, take_word(&events))) < 0)
			return -1;
	return parser->part.columns ? 0 : fault(parser, "events: names none" CURE);
}

static int read_position_names(struct parser *parser, struct str text)
{
	static const char *const names[] = { [INSTR] = "instr", [BLOCK] = "bb", [LINE] = "line" };

	parser->names_positions = true;
	for (size_t i = 0; i < POSITIONS; i++) {
		parser->has[i] = str_skip(&text, names[i]);
		text = str_trim_start(text);
	}
	if (text.len || !(parser->has[INSTR] || parser->has[LINE]))
		return fault(parser, "positions: must be instr, line or both" CURE);
	return 0;
}

static void note_function_timer(struct parser *parser, struct str key, struct str value)
{
	if (parser->creator != UNNAMED && parser->creator != OTHER)
		return;
	for (size_t i = 0; i < COUNT_OF(function_timers); i++)
		if (str_is(key, function_timers[i].key) &&
		    str_starts(value, function_timers[i].start)) {
			parser->creator = BY_FUNCTION;
			parser->profile->times_functions = function_timers[i].name;
		}
}

/* A line "KEY: VALUE". Unknown keys are allowed. */
static int read_header(struct parser *parser, struct str key, struct str value)
{
	if (str_is(key, "events"))
		return begin_part(parser, value);
	if (str_is(key, "positions"))
		return read_position_names(parser, value);
	if (str_is(key, "totals") || (str_is(key, "summary") && is_cachegrind(parser)))
		return parser->part.has_costs || parser->creator == VALGRIND
			       ? check_sums(parser, value)
			       : 0;
	if (str_is(key, "creator")) {
		if (end_part(parser) < 0)
			return -1;
		parser->part.is_closed = parser->in_header = true;
		parser->creator = str_starts(value, "callgrind-") ? VALGRIND
				  : str_starts(value, "hotlines") ? HOTLINES
								  : OTHER;
		parser->profile->has_file_addresses = parser->creator != OTHER;
	} else if (str_is(key, "summary")) {
		parser->part.summary = intern(value);
	} else if (str_is(key, "event")) {
		read_long_event(parser, value);
	} else if (str_is(key, "cmd") && !parser->profile->command) {
		/* The program alone: its arguments may hold secrets. */
		parser->profile->command = intern(str_cut(&value, ' '));
	}
	note_function_timer(parser, key, value);
	return 0;
}

static int read_lost_processes(struct parser *parser, struct str text)
{
	uint64_t *sum = &parser->profile->lost_processes, count;

	if (!str_to_dec(text, &count) || __builtin_add_overflow(*sum, count, sum))
		return fault(parser, "'%.*s' is not a count of processes" CURE, STR_SHOWN(text));
	return 0;
}

static int read_line(struct parser *parser, struct str line)
{
	struct str key = { line.at, 0 }, value;

	if (str_skip(&line, LOST_PROCESSES_MARK))
		return read_lost_processes(parser, line);
	/* Xdebug writes that line before each profile that it appends. */
	if (!line.len || line.at[0] == '#' || str_starts(line, "==== NEW PROFILING FILE"))
		return 0;
	if (is_digit(line.at[0]) || line.at[0] == '+' || line.at[0] == '-' || line.at[0] == '*')
		return parser->in_header ? 0 : read_costs(parser, line);
	if (parser->in_call)
		return fault(parser, "the call above lacks its line of costs" CURE);
	while (key.len < line.len && is_word(line.at[key.len]))
		key.len++;
	value = str_from(line, key.len);
	if (str_skip(&value, ":"))
		return read_header(parser, key, str_trim_start(value));
	/* A command that holds a newline goes on over several lines. */
	if (parser->in_header)
		return 0;
	if (str_skip(&value, "="))
		return read_setting(parser, key, str_trim_start(value));
	return fault(parser, "'%.*s' is not of the callgrind format" CURE, STR_SHOWN(line));
}

static bool has_own_costs(const struct callgrind *profile)
{
	return vec_any(event, &profile->events, event->sum);
}

static int read_lines(struct parser *parser)
{
	struct str line;
	int rc;

	while ((rc = input_line(parser->in, &line)) > 0)
		if (read_line(parser, str_trim(line)) < 0)
			return -1;
	if (rc < 0)
		return -1;
	if (parser->in_call || parser->in_header)
		return fault(parser, "the file ends inside a %s" CURE,
			     parser->in_call ? "call" : "header");
	if (end_part(parser) < 0)
		return -1;
	if (!has_own_costs(parser->profile))
		return msg_error("%s: holds no costs; was anything run and collected?",
				 parser->in->name);
	return 0;
}

int callgrind_parse(struct callgrind *profile, struct input *in)
{
	struct parser parser = { profile, in, .has[LINE] = true };

	return read_lines(&parser);
}

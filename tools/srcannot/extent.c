#include "extent.h"

#include "common/cost/funcname.h"
#include "lexer.h"

/* A function's head is all that comes before the opening brace of its body. */
enum { HEAD_MAX_LINES = 60, BODY_MAX_LINES = 30000 };

/* How far the reading of one function has come. */
struct scan {
	struct lexer lexer;
	bool is_closure;      /* its body may lie inside another call's parentheses */
	bool in_initializers; /* after the colon of "T() : a{1}, b{2} {" */
	bool in_value;        /* the outermost open brace is an initializer's, not the body's */
	bool any_brace, ended;
	long braces;      /* how many are open */
	long parentheses; /* the same for ( and [, in the head only */
};

/* An initializer's brace follows a name. The body's follows ")", "}" or "...", or starts a line. */
static bool opens_value(const struct scan *scan, struct str before)
{
	before = str_trim(before);
	return scan->in_initializers && before.len && !str_ends_in_any(before, ")}.");
}

static void open_brace(struct scan *scan, struct str before)
{
	if (!scan->braces)
		scan->in_value = opens_value(scan, before);
	scan->braces++;
	scan->any_brace = true;
}

/* After a TypeScript return type such as Promise<{ a: T }>, the body is yet to come. */
static bool head_goes_on(struct str after)
{
	return str_ends_in_any(str_first(str_trim_start(after), 1), ",{>[|");
}

static void close_brace(struct scan *scan, struct str after)
{
	if (scan->braces)
		scan->braces--;
	if (!scan->braces)
		scan->ended = scan->is_closure || !(scan->in_value || head_goes_on(after));
}

static bool starts_initializers(const struct scan *scan, const struct punctuation *colon)
{
	struct str before = str_trim(colon->before);

	return !scan->lexer.is_script && !str_starts(colon->after, ":") &&
	       (!before.len || str_ends(before, ")") || str_ends(before, "noexcept"));
}

static void take_in_body(struct scan *scan, const struct punctuation *found)
{
	if (found->mark == '{')
		open_brace(scan, found->before);
	else if (found->mark == '}')
		close_brace(scan, found->after);
}

static void take_in_head(struct scan *scan, const struct punctuation *found)
{
	char mark = found->mark;

	if (mark == '(' || mark == '[')
		scan->parentheses++;
	else if (mark == ')' || mark == ']')
		scan->parentheses--;
	if (scan->parentheses > 0 && !scan->is_closure)
		return; /* a default argument, or destructuring */
	if (mark == '{' || mark == '}')
		take_in_body(scan, found);
	else if (mark == ':')
		scan->in_initializers |= starts_initializers(scan, found);
	else if (mark == ';' || scan->parentheses < 0)
		scan->ended = true; /* it has no braces, as in f(x => x + 1) */
}

static void scan_line(struct scan *scan, struct str line)
{
	struct punctuation found;

	lexer_start_line(&scan->lexer, line);
	while (!scan->ended && lexer_next(&scan->lexer, &found)) {
		if (scan->braces)
			take_in_body(scan, &found);
		else
			take_in_head(scan, &found);
	}
}

/* As g++, rustc, clang and JavaScript name them. */
static bool names_closure(const char *name)
{
	return strstr(name, "{lambda") || strstr(name, "{closure") || strstr(name, "$_") ||
	       text_is(name, "operator()") || text_is(name, "(anonymous)");
}

uint64_t extent_last_line(const struct text *text, const char *function, uint64_t first)
{
	struct scan scan = { .lexer.is_script = text->is_script,
			     .is_closure = names_closure(funcname_last(function)) ||
					   names_closure(funcname_plain(function)) };

	for (uint64_t number = first; number <= text_line_count(text); number++) {
		if (number - first >= (scan.any_brace ? BODY_MAX_LINES : HEAD_MAX_LINES))
			break;
		scan_line(&scan, text_line(text, number));
		if (scan.ended)
			return number;
	}
	return first;
}

/* The name as a whole word before its parameters, on a line that is no call or declaration. */
static bool may_define(struct str line, const char *name)
{
	size_t at = str_find(line, name);
	struct str after;

	if (at == NOT_FOUND || (at && is_word(line.at[at - 1])) || str_ends(str_trim(line), ");"))
		return false;
	after = str_trim_start(str_from(line, at + strlen(name)));
	return str_starts(after, "(") || str_starts(after, "<");
}

uint64_t extent_first_line(const struct text *text, const char *function, uint64_t inside)
{
	const char *name = funcname_last(function);

	for (uint64_t number = MIN(inside, text_line_count(text));
	     number && inside - number < BODY_MAX_LINES; number--) {
		struct str line = text_line(text, number);

		if (may_define(line, name) && extent_last_line(text, function, number) >= inside)
			return number;
		if (number < inside && str_starts(line, "}"))
			break; /* the end of the function above */
	}
	return inside;
}

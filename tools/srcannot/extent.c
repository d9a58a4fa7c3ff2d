/* A function's first and last line, from its braces. Declared in text.h. */
#include "common/cost/funcname.h"
#include "text.h"

enum { HEAD_MAX_LINES = 60, BODY_MAX_LINES = 30000, LINE_SCANNED_MAX = 4096, RAW_MARK_MAX = 18 };

struct scan {
	const struct text *text;
	bool is_closure; /* its body may lie inside another call's parentheses */
	bool in_comment, in_template, opened, ended;
	bool in_initializers; /* after the colon of "T() : a{1}, b{2} {" */
	bool in_value;        /* the open brace is one of those, not the body's */
	const char *raw_end;  /* inside a raw string, what closes it */
	const char *line_start;
	long braces, parentheses;
	long skipped_ifs; /* above 0 inside an #else branch, whose braces repeat the first's */
};

/* The length of the literal that starts the text, or 1 for a lone quote such as Rust's 'a. */
static size_t literal_length(const struct scan *scan, struct str rest)
{
	bool character = rest.at[0] == '\'' && !scan->text->quotes_strings;

	if (character && rest.len > 2 && rest.at[1] != '\\' && rest.at[2] != '\'')
		return 1;
	for (size_t i = 1; i < rest.len; i += 1 + (rest.at[i] == '\\'))
		if (rest.at[i] == rest.at[0])
			return i + 1;
	return 1;
}

static void close_brace(struct scan *scan, struct str after)
{
	if (scan->braces && --scan->braces)
		return;
	after = str_trim_start(after);
	/* After a TypeScript return type such as Promise<{ a: T }>, the body is yet to come. */
	scan->ended = scan->is_closure ||
		      !(scan->in_value || (after.len && strchr(",{>[|", after.at[0])));
}

/* What stands on the line before the character that starts `rest`. */
static struct str before(const struct scan *scan, struct str rest)
{
	return (struct str){ scan->line_start, (size_t)(rest.at - scan->line_start) };
}

static bool ends_in_any(struct str text, const char *characters)
{
	return text.len && strchr(characters, text.at[text.len - 1]);
}

/* If the quote opens R"x(...)x" or Rust's r#"..."#, what closes it; otherwise NULL. */
static const char *raw_string_end(const struct scan *scan, struct str rest)
{
	struct str lead = before(scan, rest), hashes = lead;
	size_t open = str_find(str_first(rest, RAW_MARK_MAX), "(");

	if (str_ends(lead, "R") && open != NOT_FOUND)
		return intern_printf(")%.*s\"", (int)open - 1, rest.at + 1);
	while (str_chop(&lead, "#"))
		continue;
	hashes = str_from(hashes, lead.len);
	return hashes.len && str_ends(lead, "r") ? intern_printf("\"%.*s", STR_SHOWN(hashes))
						 : NULL;
}

/* The length of the JavaScript regular expression that starts the text, or 1 for a division. */
static size_t pattern_length(const struct scan *scan, struct str rest)
{
	struct str lead = str_trim_end(before(scan, rest));
	bool in_class = false;

	if (!ends_in_any(lead, "(,=:[!&|?") && !str_ends(lead, "return"))
		return 1;
	for (size_t i = 1; i < rest.len; i += 1 + (rest.at[i] == '\\')) {
		in_class = rest.at[i] == '[' || (in_class && rest.at[i] != ']');
		if (rest.at[i] == '/' && !in_class)
			return i + 1;
	}
	return 1;
}

static void scan_punctuation(struct scan *scan, struct str rest)
{
	struct str lead = before(scan, rest);
	bool in_head = !scan->braces;
	char c = rest.at[0];

	if (in_head && (c == '(' || c == '[' || c == ')' || c == ']'))
		scan->parentheses += c == '(' || c == '[' ? 1 : -1;
	if (in_head && scan->parentheses > 0 && !scan->is_closure)
		return; /* a default argument, or destructuring */
	if (c == '{') {
		if (in_head)
			scan->in_value = scan->in_initializers &&
					 !ends_in_any(str_trim_end(lead), ")}.") &&
					 str_trim(lead).len;
		scan->braces++;
		scan->opened = true;
	} else if (c == '}') {
		close_brace(scan, str_from(rest, 1));
	} else if (in_head && c == ':') {
		lead = str_trim(lead);
		scan->in_initializers |=
			!scan->text->quotes_strings && !str_starts(rest, "::") &&
			(!lead.len || str_ends(lead, ")") || str_ends(lead, "noexcept"));
	} else if (in_head && (c == ';' || scan->parentheses < 0)) {
		scan->ended = true;
	}
}

static const bool matters[256] = {
	['{'] = 1, ['}'] = 1, ['('] = 1, [')'] = 1,  ['['] = 1, [']'] = 1,  [';'] = 1,
	['/'] = 1, ['*'] = 1, ['"'] = 1, ['\''] = 1, ['`'] = 1, ['\\'] = 1, [':'] = 1
};

static void scan_code(struct scan *scan, struct str rest)
{
	while (rest.len && !scan->ended) {
		size_t len = 1;

		if (scan->raw_end) {
			len = str_find(rest, scan->raw_end);
			if (len == NOT_FOUND)
				return;
			len += strlen(scan->raw_end);
			scan->raw_end = NULL;
		} else if (!matters[(unsigned char)rest.at[0]]) {
			while (len < rest.len && !matters[(unsigned char)rest.at[len]])
				len++;
		} else if (scan->in_comment) {
			scan->in_comment = !str_starts(rest, "*/");
			len = scan->in_comment ? 1 : 2;
		} else if (scan->in_template || (rest.at[0] == '`' && scan->text->quotes_strings)) {
			scan->in_template ^= rest.at[0] == '`';
			len += rest.at[0] == '\\';
		} else if (str_starts(rest, "//")) {
			return;
		} else if (str_starts(rest, "/*")) {
			scan->in_comment = true;
			len = 2;
		} else if (rest.at[0] == '/') {
			len = scan->text->quotes_strings ? pattern_length(scan, rest) : 1;
		} else if (rest.at[0] == '"' || rest.at[0] == '\'') {
			scan->raw_end = rest.at[0] == '"' ? raw_string_end(scan, rest) : NULL;
			len = scan->raw_end ? 1 : literal_length(scan, rest);
		} else {
			scan_punctuation(scan, rest);
		}
		rest = str_from(rest, len);
	}
}

static void scan_line(struct scan *scan, struct str line)
{
	struct str directive = str_trim_start(line);

	scan->line_start = line.at;
	if (scan->in_comment || scan->raw_end || scan->text->quotes_strings ||
	    !str_skip(&directive, "#")) {
		if (!scan->skipped_ifs)
			scan_code(scan, str_first(line, LINE_SCANNED_MAX));
		return;
	}
	directive = str_trim_start(directive);
	if (scan->skipped_ifs)
		scan->skipped_ifs += str_starts(directive, "if") - str_starts(directive, "endif");
	else
		scan->skipped_ifs = str_starts(directive, "el");
}

static bool is_closure(const char *function)
{
	return strstr(function, "{lambda") || strstr(function, "{closure") ||
	       strstr(function, "$_") || text_is(function, "operator()") ||
	       text_is(function, "(anonymous)");
}

uint64_t text_function_end(const struct text *text, const char *function, uint64_t first)
{
	struct scan scan = { text, is_closure(funcname_last(function)) ||
					   is_closure(funcname_plain(function)) };

	for (uint64_t number = first;
	     number <= text_line_count(text) &&
	     number - first < (scan.opened ? BODY_MAX_LINES : HEAD_MAX_LINES);
	     number++) {
		scan_line(&scan, text_line(text, number));
		if (scan.ended)
			return number;
	}
	return first;
}

static bool defines(struct str line, const char *name)
{
	size_t at = str_find(line, name);
	struct str after = str_trim_start(str_from(str_from(line, at), strlen(name)));

	return at != NOT_FOUND && (!at || !is_word(line.at[at - 1])) &&
	       (str_starts(after, "(") || str_starts(after, "<"));
}

uint64_t text_function_start(const struct text *text, const char *function, uint64_t inside)
{
	const char *name = funcname_last(function);

	for (uint64_t number = MIN(inside, text_line_count(text));
	     number && inside - number < BODY_MAX_LINES; number--) {
		struct str line = text_line(text, number);

		if (defines(line, name) && !str_ends(str_trim(line), ");") &&
		    text_function_end(text, function, number) >= inside)
			return number;
		if (number < inside && str_starts(line, "}"))
			break; /* the end of the function above */
	}
	return inside;
}

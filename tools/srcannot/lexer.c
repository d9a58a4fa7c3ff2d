#include "lexer.h"

#include "common/base/intern.h"

/* The rest of a longer line is not read. C++ allows 16 characters between R" and (. */
enum { LINE_MAX_BYTES = 4096, RAW_OPENER_MAX = 18 };

enum role { PLAIN, PUNCTUATION, OPENER };

static const unsigned char roles[256] = {
	['{'] = PUNCTUATION, ['}'] = PUNCTUATION, ['('] = PUNCTUATION, [')'] = PUNCTUATION,
	['['] = PUNCTUATION, [']'] = PUNCTUATION, [';'] = PUNCTUATION, [':'] = PUNCTUATION,
	['/'] = OPENER,      ['"'] = OPENER,      ['\''] = OPENER,     ['`'] = OPENER,
};

static struct str already_read(const struct lexer *lexer)
{
	return str_first(lexer->line, lexer->line.len - lexer->rest.len);
}

/* Each function named *_length measures what starts `rest`, and gives at least 1. */

static size_t plain_length(struct str rest)
{
	size_t len = 1;

	while (len < rest.len && roles[(unsigned char)rest.at[len]] == PLAIN)
		len++;
	return len;
}

/* A quote that nothing closes on its line stands alone. */
static size_t quoted_length(struct str rest)
{
	for (size_t i = 1; i < rest.len; i += rest.at[i] == '\\' ? 2 : 1)
		if (rest.at[i] == rest.at[0])
			return i + 1;
	return 1;
}

static size_t regex_length(struct str rest)
{
	bool in_brackets = false;

	for (size_t i = 1; i < rest.len; i += rest.at[i] == '\\' ? 2 : 1) {
		if (rest.at[i] == '[' || rest.at[i] == ']')
			in_brackets = rest.at[i] == '[';
		else if (rest.at[i] == '/' && !in_brackets)
			return i + 1;
	}
	return 1;
}

/* A slash starts a regular expression where a value is due, and divides anywhere else. */
static bool is_value_due(const struct lexer *lexer)
{
	struct str before = str_trim_end(already_read(lexer));

	return str_ends_in_any(before, "(,=:[!&|?") || str_ends(before, "return");
}

/* Rust's lifetime 'a, or the separator in C++'s 1'000. */
static bool is_lone_apostrophe(struct str rest)
{
	return rest.len > 2 && rest.at[1] != '\\' && rest.at[2] != '\'';
}

/* At a quote that opens C++'s R"x(...)x" or Rust's r#"..."#, what closes it; otherwise NULL. */
static const char *raw_string_closer(const struct lexer *lexer)
{
	struct str before = already_read(lexer), prefix = before, hashes;
	size_t open = str_find(str_first(lexer->rest, RAW_OPENER_MAX), "(");

	if (str_ends(before, "R") && open != NOT_FOUND)
		return intern_printf(")%.*s\"", (int)open - 1, lexer->rest.at + 1);
	while (str_chop(&prefix, "#"))
		continue;
	hashes = str_from(before, prefix.len);
	return hashes.len && str_ends(prefix, "r") ? intern_printf("\"%.*s", STR_SHOWN(hashes))
						   : NULL;
}

/* Each function named pass_* notes what it enters or leaves, and returns the bytes to move on by.
 */

static size_t pass_to_closer(struct lexer *lexer)
{
	size_t at = str_find(lexer->rest, lexer->closer), len = strlen(lexer->closer);

	if (at == NOT_FOUND)
		return lexer->rest.len;
	lexer->closer = NULL;
	return at + len;
}

static size_t pass_template(struct lexer *lexer)
{
	lexer->in_template = lexer->rest.at[0] != '`';
	return lexer->rest.at[0] == '\\' ? 2 : 1;
}

static size_t pass_slash(struct lexer *lexer)
{
	if (str_starts(lexer->rest, "//"))
		return lexer->rest.len;
	if (str_starts(lexer->rest, "/*")) {
		lexer->closer = "*/";
		return 2;
	}
	return lexer->is_script && is_value_due(lexer) ? regex_length(lexer->rest) : 1;
}

static size_t pass_code(struct lexer *lexer)
{
	struct str rest = lexer->rest;

	switch (rest.at[0]) {
	case '/':
		return pass_slash(lexer);
	case '`':
		lexer->in_template = lexer->is_script;
		return 1;
	case '"':
		lexer->closer = raw_string_closer(lexer);
		return lexer->closer ? 1 : quoted_length(rest);
	case '\'':
		return !lexer->is_script && is_lone_apostrophe(rest) ? 1 : quoted_length(rest);
	default:
		return plain_length(rest);
	}
}

bool lexer_next(struct lexer *lexer, struct punctuation *found)
{
	while (lexer->rest.len) {
		struct str rest = lexer->rest;

		if (lexer->closer) {
			lexer->rest = str_from(rest, pass_to_closer(lexer));
		} else if (lexer->in_template) {
			lexer->rest = str_from(rest, pass_template(lexer));
		} else if (roles[(unsigned char)rest.at[0]] != PUNCTUATION) {
			lexer->rest = str_from(rest, pass_code(lexer));
		} else {
			*found = (struct punctuation){ rest.at[0], already_read(lexer),
						       str_from(rest, 1) };
			lexer->rest = found->after;
			return true;
		}
	}
	return false;
}

static void follow_directive(struct lexer *lexer, struct str directive)
{
	if (!lexer->skipped_ifs)
		lexer->skipped_ifs = str_starts(directive, "el"); /* else, elif */
	else if (str_starts(directive, "if"))
		lexer->skipped_ifs++;
	else if (str_starts(directive, "endif"))
		lexer->skipped_ifs--;
}

void lexer_start_line(struct lexer *lexer, struct str line)
{
	struct str trimmed = str_trim_start(line);
	bool is_directive = !lexer->closer && !lexer->is_script && str_skip(&trimmed, "#");

	if (is_directive)
		follow_directive(lexer, str_trim_start(trimmed));
	lexer->line = str_first(line, is_directive || lexer->skipped_ifs ? 0 : LINE_MAX_BYTES);
	lexer->rest = lexer->line;
}

#include "folded_frame.h"

#include <ctype.h>
#include <inttypes.h>

#include "common/base/alloc.h"
#include "common/base/intern.h"

/* Removes ":LINE" if it is there. Line 0 is not known. */
static bool chop_line(struct str *text, uint64_t *line)
{
	size_t colon = str_find_last(*text, ":");
	uint64_t number;

	if (colon == NOT_FOUND || !str_to_dec(str_from(*text, colon + 1), &number) ||
	    number >= INT32_MAX)
		return false;
	text->len = colon;
	*line = number ? number : NONE;
	return true;
}

static bool is_source_file(struct str text)
{
	static const char *const endings[] = { ".py", ".pyx", ".rb",   ".php", ".lua", ".pl",
					       ".js", ".ts",  ".java", ".kt",  ".go",  ".rs",
					       ".c",  ".cc",  ".cpp",  ".cxx", ".h",   ".hpp",
					       ".S",  ".zig", NULL };

	for (const char *const *ending = endings; *ending; ending++)
		if (str_ends(text, *ending))
			return true;
	return str_starts(text, "<frozen ") || str_is(text, "<string>");
}

static bool is_library_file(struct str text)
{
	return str_ends(text, ".so") || str_has(text, ".so.");
}

/* Where the parenthesis that ends the text opens, or NOT_FOUND. */
static size_t last_group(struct str text)
{
	size_t depth = 0;

	if (!str_ends(text, ")"))
		return NOT_FOUND;
	for (size_t at = text.len; at--;)
		if (text.at[at] == ')')
			depth++;
		else if (text.at[at] == '(' && !--depth)
			return at;
	return NOT_FOUND;
}

/* py-spy: "NAME (FILE:LINE)", "NAME (FILE)" or "NAME (LIBRARY)". */
static bool parse_parenthesized(struct str text, struct folded_frame *frame)
{
	size_t open = last_group(text);
	struct str place;

	if (open == NOT_FOUND || !str_ends(str_first(text, open), " "))
		return false;
	place = str_from(str_first(text, text.len - 1), open + 1);
	frame->name = str_first(text, open - 1);
	if (chop_line(&place, &frame->line) || is_source_file(place))
		frame->file = place;
	else if (is_library_file(place))
		frame->object = place;
	return frame->file.len || frame->object.len;
}

/* rbspy: "NAME - FILE:LINE". Pyroscope: "FILE:LINE - NAME". */
static bool parse_dashed(struct str text, struct folded_frame *frame)
{
	size_t dash = str_find(text, " - ");
	struct str left, right;

	if (dash == NOT_FOUND)
		return false;
	left = str_first(text, dash);
	right = str_from(text, dash + strlen(" - "));
	if (chop_line(&right, &frame->line) || is_source_file(right) ||
	    str_is(right, "(unknown)")) {
		frame->name = left;
		if (!str_is(right, "(unknown)"))
			frame->file = right;
		return true;
	}
	frame->name = right;
	if (!chop_line(&left, &frame->line))
		return false;
	frame->file = left;
	return is_source_file(left);
}

/* stackcollapse-perf --srcline: "NAME:FILE:LINE". Austin: "FILE:NAME:LINE". */
static bool parse_colons(struct str text, struct folded_frame *frame)
{
	struct str left, right;
	size_t colon;

	if (!chop_line(&text, &frame->line) || (colon = str_find_last(text, ":")) == NOT_FOUND)
		return false;
	left = str_first(text, colon);
	right = str_from(text, colon + 1);
	frame->file = is_source_file(left) ? left : right;
	frame->name = is_source_file(left) ? right : left;
	/* V8's "JS:*NAME FILE:LINE" tells where a function starts, not what ran. */
	return is_source_file(left) || (is_source_file(right) && !str_has(right, " "));
}

/* async-profiler: "PACKAGE/CLASS.METHOD:LINE". Java names the file after the outermost class. */
static bool parse_java(struct str text, struct folded_frame *frame)
{
	struct str class;
	size_t last = 0;
	char *file;

	if (!chop_line(&text, &frame->line) || !str_has(text, ".") || str_has(text, ":") ||
	    str_has(text, " ") || is_source_file(text))
		return false;
	class = str_first(text, str_find_last(text, "."));
	class = str_cut(&class, '$');
	file = allocate(class.len + 1, 1);
	for (size_t i = 0; i < class.len; i++) {
		file[i] = (char)(class.at[i] == '.' ? '/' : class.at[i]);
		last = file[i] == '/' ? i + 1 : last;
	}
	frame->name = text;
	if (last < class.len && isupper((unsigned char)file[last]))
		frame->file = str_of(intern_printf("%.*s.java", (int)class.len, file));
	dispose(file);
	return frame->file.len;
}

/* DTrace, and async-profiler --lib: "OBJECT`NAME". */
static bool parse_object(struct str text, struct folded_frame *frame)
{
	frame->object = str_cut(&text, '`');
	frame->name = text;
	return frame->object.len && !str_has(frame->object, " ");
}

/* py-spy --subprocesses: 'process PID:"COMMAND"'. The arguments may hold secrets, and are dropped.
 */
static bool parse_process(struct str text, struct folded_frame *frame)
{
	uint64_t pid;

	if (!str_skip(&text, "process ") || !str_take_dec(&text, &pid) || !str_skip(&text, ":\""))
		return false;
	str_chop(&text, "\"");
	frame->name = str_of(
		intern_printf("process %" PRIu64 ":\"%s\"", pid, intern(str_cut(&text, ' '))));
	return true;
}

/* Removes a mark such as "_[k]", and returns its letter, or 0. */
static char chop_mark(struct str *text)
{
	if (text->len <= strlen("_[k]") || !str_starts(str_from(*text, text->len - 4), "_[") ||
	    !str_ends(*text, "]") || !strchr("kwij01", text->at[text->len - 2]))
		return 0;
	text->len -= 4;
	return text->at[text->len + 2];
}

/* As Java spells one. Capitals in the kernel's symbols come with an underscore, as in LZ4_count. */
static bool is_class(struct str name)
{
	size_t dot = str_find_last(name, ".");
	struct str last = dot == NOT_FOUND ? name : str_from(name, dot + 1);

	return str_ends(name, "[]") || str_has(name, "$$") ||
	       (last.len && isupper((unsigned char)last.at[0]) &&
		(dot != NOT_FOUND || !str_has(name, "_")));
}

/* async-profiler marks an allocated class _[i] if it fitted the thread's buffer, or else _[k]. */
bool folded_frame_is_inlined(struct str text)
{
	char mark = chop_mark(&text);

	return mark == 'i' || (mark == 'k' && is_class(text));
}

struct folded_frame folded_frame_parse(struct str text)
{
	static bool (*const forms[])(struct str,
				     struct folded_frame *) = { parse_process, parse_parenthesized,
								parse_dashed,  parse_colons,
								parse_java,    parse_object };
	struct folded_frame bare = { .line = NONE };

	for (char mark; (mark = chop_mark(&text));)
		bare.is_kernel |= mark == 'k' && !is_class(text);
	for (size_t i = 0; i < sizeof(forms) / sizeof(*forms); i++) {
		struct folded_frame frame = bare;

		if (forms[i](text, &frame) && frame.name.len) {
			frame.line = frame.file.len ? frame.line : NONE;
			return frame;
		}
	}
	bare.name = text;
	return bare;
}

#include "common/cost/funcname.h"

#include "common/base/buf.h"

static bool opens(char c)
{
	return c == '<' || c == '(' || c == '[' || c == '{';
}

static bool closes(struct str text, size_t at)
{
	char c = text.at[at];

	return c == ')' || c == ']' || c == '}' || (c == '>' && text.at[at - 1] != '-');
}

/* The length of the bracketed group that starts the text; all of it if the group never closes. */
static size_t group_length(struct str text)
{
	size_t depth = 1;

	for (size_t i = 1; i < text.len; i++) {
		depth += opens(text.at[i]);
		if (closes(text, i) && !--depth)
			return i + 1;
	}
	return text.len;
}

/* The length of a name such as "operator<<" or "operator new[]" at the start, or 0. */
static size_t operator_length(struct str text)
{
	struct str rest = text;

	if (!str_skip(&rest, "operator") || !rest.len || is_word(rest.at[0]))
		return 0;
	if (str_skip(&rest, "()") || str_skip(&rest, "[]"))
		return text.len - rest.len;
	if (rest.at[0] == ' ') {
		while (rest.len && rest.at[0] != '(' && rest.at[0] != '<')
			rest = str_from(rest, 1);
		return text.len - rest.len;
	}
	for (size_t len = 0; rest.len && len < 3 && strchr("+-*/%^&|~!=<>,", rest.at[0]); len++) {
		/* In "operator+<int>" the < opens template arguments. */
		if (len && rest.at[0] == '<' && rest.at[-1] != '<')
			break;
		rest = str_from(rest, 1);
	}
	return text.len - rest.len;
}

static void skip_qualifiers(struct str *rest)
{
	while (str_skip(rest, " const") || str_skip(rest, " volatile") || str_skip(rest, " &&") ||
	       str_skip(rest, " &"))
		continue;
}

/* Rust's "<Type as Trait>" comes to "Type". */
static void add_self_type(struct buf *plain, struct str group)
{
	struct str type = str_from(group, 1);

	while (str_skip(&type, "&") || str_skip(&type, "mut ") || str_skip(&type, "impl ") ||
	       str_skip(&type, "dyn "))
		continue;
	for (; type.len && !strchr("<> ", type.at[0]); type = str_from(type, 1))
		buf_char(plain, type.at[0]);
}

static void take_group(struct buf *plain, struct str *rest)
{
	struct str group = str_first(*rest, group_length(*rest)), before = buf_view(plain);
	bool starts_part = !before.len || str_ends(before, "::") || str_ends(before, ".") ||
			   str_ends(before, " ");

	*rest = str_from(*rest, group.len);
	if (str_starts(group, "{lambda") && !str_starts(group, "{lambda:"))
		buf_printf(plain, "{lambda%s",
			   intern(str_from(group, MIN(str_find_last(group, "#"), group.len - 1))));
	else if (group.at[0] == '<' && !before.len)
		add_self_type(plain, group);
	else if (group.at[0] == '<' && str_ends(before, "::"))
		plain->len -= 2; /* Rust's f::<T> */
	else if (group.at[0] == '(' && !starts_part)
		skip_qualifiers(rest);
	else if ((group.at[0] != '<' || starts_part) && !str_starts(group, "[abi:"))
		buf_str(plain, group);
}

void funcname_add_plain(struct buf *to, const char *function)
{
	struct str rest = str_of(function);
	/* Only the name of a template function has a return type before it. */
	bool templated = str_has(rest, ">(");
	struct buf plain = { 0 };

	while (rest.len) {
		size_t len =
			plain.len && is_word(plain.at[plain.len - 1]) ? 0 : operator_length(rest);

		if (len) {
			buf_str(&plain, str_first(rest, len));
			rest = str_from(rest, len + str_starts(str_from(rest, len), " <"));
		} else if (opens(rest.at[0])) {
			take_group(&plain, &rest);
		} else {
			buf_char(&plain, rest.at[0]);
			if (rest.at[0] == ' ' && templated)
				plain.len = 0;
			rest = str_from(rest, 1);
		}
	}
	buf_str(to, plain.len ? buf_view(&plain) : str_of(function));
	buf_release(&plain);
}

const char *funcname_plain(const char *function)
{
	struct buf plain = { 0 };

	funcname_add_plain(&plain, function);
	return intern_buf(&plain);
}

const char *funcname_label(const char *function)
{
	const char *plain = funcname_plain(function);
	struct str name = str_of(function), group;
	struct buf type = { 0 };

	if (function[0] != '<')
		return plain;
	group = str_first(name, group_length(name));
	add_self_type(&type, group);
	for (size_t i = 1; i < group.len && str_starts(str_of(plain), intern(buf_view(&type)));) {
		struct str rest = str_from(group, i);

		if (str_skip(&rest, " as ")) {
			plain = intern_printf("<%.*s as %.*s%s", (int)type.len, plain,
					      (int)rest.len, rest.at, plain + type.len);
			break;
		}
		i += opens(rest.at[0]) ? group_length(rest) : 1;
	}
	buf_release(&type);
	return plain;
}

struct str funcname_last_of_plain(struct str plain)
{
	size_t at = str_find(plain, "::operator ");

	if (at == NOT_FOUND)
		at = str_find_last(plain, "::");
	return at == NOT_FOUND ? plain : str_from(plain, at + 2);
}

const char *funcname_last(const char *function)
{
	return intern(funcname_last_of_plain(text_bytes(funcname_plain(function))));
}

const char *funcname_without_parameters(const char *function)
{
	struct str name = str_of(function);
	size_t end = name.len, depth = 0;

	while (str_chop(&name, " const") || str_chop(&name, " volatile") ||
	       str_chop(&name, " &&") || str_chop(&name, " &"))
		continue;
	for (size_t i = name.len; str_ends(name, ")") && i--;) {
		depth += name.at[i] == ')';
		if (name.at[i] == '(' && !--depth) {
			end = i && !str_ends(str_first(name, i), "operator") ? i : end;
			break;
		}
	}
	return intern((struct str){ function, end });
}

#include "common/binary/demangle.h"

#include "common/proc/pool.h"
#include "common/proc/program.h"
#include "common/stream/rows.h"

/* From the C++ runtime, whose header is not C. */
char *cxx_demangle(const char *name, char *buffer, size_t *len,
		   int *status) __asm__("__cxa_demangle");

enum { RUST_HASH_DIGITS = 16, MANGLED_MAX = 1 << 16 };

/* What each mangled name came to. */
static struct table seen;
static struct strings results;

static bool is_clone_word(struct str word)
{
	static const char *const words[] = { "cold",      "part",       "isra",
					     "constprop", "lto_priv",   "llvm",
					     "__uniq",    "localalias", "specialized" };

	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (str_is(word, words[i]))
			return true;
	return false;
}

static bool is_number(struct str word)
{
	while (word.len && is_digit(word.at[0]))
		word = str_from(word, 1);
	return !word.len;
}

/* Drops ".isra.0", ".cold" and the like. A number alone stays: Go and Java have such names. */
static struct str without_clone_suffix(struct str name)
{
	struct str rest = name;

	for (size_t dot; (dot = str_find_last(rest, ".")) != NOT_FOUND && dot; rest.len = dot) {
		if (is_clone_word(str_from(rest, dot + 1)))
			name.len = dot;
		else if (!is_number(str_from(rest, dot + 1)))
			break;
	}
	return name;
}

/* Drops "@GLIBC_2.2.5" and "@@VERSION" from a plain identifier. */
static struct str without_version(struct str name)
{
	size_t len = 0;

	while (len < name.len && is_word(name.at[len]))
		len++;
	if (len && len + 1 < name.len && name.at[len] == '@' &&
	    (name.at[len + 1] == '@' || (name.at[len + 1] >= 'A' && name.at[len + 1] <= 'Z')))
		name.len = len;
	return name;
}

static bool chop_rust_hash(struct str *name)
{
	size_t at = str_find_last(*name, "::h");
	uint64_t hash;

	if (at == NOT_FOUND || name->len != at + 3 + RUST_HASH_DIGITS ||
	    !str_to_hex(str_from(*name, at + 3), &hash))
		return false;
	name->len = at;
	return true;
}

static bool take_rust_escape(struct str *rest, struct buf *to)
{
	static const char *const escapes[] = { "$LT$<", "$GT$>", "$RF$&", "$BP$*",
					       "$LP$(", "$RP$)", "$SP$@", "$C$," };
	struct str code = *rest;
	uint64_t point;

	for (size_t i = 0; i < COUNT_OF(escapes); i++) {
		size_t len = strlen(escapes[i]) - 1;

		if (str_equal(str_first(*rest, len), (struct str){ escapes[i], len })) {
			buf_char(to, escapes[i][len]);
			*rest = str_from(*rest, len);
			return true;
		}
	}
	if (!str_skip(&code, "$u") || !str_take_hex(&code, &point) || point > 0x7e ||
	    !str_skip(&code, "$"))
		return false;
	buf_char(to, (char)point);
	*rest = code;
	return true;
}

/* Rust's legacy scheme is C++'s, with punctuation spelled as $..$ and a hash at the end. */
static const char *decode_rust(struct str rest)
{
	struct buf text = { 0 };

	while (rest.len) {
		if (str_starts(rest, "_$") && (!text.len || str_ends(buf_view(&text), "::")))
			rest = str_from(rest, 1);
		if (str_skip(&rest, "..")) {
			buf_text(&text, "::");
		} else if (!take_rust_escape(&rest, &text)) {
			buf_char(&text, rest.at[0]);
			rest = str_from(rest, 1);
		}
	}
	return intern_buf(&text);
}

static void remember(const char *mangled, const char *result)
{
	if (table_add(&seen, mangled, strlen(mangled)))
		vec_add(&results, result);
}

static const char *recall(const char *mangled)
{
	uint32_t index = table_find(&seen, mangled, strlen(mangled));

	return index == NO_INDEX ? NULL : results.at[index];
}

static bool is_rust_v0(const char *name)
{
	return name[0] == '_' && name[1] == 'R' && name[2] && strchr("CMXYNI", name[2]) &&
	       !strpbrk(name, " \t\r\n");
}

static const char *bare_symbol(struct str symbol)
{
	return intern(without_clone_suffix(without_version(symbol)));
}

/* No library that we link knows Rust's v0 scheme; binutils does. */
void demangle_prepare(const struct strings *symbols)
{
	struct buf asked = { 0 }, answered = { 0 };
	const char *arguments[] = { NULL, "-i" };
	struct str questions, answers;

	vec_each(symbol, symbols) {
		struct str name;

		if (!*symbol || !is_rust_v0(*symbol))
			continue;
		name = str_of(*symbol);
		str_chop(&name, "@plt");
		if (!recall(bare_symbol(name)))
			buf_printf(&asked, "%s\n", bare_symbol(name));
	}
	arguments[0] = asked.len ? program_find("c++filt") : NULL;
	if (arguments[0] &&
	    helper_run(&(struct strings){ arguments, 2 }, buf_view(&asked), 0, &answered))
		answered.len = 0;
	for (questions = buf_view(&asked), answers = buf_view(&answered); questions.len;) {
		const char *mangled = intern(str_cut(&questions, '\n'));

		remember(mangled, answers.len ? intern(str_cut(&answers, '\n')) : mangled);
	}
	buf_release(&asked);
	buf_release(&answered);
}

static const char *demangle_itanium(const char *mangled)
{
	char *text = strlen(mangled) < MANGLED_MAX ? cxx_demangle(mangled, NULL, NULL, NULL) : NULL;
	struct str plain = str_of(text_or(text, mangled));
	const char *name = chop_rust_hash(&plain) ? decode_rust(plain) : intern(plain);

	free(text);
	return name;
}

const char *demangle(const char *symbol)
{
	struct str text = str_of(text_or(symbol, UNKNOWN_NAME));
	bool stub = str_chop(&text, "@plt");
	const char *bare = bare_symbol(text), *name;

	if (is_rust_v0(bare))
		demangle_prepare(&(struct strings){ &bare, 1 });
	else if (str_starts(text, "_Z") && !recall(bare))
		remember(bare, demangle_itanium(bare));
	name = text_or(bare[0] == '_' ? recall(bare) : NULL, bare);
	return stub ? intern_printf("%s@plt", name) : name;
}

void demangle_release(void)
{
	table_release(&seen);
	vec_release(&results);
}

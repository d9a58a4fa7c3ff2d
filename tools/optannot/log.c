#include "log.h"

enum { FOLDERS_MAX = 256, FOLDER_MAX_BYTES = 4096 };

/* Drops what follows an escape character: a colour, an erasure, or the address of a link. */
static struct str after_escape(struct str text)
{
	size_t at = 1;

	if (str_starts(text, "["))
		while (at < text.len && text.at[at++] < '@')
			continue;
	else if (str_starts(text, "]"))
		while (at < text.len && text.at[at] != '\033' && text.at[at++] != '\a')
			continue;
	else if (str_starts(text, "("))
		at = 2;
	return str_from(text, at);
}

static struct str without_escapes(struct buf *plain, struct str line)
{
	plain->len = 0;
	while (line.len) {
		buf_str(plain, str_cut(&line, '\033'));
		line = after_escape(line);
	}
	return buf_view(plain);
}

static bool chop_number(struct str *text, uint64_t *number)
{
	size_t colon = str_find_last(*text, ":");

	if (colon == NOT_FOUND || !str_to_dec(str_from(*text, colon + 1), number))
		return false;
	text->len = colon;
	return true;
}

/* "FILE:LINE:COLUMN" or "FILE:LINE" */
static bool parse_place(struct message *message, struct str place)
{
	if (!chop_number(&place, &message->column))
		return false;
	if (!chop_number(&place, &message->line)) {
		message->line = message->column;
		message->column = 0;
	}
	message->file = str_trim(place);
	return true;
}

/* Splits "PLACE" marker "TEXT". */
static bool split_at(struct message *message, struct str line, const char *marker)
{
	size_t at = str_find(line, marker);

	if (at == NOT_FOUND)
		return false;
	message->text = str_trim(str_from(line, at + strlen(marker)));
	return parse_place(message, str_first(line, at));
}

/* "PLACE: remark: TEXT [-Rpass-missed=PASS]" */
static bool parse_clang(struct message *message, struct str line)
{
	struct str flag;
	size_t at;

	if (!split_at(message, line, ": remark: ") &&
	    !(str_has(line, " [-Wpass-failed") && split_at(message, line, ": warning: ")))
		return false;
	at = str_find_last(message->text, " [-");
	flag = str_from(message->text, at);
	if (!str_has(flag, "]"))
		return false;
	flag.len = str_find(flag, "]");
	message->text.len = at;
	message->verdict = str_starts(flag, " [-Rpass-missed")     ? REMARK_MISSED
			   : str_starts(flag, " [-Rpass-analysis") ? REMARK_NOTE
								   : REMARK_DONE;
	str_cut(&flag, '=');
	message->pass = flag;
	return true;
}

struct marker {
	const char *text;
	enum remark_verdict verdict;
};

/* "note: PLACE PASS (missed): TEXT" */
static bool parse_rustc(struct message *message, struct str line)
{
	static const struct marker markers[] = { { " (success): ", REMARK_DONE },
						 { " (missed): ", REMARK_MISSED },
						 { " (analysis): ", REMARK_NOTE },
						 { " (failure): ", REMARK_MISSED } };
	size_t start = str_find(line, "note: ");

	for (size_t i = 0; start != NOT_FOUND && i < COUNT_OF(markers); i++) {
		struct str rest = str_from(line, start + strlen("note: "));
		size_t end = str_find(rest, markers[i].text);
		size_t space = end == NOT_FOUND ? end : str_find_last(str_first(rest, end), " ");

		if (space == NOT_FOUND)
			continue;
		message->verdict = markers[i].verdict;
		message->pass = str_from(str_first(rest, end), space + 1);
		message->text = str_trim(str_from(rest, end + strlen(markers[i].text)));
		return parse_place(message, str_first(rest, space));
	}
	return false;
}

/* "PLACE: missed: TEXT" */
static bool parse_gcc(struct message *message, struct str line)
{
	message->verdict = REMARK_MISSED;
	if (split_at(message, line, ": missed: "))
		return true;
	message->verdict = REMARK_DONE;
	return split_at(message, line, ": optimized: ");
}

/* "make[1]: Entering directory '/src/lib'", which ninja prints too. */
static void follow_make(struct strings *folders, struct str line)
{
	size_t at = str_find(line, "ing directory ");
	struct str folder = str_trim(str_from(line, at));

	if (!str_skip(&folder, "ing directory '") && !str_skip(&folder, "ing directory `"))
		return;
	if (!str_chop(&folder, "'") || !str_starts(folder, "/") || folder.len > FOLDER_MAX_BYTES)
		return;
	if (str_ends(str_first(line, at), "Enter")) {
		if (folders->len < FOLDERS_MAX)
			vec_add(folders, intern(folder));
		return;
	}
	vec_each(open, folders)
		if (str_is(folder, *open)) {
			*open = folders->at[--folders->len];
			return;
		}
}

void log_line(struct log *log, struct str line, struct listener *listener)
{
	struct message message = { 0 };
	bool is_wanted;

	line = without_escapes(&log->plain, line);
	if (parse_clang(&message, line) || parse_rustc(&message, line)) {
		is_wanted = llvm_explains_cost(&message);
	} else if (parse_gcc(&message, line)) {
		is_wanted = gcc_explains_cost(&message, &log->awaits_reason);
	} else {
		follow_make(&listener->folders, line);
		return;
	}
	listener->seen++;
	listener_note_file(listener, message.file);
	if (is_wanted)
		listener->on_message(listener->context, &message);
}

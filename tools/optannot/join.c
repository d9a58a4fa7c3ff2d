#include "join.h"

#include "common/base/msg.h"
#include "common/binary/demangle.h"
#include "common/io/path.h"
#include "fit.h"
#include "stages.h"

enum { KEPT_MAX_BYTES = 16 << 20, KEPT_OVERHEAD_BYTES = 256, TEXT_MAX_BYTES = 1000 };

/* The demangled name of the function that was being compiled; NULL if none is named. */
static const char *function_of(struct join *join, const struct message *message)
{
	if (!message->function.len)
		return NULL;
	if (!str_equal(message->function, buf_view(&join->symbol))) {
		join->symbol.len = join->function.len = 0;
		buf_str(&join->symbol, message->function);
		demangle_into(&join->function, message->function);
	}
	return buf_cstr(&join->function);
}

/* Loops are vectorized once inlining is over, but a call's function may yet be inlined itself. */
static const char *host_of(const struct message *message, const char *function)
{
	return message->kind == REMARK_VECTORIZE ? function : NULL;
}

/* The one candidate that has the message's line in a sampled function, or NULL. */
static const struct source *choose_source(struct join *join, const struct message *message,
					  const char *host)
{
	const struct source *chosen = NULL;

	vec_each_ptr(source, &join->candidates) {
		if (!source_scopes(source, message->line, host).len)
			continue;
		if (!chosen) {
			chosen = source;
			continue;
		}
		if (!join->warned_ambiguous)
			msg_warn("%s: %.*s may be %s or %s, so such remarks are left out; give the "
				 "compiler longer paths, or keep make's 'Entering directory' lines",
				 join->name, STR_SHOWN(message->file), chosen->path, source->path);
		join->warned_ambiguous = true;
		return NULL;
	}
	return chosen;
}

/* Words the remark. False if it is of a call without cost. */
static bool describe(const struct join *join, const struct source *source,
		     const struct message *message, struct buf *text)
{
	if (message->kind == REMARK_INLINE) {
		if (!message->callee.len || !call_is_hot(&join->calls, source, message, text))
			return false;
		buf_text(text, " not inlined: ");
	} else if (message->verdict == REMARK_MISSED &&
		   !str_starts(message->text, NOT_VECTORIZED)) {
		buf_text(text, NOT_VECTORIZED ": ");
	}
	buf_str(text, message->text);
	if (text->len > TEXT_MAX_BYTES) {
		for (text->len = TEXT_MAX_BYTES; text->len && (text->at[text->len] & 0xc0) == 0x80;)
			text->len--;
		buf_text(text, "...");
	}
	return true;
}

static bool has_room(struct join *join)
{
	if (join->kept_bytes > KEPT_MAX_BYTES && !join->warned_full) {
		msg_warn("%s: the remarks on sampled code pass the limit of 16 MiB, and the rest "
			 "are left out; name only the hot files' remarks",
			 join->name);
		join->warned_full = true;
	}
	return !join->warned_full;
}

/* gcc quotes a statement with its temporaries, such as _7, whose numbers differ in each copy. */
static void add_without_temporaries(struct buf *key, struct str text)
{
	uint64_t number;

	while (text.len) {
		buf_str(key, str_cut(&text, '_'));
		str_take_dec(&text, &number);
	}
}

static bool is_new(struct join *join, const struct source *source, const struct message *message,
		   const char *function, struct str text)
{
	uint64_t place[] = { pointer_key(source), message->line, message->column,
			     pointer_key(function) };
	struct buf key = { 0 };
	bool added;

	buf_add(&key, place, sizeof(place));
	if (message->from_gcc && message->kind == REMARK_VECTORIZE)
		add_without_temporaries(&key, text);
	else
		buf_str(&key, text);
	added = table_add(&join->seen, key.at, key.len);
	buf_release(&key);
	return added;
}

static void keep(struct join *join, const struct source *source, const struct message *message,
		 const char *function, struct str text)
{
	struct remark row = {
		source->path,     message->line,        message->column ? message->column : NONE,
		message->verdict, .function = function, .kind = message->kind
	};

	if (!is_new(join, source, message, row.function, text))
		return;
	row.pass = message->pass.len ? intern(message->pass) : NULL;
	row.text = intern(text);
	row.fit = source_text(source, message->line) ? FIT_YES : FIT_UNKNOWN;
	vec_add(&join->kept, (struct kept){ row, source, message->is_declined, join->is_from_link,
					    !source_scopes(source, row.line, function).len });
	join->kept_bytes += text.len + KEPT_OVERHEAD_BYTES;
}

static const char **misfit_of(struct join *join, const struct source *source)
{
	return &group_of(&join->misfits, KEY(source), source)->sign;
}

static void on_message(void *context, const struct message *message)
{
	struct join *join = context;
	const struct source *source, *tested;
	const char *function;
	struct buf text = { 0 };

	candidates_find(&join->candidates, message->file, &join->listener.folders);
	if (!join->candidates.len || !has_room(join))
		return;
	function = function_of(join, message);
	if (function &&
	    table_find(&join->sampled.function_names, function, strlen(function)) == NO_INDEX)
		return;
	function = intern_text(function);
	if (function && join->is_from_link)
		table_add(&join->linked, KEY(function));
	source = choose_source(join, message, host_of(message, function));
	/* Under LTO a loop is vectorized first, and its function is inlined later. */
	if (!source && host_of(message, function) && !join->is_from_link &&
	    join->candidates.len == 1)
		source = choose_source(join, message, NULL);
	tested = join->candidates.len == 1 ? join->candidates.at[0] : source;
	if (tested && !*misfit_of(join, tested))
		*misfit_of(join, tested) = misfit_by_place(tested, message, function);
	if (source && describe(join, source, message, &text))
		keep(join, source, message, host_of(message, function), buf_view(&text));
	buf_release(&text);
}

void join_prepare(struct join *join, const struct profile *profile)
{
	join->listener = (struct listener){ on_message, join };
	sampled_index(&join->sampled, profile);
	candidates_index(&join->candidates, &join->sampled);
	calls_index(&join->calls, profile);
}

void join_begin_file(struct join *join, const char *name)
{
	join->name = name;
	/* As clang names them: app.opt.ld.yaml, and with ThinLTO more after that. */
	join->is_from_link = strstr(path_base(name), ".opt.ld.");
	join->listener.unit = NULL;
	join->listener.has_several_units = false;
	join->first_kept = join->kept.len;
}

/* Each file that includes a header repeats its remarks, which must not use up the limit. */
static void drop_repeats_of_earlier_files(struct join *join)
{
	size_t count = join->first_kept;

	for (size_t i = count; i < join->kept.len; i++) {
		const struct remark *row = &join->kept.at[i].row;

		if (table_add(&join->kept_keys,
			      KEY(row->file, row->line, row->column,
				  row->fit * 2 + join->is_from_link, row->text, row->function)))
			join->kept.at[count++] = join->kept.at[i];
		else
			join->kept_bytes -= MIN(join->kept_bytes,
						text_bytes(row->text).len + KEPT_OVERHEAD_BYTES);
	}
	join->kept.len = count;
}

void join_end_file(struct join *join, struct timespec written)
{
	if (join->listener.unit && !join->is_from_link)
		stages_confine(&join->kept, join->first_kept, join->listener.unit);
	for (size_t i = join->first_kept; i < join->kept.len; i++) {
		struct kept *kept = &join->kept.at[i];
		const char **misfit = misfit_of(join, kept->source);

		if (!*misfit)
			*misfit = misfit_by_time(kept->source, written);
		if (*misfit)
			kept->row.fit = FIT_NO;
	}
	vec_rank(misfit, &join->misfits, pointer_key(misfit->source));
	vec_each(misfit, &join->misfits)
		if (misfit->sign)
			msg_warn("%s: its remarks on %s do not fit the recorded build: %s; take "
				 "both from one build",
				 join->name, misfit->source->path, misfit->sign);
	groups_release(&join->misfits);
	drop_repeats_of_earlier_files(join);
	table_release(&join->seen);
}

#include "message.h"

#include "common/base/intern.h"

struct str unit_name(struct str file)
{
	size_t start = file.len;

	/* A log may put words before the path. */
	while (start && !strchr("/\\ ", file.at[start - 1]))
		start--;
	return str_any(str_ends, file, LIST(".c", ".cc", ".cpp", ".cxx", ".c++", ".C"))
		       ? str_from(file, start)
		       : str_of("");
}

void listener_note_file(struct listener *listener, struct str file)
{
	struct str name = unit_name(file);

	if (!name.len || listener->has_several_units ||
	    (listener->unit && str_is(name, listener->unit)))
		return;
	listener->has_several_units = listener->unit != NULL;
	listener->unit = listener->unit ? NULL : intern(name);
}

static bool is_vectorizer(struct str pass)
{
	/* clang names no pass for a loop whose pragma asked for vectors. */
	return !pass.len || str_is(pass, "loop-vectorize") || str_is(pass, "transform-warning");
}

bool llvm_pass_matters(struct str pass)
{
	return is_vectorizer(pass) || str_is(pass, "inline");
}

/* "'f' not inlined into 'g' because REASON", or "f will not be inlined into g because REASON". */
static bool llvm_call(struct message *message)
{
	static const char *const verbs[] = { " not inlined into ", " will not be inlined into ",
					     " is not inlined into " };
	struct str rest = message->text;

	message->kind = REMARK_INLINE;
	message->callee = str_cut(&rest, ' ');
	rest = str_from(message->text, message->callee.len);
	str_skip(&message->callee, "'");
	str_chop(&message->callee, "'");
	for (size_t i = 0; i < COUNT_OF(verbs); i++)
		if (str_skip(&rest, verbs[i])) {
			str_cut(&rest, ' ');
			str_skip(&rest, "because ");
			message->text = rest;
			return message->verdict == REMARK_MISSED;
		}
	/* A call that was inlined explains nothing, but its place tests the fit. */
	message->callee.len = 0;
	return message->verdict == REMARK_DONE;
}

static bool llvm_loop(struct message *message)
{
	message->kind = REMARK_VECTORIZE;
	if (str_has(message->text, "has already been vectorized")) {
		str_skip(&message->text, "loop " NOT_VECTORIZED ": ");
		message->verdict = REMARK_NOTE;
		message->is_declined = true;
		return true;
	}
	if (str_starts(message->text, "loop " NOT_VECTORIZED)) {
		str_skip(&message->text, "loop ");
		message->verdict = REMARK_MISSED;
		return true;
	}
	if (str_has(message->text, "vectorization is not beneficial")) {
		message->verdict = REMARK_MISSED;
		return true;
	}
	/* LLVM counts this as a success, though the loop stays scalar. */
	if (str_starts(message->text, "interleaved loop")) {
		message->verdict = REMARK_NOTE;
		return true;
	}
	return message->verdict == REMARK_DONE && str_starts(message->text, "vectorized ");
}

bool llvm_explains_cost(struct message *message)
{
	if (str_is(message->pass, "inline"))
		return llvm_call(message);
	return is_vectorizer(message->pass) && llvm_loop(message);
}

/* "CALLER/12 -> CALLEE/34, REASON" */
static bool gcc_call(struct message *message)
{
	size_t arrow = str_find(message->text, " -> ");
	struct str call = str_from(message->text, arrow == NOT_FOUND ? arrow : arrow + 4);
	struct str rest = call;
	uint64_t node;

	message->kind = REMARK_INLINE;
	message->pass = str_of("inline");
	while (rest.len) {
		struct str before = str_cut(&rest, '/');

		if (str_take_dec(&rest, &node) && str_skip(&rest, ", ")) {
			message->callee =
				str_first(call, (size_t)(before.at - call.at) + before.len);
			message->text = rest;
			return message->callee.len;
		}
	}
	return false;
}

bool gcc_explains_cost(struct message *message, bool *awaits_reason)
{
	bool is_reason = *awaits_reason;

	message->from_gcc = true;
	message->kind = REMARK_VECTORIZE;
	message->pass = str_of("vect");
	*awaits_reason = false;
	if (message->verdict == REMARK_DONE) {
		if (str_starts(message->text, "loop vectorized"))
			return true;
		message->verdict = REMARK_NOTE;
		return str_starts(message->text, "loop versioned for vectorization");
	}
	if (str_skip(&message->text, "not inlinable: "))
		return gcc_call(message);
	if (str_is(message->text, "couldn't vectorize loop")) {
		message->text = str_of(NOT_VECTORIZED);
		*awaits_reason = true;
		return true;
	}
	/* Elsewhere the same words are about straight code, and early inlining is not final. */
	return is_reason && !str_starts(message->text, "splitting region") &&
	       !str_starts(message->text, "will not early inline");
}

#include "calls.h"

#include "common/binary/demangle.h"
#include "common/cost/funcname.h"

/*
 * gcc prints a declaration where the stream has a demangled name, so a callee's key is what both
 * have: the last part of its plain name.
 */
static struct str key_of(const char *function)
{
	struct str name = str_of(function);

	str_chop(&name, "@plt");
	return str_of(funcname_last(intern(name)));
}

static void add(struct table *table, struct str key)
{
	table_add(table, key.at, key.len);
}

static bool has(const struct table *table, struct str key)
{
	return table_find(table, key.at, key.len) != NO_INDEX;
}

static struct buf call_key(const char *file, uint64_t line, struct str callee)
{
	uint64_t place[] = { pointer_key(file), line };
	struct buf key = { 0 };

	buf_add(&key, place, sizeof(place));
	buf_str(&key, callee);
	return key;
}

static void add_call(struct calls *calls, const char *file, uint64_t line, const char *callee)
{
	struct buf key = call_key(file, line, key_of(callee));

	add(&calls->seen, buf_view(&key));
	add(&calls->with_caller, key_of(callee));
	buf_release(&key);
}

void calls_index(struct calls *calls, const struct profile *profile)
{
	vec_each_ptr(func, &profile->funcs)
		if (func->entry != NONE)
			add(&calls->running, key_of(func->name));
	vec_each_ptr(loc, &profile->locs)
		if (loc->calls && loc->file)
			add_call(calls, loc->file, loc->line, loc->calls);
	vec_each_ptr(call, &profile->bycall)
		if (call->how == CALL_CALLED && call->file && call->callee_name && !call->through)
			add_call(calls, call->file, call->line, call->callee_name);
}

/* "T n::sum(const V<T>&) [with T = int]" and "sum.isra" become "n::sum" and "sum". */
static void name_declaration(struct buf *name, struct str declaration)
{
	struct buf plain = { 0 }, whole = { 0 };
	struct str rest;
	size_t end;

	buf_str(&whole, symbol_origin(str_first(declaration, str_find(declaration, " [with "))));
	funcname_add_plain(&plain, buf_cstr(&whole));
	rest = buf_view(&plain);
	end = str_find_last(str_first(rest, str_find(rest, "operator")), " ");
	buf_str(name, end == NOT_FOUND ? rest : str_from(rest, end + 1));
	buf_release(&plain);
	buf_release(&whole);
}

static void name_symbol(struct buf *name, struct str symbol)
{
	struct buf whole = { 0 };

	demangle_into(&whole, symbol);
	funcname_add_plain(name, buf_cstr(&whole));
	buf_release(&whole);
}

bool call_is_hot(const struct calls *calls, const struct source *source,
		 const struct message *message, struct buf *name)
{
	struct str callee;
	struct buf key;
	bool is_hot;

	(message->from_gcc ? name_declaration : name_symbol)(name, message->callee);
	callee = funcname_last_of_plain(buf_view(name));
	key = call_key(source->path, message->line, callee);
	/* Without stacks, the callee's own samples must do. */
	is_hot = has(&calls->seen, buf_view(&key)) ||
		 (has(&calls->running, callee) &&
		  (!has(&calls->with_caller, callee) ||
		   numbering_find(&source->sampled_lines, message->line) != NO_INDEX));
	buf_release(&key);
	return is_hot;
}

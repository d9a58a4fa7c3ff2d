#include "common/cost/func_table.h"

#include "common/cost/funcname.h"
#include "common/stream/stream.h"

/* Pointers and numbers only, so there is no padding to hash. */
struct identity {
	const struct dso *dso;
	const char *name, *file;
	uint64_t place, column;
};

const struct func *func_table_intern(struct func_table *functions, const struct func *wanted)
{
	/* Copies and clones share a declaration. Without one, the address tells them apart. */
	struct identity identity = { wanted->dso, wanted->name, wanted->file,
				     wanted->file ? wanted->line : wanted->entry, wanted->column };
	uint32_t index = table_intern(&functions->keys, &identity, sizeof(identity));
	struct func *func;

	if (index == functions->all.len) {
		func = arena_copy(&functions->arena, wanted, sizeof(*wanted));
		func->key = (struct key){ 0, index };
		vec_add(&functions->all, func);
		vec_add(&functions->same_as, func);
	}
	func = functions->all.at[index];
	func->entry = MIN(func->entry, wanted->entry);
	if (wanted->scope != func->scope && text_order(wanted->scope, func->scope) < 0)
		func->scope = wanted->scope;
	return func;
}

static struct identity loose_identity(const struct func *func, bool with_line)
{
	return (struct identity){ func->dso, funcname_last(func->name), func->file,
				  with_line ? func->line : NONE };
}

/*
 * An inlined copy may be known by less than the function's own symbol: by its bare name (static
 * C++ functions), or without a first line (addr2line). It joins the one function that it can be.
 */
static void join_inlined_copies(struct func_table *functions)
{
	VEC(struct func *) matches = { 0 }; /* NULL where several functions match */
	struct table keys = { 0 };

	vec_each_ptr(func, &functions->all) {
		for (int with_line = 0;
		     with_line <= (func->line != NONE) && func->file && func->entry != NONE;
		     with_line++) {
			struct identity identity = loose_identity(func, with_line);
			uint32_t index = table_intern(&keys, &identity, sizeof(identity));

			if (index == matches.len)
				vec_add(&matches, func);
			else
				matches.at[index] = NULL;
		}
	}
	vec_each_ptr(func, &functions->all) {
		struct identity identity;
		struct func *match;
		uint32_t index;

		if (!func->file || func->entry != NONE)
			continue;
		identity = loose_identity(func, true);
		index = table_find(&keys, &identity, sizeof(identity));
		match = index < matches.len ? matches.at[index] : NULL;
		if (match && (match->name == func->name || func->name == identity.name))
			functions->same_as.at[func->key.index] = match;
	}
	table_release(&keys);
	vec_release(&matches);
}

void func_table_write(struct func_table *functions, struct loc *locs, size_t count, struct out *out)
{
	uint64_t last_id = 0;

	join_inlined_copies(functions);
	for (size_t i = 0; i < count; i++) {
		struct func *func = functions->same_as.at[locs[i].func->key.index];

		if (!func->key.id) {
			func->key.id = ++last_id;
			row_write(out, ROW_FUNC, func);
		}
		locs[i].func = func;
		locs[i].function = func->name;
	}
	for (size_t i = 0; i < count; i++)
		row_write(out, ROW_LOC, &locs[i]);
}

void func_table_release(struct func_table *functions)
{
	table_release(&functions->keys);
	vec_release(&functions->all);
	vec_release(&functions->same_as);
	arena_release(&functions->arena);
}

int loc_quality(const struct loc *innermost)
{
	if (!innermost)
		return 0;
	if (!innermost->reason || innermost->reason == REASON_NO_LINE ||
	    innermost->reason == REASON_FOLDED)
		return LOC_FINAL;
	return text_is(innermost->function, UNKNOWN_NAME) ? 1 : 2;
}

#include "common/cost/func_table.h"

#include "common/base/group.h"
#include "common/cost/funcname.h"
#include "common/stream/stream.h"

const struct func *func_table_intern(struct func_table *functions, const struct func *wanted)
{
	/* Copies and clones share a declaration. Without one, the address tells them apart. */
	uint64_t place = wanted->file ? wanted->line : wanted->entry;
	uint32_t index = table_intern(&functions->keys, KEY(wanted->dso, wanted->name, wanted->file,
							    place, wanted->column));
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

#define LOOSE_KEY(func, line) KEY((func)->dso, funcname_last((func)->name), (func)->file, line)

/*
 * An inlined copy may be known by less than the function's own symbol: by its bare name (static
 * C++ functions), or without a first line (addr2line). It joins the one function that it can be.
 */
static void join_inlined_copies(struct func_table *functions)
{
	GROUPS(struct func *) matches = { 0 }; /* NULL where several functions match */

	vec_each_ptr(func, &functions->all)
		for (int with_line = 0;
		     with_line <= (func->line != NONE) && func->file && func->entry != NONE;
		     with_line++) {
			struct func **match = group_of(
				&matches, LOOSE_KEY(func, with_line ? func->line : NONE), func);

			if (*match != func)
				*match = NULL;
		}
	vec_each_ptr(func, &functions->all) {
		struct func **match = func->file && func->entry == NONE
					      ? group_find(&matches, LOOSE_KEY(func, func->line))
					      : NULL;

		if (match && *match &&
		    ((*match)->name == func->name || func->name == funcname_last(func->name)))
			functions->same_as.at[func->key.index] = *match;
	}
	groups_release(&matches);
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

int loc_quality(const struct loc *innermost)
{
	if (!innermost)
		return 0;
	if (!innermost->reason || innermost->reason == REASON_NO_LINE ||
	    innermost->reason == REASON_FOLDED)
		return LOC_FINAL;
	return text_is(innermost->function, UNKNOWN_NAME) ? 1 : 2;
}

/* One stream's functions, each with its lines, from the stream alone. Declared in diff.h. */
#include "common/cost/facts.h"
#include "common/cost/own.h"
#include "common/cost/shown.h"
#include "common/report/phrases.h"
#include "diff.h"

struct gatherer {
	const struct profile *profile;
	struct table text_keys, spot_keys;
	struct strings texts;
	VEC(const struct byspot *) spots;
	struct numbering doubted;
};

static void index_rows(struct gatherer *gatherer, const struct event *event)
{
	vec_each_ptr(src, &gatherer->profile->srcs) {
		const uint64_t key[] = { (uintptr_t)src->file, src->line };

		if (src->text && table_add(&gatherer->text_keys, key, sizeof(key)))
			vec_add(&gatherer->texts, src->text);
	}
	vec_each_ptr(spot, &gatherer->profile->byspot) {
		const uint64_t key[] = { (uintptr_t)spot->file, spot->line,
					 spot->func ? (uintptr_t)spot->func->definition : 0 };

		if (spot->cost.event == event && spot->func &&
		    table_add(&gatherer->spot_keys, key, sizeof(key)))
			vec_add(&gatherer->spots, spot);
	}
	vec_each_ptr(file, &gatherer->profile->files)
		if (file_doubt(file->state))
			numbering_intern(&gatherer->doubted, (uintptr_t)file->file);
}

/* False if the stream has no text for the line that can be trusted. */
static bool add_line(const struct gatherer *gatherer, struct function *function, const char *file,
		     uint64_t number, bool in_extent)
{
	const uint64_t key[] = { (uintptr_t)file, number, (uintptr_t)function->row->func };
	uint32_t text = table_find(&gatherer->text_keys, key, 2 * sizeof(*key)),
		 spot = table_find(&gatherer->spot_keys, key, sizeof(key));

	if (text == NO_INDEX || numbering_find(&gatherer->doubted, (uintptr_t)file) != NO_INDEX)
		return false;
	vec_add(&function->lines,
		(struct line){ intern(str_trim(text_bytes(gatherer->texts.at[text]))), file, number,
			       spot == NO_INDEX ? NULL : gatherer->spots.at[spot],
			       gatherer->texts.at[text],
			       in_extent && file_is_own(gatherer->profile, file) });
	return true;
}

static const struct byspot *spot_of_whole(struct side *side, const struct byfunc *row)
{
	const struct byspot spot = {
		row->cost, NULL, NONE, row->function, row->dso_path, row->func
	};

	return arena_copy(&side->arena, &spot, sizeof(spot));
}

/* By func index: the lines of each definition that the stream has text for, which are added. */
static struct extent *add_extents(struct side *side, const struct gatherer *gatherer)
{
	struct extent *extents = allocate(side->profile.funcs.len, sizeof(*extents));

	vec_each_ptr(extent, &side->profile.extents)
		extent_join(&extents[extent->func->definition->key.index], extent);
	for (struct extent *extent = extents; extent < extents + side->profile.funcs.len;
	     extent++) {
		struct function *function = side_function(side, extent->func);
		uint64_t number = extent->first;

		while (function && number <= extent->last &&
		       add_line(gatherer, function, extent->file, number, true))
			number++;
		if (number == extent->first)
			extent->func = NULL;
		extent->last = number - 1;
	}
	return extents;
}

static void gather_lines(struct side *side)
{
	struct gatherer gatherer = { &side->profile };
	struct extent *extents;

	index_rows(&gatherer, side->total->event);
	extents = add_extents(side, &gatherer);
	/* A function can also have lines elsewhere, such as those that it includes. */
	vec_each_ptr(spot, &gatherer.spots) {
		const struct extent *extent = &extents[spot->func->definition->key.index];
		struct function *function = side_function(side, spot->func);

		if (function && !func_is_nameless(spot->func) &&
		    (!extent->func || spot->file != extent->file || spot->line < extent->first ||
		     spot->line > extent->last) &&
		    !add_line(&gatherer, function, spot->file, spot->line, false))
			vec_add(&function->bare,
				(struct line){ NULL, spot->file, spot->line, spot });
	}
	vec_each(function, &side->functions)
		if (!function->row->func || func_is_nameless(function->row->func))
			vec_add(&function->bare,
				(struct line){ NULL, NULL, NONE,
					       spot_of_whole(side, function->row) });
	dispose(extents);
	table_release(&gatherer.text_keys);
	table_release(&gatherer.spot_keys);
	vec_release(&gatherer.texts);
	vec_release(&gatherer.spots);
	numbering_release(&gatherer.doubted);
}

static void forget_functions(struct side *side)
{
	vec_each(function, &side->functions) {
		vec_release(&function->lines);
		vec_release(&function->bare);
	}
	arena_release(&side->arena);
	vec_release(&side->functions);
	vec_release(&side->nameless);
	vec_release(&side->by_func);
}

/* Returns the function's index + 1. */
static uint32_t add_function(struct side *side, const struct byfunc *first)
{
	const struct func *func = first->func ? first->func->definition : NULL;
	struct byfunc row = *first;

	if (func)
		row = (struct byfunc){ first->cost,     definition_column(func),
				       func->dso->path, func->file,
				       func->line,      func };
	vec_add(&side->functions, (struct function){ arena_copy(&side->arena, &row, sizeof(row)) });
	return (uint32_t)side->functions.len;
}

static void gather_functions(struct side *side)
{
	uint32_t *of_dso = allocate(side->profile.dsos.len, sizeof(*of_dso));

	vec_each_ptr(row, &side->profile.byfunc) {
		const struct func *func = row->func;
		uint32_t other = 0,
			 *known = func ? &side->by_func.at[func->definition->key.index] : &other;

		if (row->cost.event != side->total->event)
			continue;
		if (func && func_is_nameless(func)) {
			size_t dso = func->dso->key.index;

			side->nameless.at[dso] += row->cost.self.period;
			*known = of_dso[dso] = of_dso[dso] ? of_dso[dso] : add_function(side, row);
		} else if (!*known) {
			*known = add_function(side, row);
		}
	}
	dispose(of_dso);
}

static uint64_t unsampled_period(const struct side *side)
{
	uint64_t period = 0;

	vec_each_ptr(gap, &side->profile.gaps)
		if (gap->cost.event == side->total->event && reason_is_unsampled(gap->reason))
			period += gap->cost.self.period;
	return period;
}

int side_gather(struct side *side, const struct total *total, bool drops_kernel)
{
	forget_functions(side);
	side->total = total;
	side->drops_kernel = drops_kernel;
	side->unsampled = unsampled_period(side);
	vec_extend(&side->by_func, side->profile.funcs.len);
	vec_extend(&side->nameless, side->profile.dsos.len);
	gather_functions(side);
	gather_lines(side);
	return runs_sum(&side->runs, &side->profile, total, drops_kernel);
}

struct function *side_function(const struct side *side, const struct func *func)
{
	uint32_t known = func ? side->by_func.at[func->definition->key.index] : 0;

	return known ? &side->functions.at[known - 1] : NULL;
}

void side_release(struct side *side)
{
	forget_functions(side);
	runs_release(&side->runs);
	profile_release(&side->profile);
}

/* One stream's functions, each with its lines, from the stream alone. Declared in diff.h. */
#include "common/cost/facts.h"
#include "common/cost/own.h"
#include "common/cost/shown.h"
#include "common/report/words.h"
#include "diff.h"

/* Every event repeats the source lines, so this is done once for all of them. */
void side_index_texts(struct side *side)
{
	vec_each_ptr(src, &side->profile.srcs) {
		const struct file *file = profile_file(&side->profile, src->file);

		if (src->text && !(file && file_doubt(file->state)))
			group_of(&side->texts, KEY(src->file, src->line), src->text);
	}
}

/* False if the stream has no text for the line that can be trusted. */
static bool add_line(const struct side *side, struct function *function, const char *file,
		     uint64_t number, bool in_extent)
{
	const char **text = group_find(&side->texts, KEY(file, number));
	const struct byspot **spot =
		group_find(&side->spots, KEY(file, number, function->row->func));

	if (text)
		vec_add(&function->lines,
			(struct line){ intern(str_trim(text_bytes(*text))), file, number,
				       spot ? *spot : NULL, *text,
				       in_extent && file_is_own(&side->profile, file) });
	return text;
}

static const struct byspot *spot_of_whole(struct side *side, const struct byfunc *row)
{
	const struct byspot spot = {
		row->cost, NULL, NONE, row->function, row->dso_path, row->func
	};

	return arena_copy(&side->arena, &spot, sizeof(spot));
}

/*
 * Gives each function the lines of its extent, as far as the stream has their text. Returns, by
 * func index, the lines that each definition got.
 */
static struct extent *add_extents(struct side *side)
{
	struct extent *extents = allocate(side->profile.funcs.len, sizeof(*extents));

	vec_each_ptr(extent, &side->profile.extents)
		extent_join(&extents[extent->func->definition->key.index], extent);
	for (struct extent *extent = extents; extent < extents + side->profile.funcs.len;
	     extent++) {
		struct function *function = side_function(side, extent->func);
		uint64_t number = extent->first;

		while (function && number <= extent->last &&
		       add_line(side, function, extent->file, number, true))
			number++;
		if (number == extent->first)
			extent->func = NULL;
		extent->last = number - 1;
	}
	return extents;
}

static void gather_lines(struct side *side)
{
	struct extent *extents;

	vec_each_ptr(spot, &side->rows->byspot)
		if (spot->func)
			group_of(&side->spots, KEY(spot->file, spot->line, spot->func->definition),
				 spot);
	extents = add_extents(side);
	/* A function can also have lines elsewhere, such as those that it includes. */
	vec_each_ptr(spot, &side->spots) {
		const struct extent *extent = &extents[spot->func->definition->key.index];
		struct function *function = side_function(side, spot->func);

		if (function && !func_is_nameless(spot->func) &&
		    (!extent->func || spot->file != extent->file || spot->line < extent->first ||
		     spot->line > extent->last) &&
		    !add_line(side, function, spot->file, spot->line, false))
			vec_add(&function->bare,
				(struct line){ NULL, spot->file, spot->line, spot });
	}
	vec_each(function, &side->functions)
		if (!function->row->func || func_is_nameless(function->row->func))
			vec_add(&function->bare,
				(struct line){ NULL, NULL, NONE,
					       spot_of_whole(side, function->row) });
	dispose(extents);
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
	groups_release(&side->spots);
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
	vec_add(&side->functions,
		(struct function){ arena_copy(&side->arena, &row, sizeof(row)),
				   .source = source_name_in(row.function, row.file) });
	return (uint32_t)side->functions.len;
}

static void gather_functions(struct side *side)
{
	uint32_t *of_dso = allocate(side->profile.dsos.len, sizeof(*of_dso));

	vec_each_ptr(row, &side->rows->byfunc) {
		const struct func *func = row->func;
		uint32_t other = 0,
			 *known = func ? &side->by_func.at[func->definition->key.index] : &other;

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

	vec_each_ptr(gap, &side->rows->gaps)
		if (reason_is_unsampled(gap->reason))
			period += gap->cost.self.period;
	return period;
}

int side_gather(struct side *side, const struct total *total, bool drops_kernel)
{
	forget_functions(side);
	side->total = total;
	side->rows = profile_rows(&side->profile, total->event);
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

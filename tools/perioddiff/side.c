/* One stream's functions, each with its lines, from the stream alone. Declared in diff.h. */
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
			vec_add(&gatherer->texts, intern(str_trim(interned_bytes(src->text))));
	}
	vec_each_ptr(spot, &gatherer->profile->byspot) {
		const uint64_t key[] = { (uintptr_t)spot->file, spot->line, (uintptr_t)spot->func };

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
		     uint64_t number)
{
	const uint64_t key[] = { (uintptr_t)file, number, (uintptr_t)function->row->func };
	uint32_t text = table_find(&gatherer->text_keys, key, 2 * sizeof(*key)),
		 spot = table_find(&gatherer->spot_keys, key, sizeof(key));

	if (text == NO_INDEX || numbering_find(&gatherer->doubted, (uintptr_t)file) != NO_INDEX)
		return false;
	vec_add(&function->lines,
		(struct line){ gatherer->texts.at[text], file, number,
			       spot == NO_INDEX ? NULL : gatherer->spots.at[spot] });
	return true;
}

static void gather_lines(struct side *side, struct function **by_func)
{
	const struct extent **extents = xcalloc(side->profile.funcs.len, sizeof(*extents));
	struct gatherer gatherer = { &side->profile };

	index_rows(&gatherer, side->total->event);
	vec_each_ptr(extent, &side->profile.extents) {
		struct function *function = by_func[extent->func->key.index];

		extents[extent->func->key.index] = extent;
		for (uint64_t number = extent->first;
		     function && number <= extent->last &&
		     add_line(&gatherer, function, extent->file, number);)
			number++;
	}
	/* A function can also have lines elsewhere, such as those that it includes. */
	vec_each_ptr(spot, &gatherer.spots) {
		const struct extent *extent = extents[spot->func->key.index];

		if (by_func[spot->func->key.index] &&
		    (!extent || spot->file != extent->file || spot->line < extent->first ||
		     spot->line > extent->last))
			add_line(&gatherer, by_func[spot->func->key.index], spot->file, spot->line);
	}
	free(extents);
	table_release(&gatherer.text_keys);
	table_release(&gatherer.spot_keys);
	vec_release(&gatherer.texts);
	vec_release(&gatherer.spots);
	numbering_release(&gatherer.doubted);
}

static void forget_functions(struct side *side)
{
	vec_each(function, &side->functions)
		vec_release(&function->lines);
	vec_release(&side->functions);
	vec_release(&side->nameless);
	vec_release(&side->by_func);
}

static void add_amount(struct amount *sum, struct amount more, struct amount most)
{
	sum->period += MIN(more.period, most.period - MIN(most.period, sum->period));
	sum->count += MIN(more.count, most.count - MIN(most.count, sum->count));
}

/*
 * Offsets move from build to build, so a DSO's nameless functions are compared as one. They may
 * call each other, so their total is only known to be at most their sum, and at most the DSO's.
 */
static void add_nameless(struct side *side, const struct byfunc *row)
{
	struct byfunc *sum = &side->nameless.at[row->func->dso->key.index];
	struct amount most = side->total->selected;

	if (!sum->func) {
		*sum = *row;
		vec_add(&side->functions, (struct function){ sum });
		return;
	}
	vec_each_ptr(dso, &side->profile.bydso)
		if (dso->dso == row->func->dso && dso->cost.event == row->cost.event)
			most = dso->cost.total;
	add_amount(&sum->cost.self, row->cost.self, most);
	add_amount(&sum->cost.total, row->cost.total, most);
}

void side_gather(struct side *side, const struct total *total, bool with_lines)
{
	forget_functions(side);
	vec_extend(&side->by_func, side->profile.funcs.len);
	side->total = total;
	vec_extend(&side->nameless, side->profile.dsos.len);
	vec_each_ptr(row, &side->profile.byfunc) {
		if (row->cost.event != total->event)
			continue;
		if (row->func && !row->file && text_is(row->function, UNKNOWN_NAME))
			add_nameless(side, row);
		else
			vec_add(&side->functions, (struct function){ row });
	}
	vec_each(function, &side->functions)
		if (function->row->func)
			side->by_func.at[function->row->func->key.index] = function;
	if (with_lines)
		gather_lines(side, side->by_func.at);
}

struct function *side_function(const struct side *side, const struct func *func)
{
	return func ? side->by_func.at[func->key.index] : NULL;
}

void side_release(struct side *side)
{
	forget_functions(side);
	runs_release(&side->runs);
	profile_release(&side->profile);
}

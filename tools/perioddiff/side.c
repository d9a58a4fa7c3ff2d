/* One stream's functions, each with its lines, from the stream alone. Declared in diff.h. */
#include "common/cost/identity.h"
#include "common/cost/own.h"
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
		     uint64_t number, bool in_extent)
{
	const uint64_t key[] = { (uintptr_t)file, number, (uintptr_t)function->row->func };
	uint32_t text = table_find(&gatherer->text_keys, key, 2 * sizeof(*key)),
		 spot = table_find(&gatherer->spot_keys, key, sizeof(key));

	if (text == NO_INDEX || numbering_find(&gatherer->doubted, (uintptr_t)file) != NO_INDEX)
		return false;
	vec_add(&function->lines,
		(struct line){ intern(str_trim(interned_bytes(gatherer->texts.at[text]))), file,
			       number, spot == NO_INDEX ? NULL : gatherer->spots.at[spot],
			       gatherer->texts.at[text],
			       in_extent && file_is_own(gatherer->profile, file) });
	return true;
}

static bool is_nameless(const struct byfunc *row)
{
	return row->func && !row->file && text_is(row->function, UNKNOWN_NAME);
}

static const struct byspot *spot_of_whole(struct side *side, const struct byfunc *row)
{
	const struct byspot spot = {
		row->cost, NULL, NONE, row->function, row->dso_path, row->func
	};

	return arena_copy(&side->joined, &spot, sizeof(spot));
}

static void gather_lines(struct side *side)
{
	struct extent *extents = xcalloc(side->profile.funcs.len, sizeof(*extents));
	struct gatherer gatherer = { &side->profile };

	index_rows(&gatherer, side->total->event);
	vec_each_ptr(extent, &side->profile.extents) {
		struct function *function = side_function(side, extent->func);
		uint64_t number = extent->first;

		while (function && number <= extent->last &&
		       add_line(&gatherer, function, extent->file, number, true))
			number++;
		if (number > extent->first)
			extents[extent->func->key.index] =
				(struct extent){ extent->func, extent->file, extent->first,
						 number - 1 };
	}
	/* A function can also have lines elsewhere, such as those that it includes. */
	vec_each_ptr(spot, &gatherer.spots) {
		const struct extent *extent = &extents[spot->func->key.index];
		struct function *function = side_function(side, spot->func);

		if (function && !is_nameless(function->row) &&
		    (!extent->func || spot->file != extent->file || spot->line < extent->first ||
		     spot->line > extent->last) &&
		    !add_line(&gatherer, function, spot->file, spot->line, false))
			vec_add(&function->bare,
				(struct line){ NULL, spot->file, spot->line, spot });
	}
	vec_each(function, &side->functions)
		if (!function->row->func || is_nameless(function->row))
			vec_add(&function->bare,
				(struct line){ NULL, NULL, NONE,
					       spot_of_whole(side, function->row) });
	free(extents);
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
	vec_release(&side->definitions);
	arena_release(&side->joined);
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

static void link_instances(struct side *side)
{
	struct function **firsts = xcalloc(side->profile.funcs.len, sizeof(*firsts));

	vec_extend(&side->definitions, side->profile.funcs.len);
	vec_each_ptr(row, &side->profile.bydef)
		if (row->func && row->cost.event == side->total->event)
			side->definitions.at[row->func->key.index] = row;
	vec_each(function, &side->functions) {
		const struct func *func = function->row->func;
		struct function **first = func ? &firsts[func->definition->key.index] : NULL;

		function->next_instance = first && *first ? (*first)->next_instance : function;
		if (first && *first)
			(*first)->next_instance = function;
		else if (first)
			*first = function;
	}
	free(firsts);
}

void side_gather(struct side *side, const struct total *total)
{
	forget_functions(side);
	vec_extend(&side->by_func, side->profile.funcs.len);
	side->total = total;
	vec_extend(&side->nameless, side->profile.dsos.len);
	vec_each_ptr(row, &side->profile.byfunc) {
		if (row->cost.event != total->event)
			continue;
		if (is_nameless(row))
			add_nameless(side, row);
		else
			vec_add(&side->functions, (struct function){ row });
	}
	vec_each(function, &side->functions)
		if (function->row->func)
			side->by_func.at[function->row->func->key.index] = function;
	link_instances(side);
	gather_lines(side);
}

struct function *side_function(const struct side *side, const struct func *func)
{
	return func ? side->by_func.at[func->key.index] : NULL;
}

static void add_cost(struct cost *sum, const struct cost *more, struct amount most)
{
	amount_add(&sum->self, more->self);
	add_amount(&sum->total, more->total, most);
}

static void add_spot(struct side *side, struct line *line, const struct byspot *more,
		     struct amount most)
{
	struct byspot *sum;

	if (!more)
		return;
	sum = arena_copy(&side->joined, more, sizeof(*sum));
	if (line->spot)
		add_cost(&sum->cost, &line->spot->cost, most);
	line->spot = sum;
}

static void take_lines(struct side *side, struct lines *into, struct lines *from,
		       struct amount most)
{
	struct table keys = { 0 };

	vec_each(line, into)
		table_add(&keys, (uint64_t[]){ pointer_key(line->file), line->number },
			  2 * sizeof(uint64_t));
	vec_each(line, from) {
		const uint64_t key[] = { pointer_key(line->file), line->number };
		uint32_t index = table_intern(&keys, key, sizeof(key));

		if (index < into->len)
			add_spot(side, &into->at[index], line->spot, most);
		else
			vec_add(into, *line);
	}
	table_release(&keys);
	vec_release(from);
}

/* They may call each other, so their total is at most their sum, and at most the definition's. */
void side_join_instances(struct side *side, struct function *function)
{
	for (struct function *other = function->next_instance; other != function;
	     other = other->next_instance) {
		const struct func *definition = function->row->func->definition;
		const struct byfunc *whole = side->definitions.at[definition->key.index];
		struct amount most = whole ? whole->cost.total : side->total->selected;
		struct byfunc *sum;

		if (other->partner || other->part_of)
			continue;
		sum = arena_copy(&side->joined, function->row, sizeof(*sum));
		sum->function = definition_column(definition);
		add_cost(&sum->cost, &other->row->cost, most);
		take_lines(side, &function->lines, &other->lines, most);
		take_lines(side, &function->bare, &other->bare, most);
		function->row = sum;
		other->part_of = function;
		side->by_func.at[other->row->func->key.index] = function;
	}
}

void side_release(struct side *side)
{
	forget_functions(side);
	runs_release(&side->runs);
	profile_release(&side->profile);
}

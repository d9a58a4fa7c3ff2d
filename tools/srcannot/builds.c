#include "builds.h"

#include "common/binary/notebook.h"
#include "common/cost/facts.h"
#include "producer.h"

/* A function with a smaller part of an event is not looked up. */
enum { HOT_PARTS = 500 };

struct survey {
	VEC(const struct byfunc *) hot; /* the hot compiled functions of one DSO */
	struct notebook notebook;       /* by a function's entry; by NONE, the instrumentation */
	GROUPS(struct built) rows;
};

static void add_cost(struct survey *survey, struct built built, const struct cost *cost)
{
	struct built *row = group_of(
		&survey->rows, KEY(cost->event, built.compiler, built.version, built.optimization),
		{ cost->event }, built.path, built.compiler, built.version, built.optimization,
		built.instrumentation, built.dso);

	amount_add(&row->cost.self, cost->self);
	amount_add(&row->cost.self, cost->inlined);
	row->cost.total = row->cost.self;
}

/* Returns whether a unit holds the function. */
static bool transfer(struct notebook *notebook, uint64_t entry, struct built *built,
		     uint32_t has_unit)
{
	struct notebook_answer kept = notebook_answer(notebook, entry);
	uint32_t optimization = built->optimization;

	notebook_number(&kept, &has_unit);
	notebook_text(&kept, &built->compiler);
	notebook_text(&kept, &built->version);
	notebook_number(&kept, &optimization);
	built->optimization = optimization;
	return has_unit;
}

/* A split unit is left unread: libdw would open whatever file it names, and might wait for ever. */
static void read_units(struct survey *survey, const struct binary *binary)
{
	VEC(uint64_t) unknown = { 0 };
	Dwarf_Die unit;
	Dwarf *dwarf;

	vec_each_ptr(function, &survey->hot)
		if (!notebook_has(&survey->notebook, function->func->entry))
			vec_add(&unknown, function->func->entry);
	dwarf = unknown.len ? dwarf_begin_elf(binary->elf, DWARF_C_READ, NULL) : NULL;
	for (Dwarf_CU *at = NULL; dwarf && unknown.len &&
				  dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;) {
		const size_t count = unknown.len;
		struct built built = { 0 };

		for (size_t i = count; i--;) {
			if (dwarf_haspc(&unit, unknown.at[i]) <= 0)
				continue;
			if (unknown.len == count)
				producer_read(&unit, &built);
			transfer(&survey->notebook, unknown.at[i], &built, true);
			unknown.at[i] = unknown.at[--unknown.len];
		}
	}
	dwarf_end(dwarf);
	vec_release(&unknown);
}

static void survey_binary(struct survey *survey, const struct dso *dso, const struct binary *binary)
{
	struct notebook_answer whole = notebook_answer(&survey->notebook, NONE);
	const char *instrumentation = whole.is_new ? producer_instrumentation(binary) : NULL;

	notebook_text(&whole, &instrumentation);
	read_units(survey, binary);
	vec_each_ptr(function, &survey->hot) {
		struct built built = { .path = dso->path,
				       .dso = dso,
				       .instrumentation = instrumentation };

		/* A sanitizer's own code has no debug information, and may be all that is hot. */
		if (transfer(&survey->notebook, function->func->entry, &built, false) ||
		    instrumentation)
			add_cost(survey, built, &function->cost);
	}
}

static bool is_hot(const struct profile *profile, const struct byfunc *row)
{
	const struct total *total = profile_total(profile, row->cost.event);

	return total && row->func && row->func->entry != NONE &&
	       row->cost.total.period >= total->selected.period / HOT_PARTS;
}

static void write_dso(struct survey *survey, const struct dso *dso, bool no_cache, struct out *out)
{
	struct binary *binary = binary_open(dso->bin->debug);

	if (binary &&
	    (!dso->bin->build_id || build_id_equal(dso->bin->build_id, binary->build_id))) {
		if (!no_cache)
			notebook_open(&survey->notebook, binary, "builds");
		survey_binary(survey, dso, binary);
		notebook_save(&survey->notebook);
	}
	vec_each(row, &survey->rows)
		row_write(out, ROW_BUILT, row);
	binary_close(binary);
	groups_release(&survey->rows);
	notebook_release(&survey->notebook);
}

void builds_write(const struct profile *profile, bool no_cache, struct out *out)
{
	struct survey *surveys = allocate(profile->dsos.len, sizeof(*surveys));

	vec_each_ptr(row, &profile->byfunc)
		if (is_hot(profile, row))
			vec_add(&surveys[row->func->dso->key.index].hot, row);
	vec_each_ptr(dso, &profile->dsos)
		if (dso->own && dso->bin && dso->bin->debug && !dso->bin->reason &&
		    dso->addresses != ADDRESS_SCRIPT)
			write_dso(&surveys[dso->key.index], dso, no_cache, out);
}

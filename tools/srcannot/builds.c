#include "builds.h"

#include "common/cost/facts.h"
#include "producer.h"

/* A function with a smaller part of an event is not looked up. */
enum { HOT_PARTS = 500 };

struct survey {
	/* The hot compiled functions of one DSO whose unit is still to be found. */
	VEC(const struct byfunc *) hot;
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

/* A split unit is left unread: libdw would open whatever file it names, and might wait for ever. */
static void survey_unit(struct survey *survey, Dwarf_Die *unit, struct built built)
{
	bool is_read = false;

	for (size_t i = survey->hot.len; i--;) {
		const struct byfunc *function = survey->hot.at[i];

		if (dwarf_haspc(unit, function->func->entry) <= 0)
			continue;
		if (!is_read)
			producer_read(unit, &built);
		is_read = true;
		add_cost(survey, built, &function->cost);
		survey->hot.at[i] = survey->hot.at[--survey->hot.len];
	}
}

static void survey_binary(struct survey *survey, const struct dso *dso, const struct binary *binary)
{
	const struct built built = { .path = dso->path,
				     .dso = dso,
				     .instrumentation = producer_instrumentation(binary) };
	Dwarf *dwarf = dwarf_begin_elf(binary->elf, DWARF_C_READ, NULL);
	Dwarf_Die unit;

	for (Dwarf_CU *at = NULL; dwarf && survey->hot.len &&
				  dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;)
		survey_unit(survey, &unit, built);
	dwarf_end(dwarf);
	/* A sanitizer's own code has no debug information, and may be all that is hot. */
	vec_each_ptr(function, &survey->hot)
		if (built.instrumentation)
			add_cost(survey, built, &function->cost);
}

static bool is_hot(const struct profile *profile, const struct byfunc *row)
{
	const struct total *total = profile_total(profile, row->cost.event);

	return total && row->func && row->func->entry != NONE &&
	       row->cost.total.period >= total->selected.period / HOT_PARTS;
}

static void write_dso(struct survey *survey, const struct dso *dso, struct out *out)
{
	struct binary *binary = binary_open(dso->bin->debug);

	if (binary && (!dso->bin->build_id || build_id_equal(dso->bin->build_id, binary->build_id)))
		survey_binary(survey, dso, binary);
	vec_each(row, &survey->rows)
		row_write(out, ROW_BUILT, row);
	binary_close(binary);
	groups_release(&survey->rows);
}

void builds_write(const struct profile *profile, struct out *out)
{
	struct survey *surveys = allocate(profile->dsos.len, sizeof(*surveys));

	vec_each_ptr(row, &profile->byfunc)
		if (is_hot(profile, row))
			vec_add(&surveys[row->func->dso->key.index].hot, row);
	vec_each_ptr(dso, &profile->dsos)
		if (dso->own && dso->bin && dso->bin->debug && !dso->bin->reason &&
		    dso->addresses != ADDRESS_SCRIPT)
			write_dso(&surveys[dso->key.index], dso, out);
}

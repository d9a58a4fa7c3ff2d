/* The samples' branch records, counted by where they lead. Declared in perf.h. */
#include "perf.h"

/* No kernel lies below this, though old recordings map theirs from 0. */
#define LOWEST_KERNEL_ADDRESS (UINT64_C(1) << 31)

/* In the addresses of the module. */
struct branch_key {
	const struct module *module;
	uint64_t from, to, until;
};

/* A record does not say in which mode its addresses ran. */
static const struct map *map_of(const struct perf *perf, const struct space *space,
				uint64_t address)
{
	const struct map *map = machine_find(&perf->machine, space, MODE_USER, address);

	return map || address < LOWEST_KERNEL_ADDRESS
		       ? map
		       : machine_find(&perf->machine, space, MODE_KERNEL, address);
}

static uint64_t within(const struct map *map, const struct module *module, uint64_t address)
{
	return map && map->module == module ? address + map->bias : NONE;
}

static void count(struct branch_counts *branches, struct branch_key key)
{
	uint32_t index = table_intern(&branches->keys, &key, sizeof(key));

	vec_extend(&branches->counts, index + 1);
	branches->counts.at[index]++;
}

void branches_count(struct perf *perf, const struct perf_sample *sample)
{
	const struct space *space = machine_space(&perf->machine, sample->pid);
	const struct map *next_map = NULL;
	uint64_t next = 0; /* where the next branch left from: the records come newest first */

	if (sample->attr->branch_type & BRANCH_CALL_STACK)
		return;
	for (struct str rest = sample->branches; rest.len; rest = str_from(rest, BRANCH_BYTES)) {
		uint64_t from = word_at(rest, 0), to = word_at(rest, 1);
		const struct map *from_map = map_of(perf, space, from),
				 *map = map_of(perf, space, to);
		/* Under a filter, such as calls only, other branches lie between two records. */
		bool straight = (sample->attr->branch_type & BRANCH_ANY) && to <= next;

		if (map)
			count(&perf->branches,
			      (struct branch_key){ map->module, within(from_map, map->module, from),
						   to + map->bias,
						   straight ? within(next_map, map->module, next)
							    : NONE });
		next = from;
		next_map = from_map;
	}
}

void branches_write(struct perf *perf)
{
	for (uint32_t i = 0; i < perf->branches.counts.len; i++) {
		struct branch_key key;

		memcpy(&key, perf->branches.keys.keys.at[i], sizeof(key));
		/* Code that no sample's stack passes through has no row, and is in no report. */
		if (key.module->dso.key.id)
			row_write(perf->recording->out, ROW_BRANCH,
				  &(struct taken_branch){ &key.module->dso, key.from, key.to,
							  key.until, perf->branches.counts.at[i] });
	}
}

#include "common/cost/by_run.h"

#include "common/cost/tally_rows.h"
#include "common/cost/target.h"
#include "common/cost/via.h"
#include "common/cost/zoom_rows.h"

struct current_run {
	struct run_sink sink;
	struct region *memory; /* the caller's, for what its sink keeps */
	size_t index;
};

static void put_in_run(void *context, enum row_kind kind, const void *record)
{
	const struct current_run *run = context;
	struct region *ours = region_enter(run->memory);

	run->sink.put(run->sink.context, run->index, kind, record);
	region_enter(ours);
}

/* A list for each run. */
static struct weights *deal(const struct threads *threads, const bool *left_out,
			    const struct event *event, size_t runs)
{
	struct weights *by_run = allocate(runs, sizeof(*by_run));

	vec_each(index, threads_of_event(threads, event)) {
		const struct thread_weight *entry = &threads->weights.at[*index];

		if (!left_out || !left_out[entry->thread])
			vec_add(&by_run[run_of_thread(&threads->all.at[entry->thread])],
				entry->weight);
	}
	return by_run;
}

/* The same for the arcs. */
static struct row_list *deal_arcs(const struct profile *profile, size_t runs)
{
	struct row_list *by_run = allocate(runs, sizeof(*by_run));

	vec_each_ptr(arc, &profile->arcs)
		vec_add(&by_run[run_of_thread(&(struct sampled_thread){ arc->thread })], arc);
	return by_run;
}

/* The samples that an exclusion names are gone already, so it would now name nothing. */
static void drop_exclusions(struct profile *copy)
{
	struct row_list selects = copy->rows[ROW_SELECT];

	copy->rows[ROW_SELECT] = (struct row_list){ 0 };
	vec_each(select, &selects)
		if (!text_is(((const struct select *)*select)->option, "exclude"))
			vec_add(&copy->rows[ROW_SELECT], *select);
}

static void put_run(struct tally *tally, struct zoom *zoom, const struct event *event,
		    struct row_sink sink)
{
	const struct amount sum = zoom_amount(zoom, event);

	sink_put(sink, ROW_TOTAL, &(struct total){ event, sum, sum });
	tally_sum(tally, zoom, event);
	tally_rows_put(tally, sink);
	via_rows_put(tally, zoom, sink);
	zoom_rows_put(zoom, event, NULL, sink);
}

/* The rest of this layer is shown a copy of the profile that has one run's samples at a time. */
int by_run_put(const struct profile *profile, const struct threads *threads, const bool *left_out,
	       const struct event *event, struct run_sink sink)
{
	USE_SCRATCH_MEMORY();
	size_t runs = MAX(profile->runs.len, 1);
	struct weights *by_run = deal(threads, left_out, event, runs);
	struct row_list *arcs = deal_arcs(profile, runs);
	struct current_run run = { sink, scratch.outer };
	struct profile one = *profile;
	struct tally tally;
	struct zoom zoom;

	drop_exclusions(&one);
	tally_open(&tally, &one);
	zoom_open(&zoom, &one);
	if (target_is_given(&one) && target_follow_given(&zoom, false) < 0)
		return -1;
	for (; run.index < runs; run.index++) {
		one.weights = by_run[run.index];
		one.rows[ROW_ARC] = arcs[run.index];
		put_run(&tally, &zoom, event, (struct row_sink){ put_in_run, &run });
	}
	return 0;
}

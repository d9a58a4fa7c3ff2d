#include "aggregate.h"

#include <inttypes.h>

#include "common/cost/facts.h"
#include "common/cost/load.h"
#include "common/cost/pools.h"
#include "common/cost/project.h"
#include "common/cost/tally_rows.h"
#include "common/cost/target.h"
#include "common/cost/via.h"
#include "common/cost/zoom_rows.h"
#include "common/io/progress.h"
#include "common/io/spool.h"
#include "unframed.h"

static bool passes_through_dso(struct aggregate *aggregate, const struct stack *stack)
{
	const struct profile *profile = &aggregate->profile;

	/* Parents come before their children, so each node is judged once. */
	while (aggregate->through_dso.len <= stack->leaf) {
		const struct stack_node *node = &profile->tree.nodes.at[aggregate->through_dso.len];
		bool through =
			!profile->addrs.at[node->addr]->dso->left_out ||
			(node->parent != NO_INDEX && aggregate->through_dso.at[node->parent]);

		vec_add(&aggregate->through_dso, through);
	}
	return aggregate->through_dso.at[stack->leaf];
}

static void pass_sample(struct aggregate *aggregate, const struct row *row,
			const struct sample *renamed)
{
	struct out *out = aggregate->spool.name ? &aggregate->spool : &aggregate->out;

	if (renamed)
		sample_write(out, renamed);
	else
		row_copy(out, row);
}

/* Passes on, and counts, what --time leaves of a sample that the other options keep. */
static int keep_pieces(struct aggregate *aggregate, const struct row *row,
		       const struct sample *sample, const struct sample_refs *refs, bool renamed)
{
	struct profile *profile = &aggregate->profile;
	struct sample piece;
	size_t next = 0;

	while (time_selection_cut(&aggregate->selection.times, profile, sample, refs->stack, &next,
				  &piece)) {
		bool clipped = piece.amount.period != sample->amount.period;
		uint32_t thread = threads_weigh(&aggregate->threads, &piece, refs);

		pass_sample(aggregate, row, renamed || clipped ? &piece : NULL);
		if (event_has_waits(refs->event))
			causes_take(&aggregate->causes, profile, piece.amount, refs, thread);
		if (event_has_waits(refs->event) && aggregate->wants_stalls)
			stalls_take(&aggregate->stalls, &piece, refs, thread);
		if (profile_weigh(profile, row, refs, piece.amount) < 0)
			return -1;
	}
	return 0;
}

static int keep_undecided(void *aggregate, const struct row *row, const struct sample *sample,
			  const struct sample_refs *refs)
{
	return keep_pieces(aggregate, row, sample, refs, false);
}

/* Time that no sample covers may have been spent in the selected code, and nothing shows it. */
static void leave_out(struct aggregate *aggregate, const struct weight *weight)
{
	if (event_is_cpu_time(weight->event) &&
	    stack_is_unsampled(&aggregate->profile, weight->stack))
		aggregate->unselected_gaps += weight->amount.period;
}

static int take_sample(struct aggregate *aggregate, const struct row *row)
{
	struct profile *profile = &aggregate->profile;
	struct sample_refs refs;
	struct sample sample;
	bool summed;

	if (profile_sample(profile, row, &sample, &refs) < 0)
		return -1;
	summed = refs.event->key.index < aggregate->sums.len &&
		 aggregate->sums.at[refs.event->key.index].event;
	if (summed) {
		sample.event = aggregate->sums.at[refs.event->key.index].spelling;
		refs.event = aggregate->sums.at[refs.event->key.index].event;
	}
	if (aggregate->all.len < profile->events.len)
		vec_extend(&aggregate->all, profile->events.len);
	if (amount_add_checked(&aggregate->all.at[refs.event->key.index], sample.amount, row) < 0)
		return -1;
	if (time_selection_see(&aggregate->selection.times, profile, row, &sample, refs.stack) < 0)
		return -1;
	if (!selection_keeps(&aggregate->selection, profile, &sample, &refs))
		return 0;
	if (aggregate->by_dso && !passes_through_dso(aggregate, refs.stack)) {
		leave_out(aggregate, &(struct weight){ refs.event, refs.stack, sample.amount });
		return 0;
	}
	if (!aggregate->undecided.name)
		return keep_pieces(aggregate, row, &sample, &refs, summed);
	sample_write(&aggregate->undecided, &sample);
	return 0;
}

/* Samples that an earlier periodagg dropped are gone for good, and the report should say so. */
static int take_old_select(struct aggregate *aggregate, const struct row *row)
{
	const struct select *old = profile_add(&aggregate->profile, row);
	struct meta meta;

	if (!old)
		return -1;
	aggregate->profile.selects.len--;
	vec_each(given, &aggregate->selection.given)
		if (given->option == old->option && given->value == old->value)
			return 0;
	if (select_as_meta(old, &meta))
		row_write(&aggregate->out, ROW_META, &meta);
	return 0;
}

static int take_event(struct aggregate *aggregate, const struct row *row)
{
	struct profile *profile = &aggregate->profile;
	const struct event *event = profile_add(profile, row);
	size_t known = profile->events.len;
	struct buf spelling = { 0 };
	struct event_sum sum;
	const char *name;

	if (!event)
		return -1;
	if (!(name = selection_sum_of(&aggregate->selection, profile, event->name))) {
		row_copy(&aggregate->out, row);
		return 0;
	}
	value_escape(&spelling, text_bytes(name));
	sum.spelling = text_bytes(intern_buf(&spelling));
	sum.event = profile_event(profile, sum.spelling);
	if (profile->events.len > known) {
		struct event *made = *vec_last(&profile->events);

		*made = (struct event){ made->key,      name,          event->unit,  NONE,
					event->measure, event->counts, event->waits, event->rank };
		row_write(&aggregate->out, ROW_EVENT, made);
	}
	vec_extend(&aggregate->sums, profile->events.len);
	aggregate->sums.at[event->key.index] = sum;
	return 0;
}

static int take_row(struct aggregate *aggregate, const struct row *row)
{
	void *record;

	if (row->kind == ROW_SAMPLE)
		return take_sample(aggregate, row);
	if (row->kind == ROW_EVENT)
		return take_event(aggregate, row);
	if (row->kind == ROW_SELECT)
		return take_old_select(aggregate, row);
	if (row->kind == ROW_ARC)
		return profile_add(&aggregate->profile, row) ? 0 : -1;
	/* Followed again among some of the samples, wake-ups would lead to the wrong causes. */
	if (row_stage(row) >= STAGE_PERIODAGG ||
	    (row->kind == ROW_WAKE && may_drop_samples(&aggregate->profile)))
		return 0;
	row_copy(&aggregate->out, row);
	if (row->kind == ROW_OTHER)
		return 0;
	record = profile_add(&aggregate->profile, row);
	if (record && row->kind == ROW_DSO)
		((struct dso *)record)->left_out =
			!profile_breaks_down(&aggregate->profile, record);
	return record ? 0 : -1;
}

static void write_row(void *out, enum row_kind kind, const void *record)
{
	row_write(out, kind, record);
}

/* Later stages take arcs as the sign that the costs include calls, so unused ones are dropped. */
static void pass_arcs(struct aggregate *aggregate)
{
	struct profile *profile = &aggregate->profile;

	if (!arcs_fit_samples(&aggregate->zoom))
		profile->arcs.len = 0;
	vec_each_ptr(arc, &profile->arcs)
		if (amount_any(profile->sampled.at[arc->event->key.index]))
			row_write(&aggregate->out, ROW_ARC, arc);
}

static void write_unselected_gaps(struct aggregate *aggregate)
{
	const struct profile *profile = &aggregate->profile;

	if (profile_selects(profile, "focus"))
		vec_each(weight, &profile->weights)
			if (!zoom_counts(&aggregate->zoom, weight, weight->event))
				leave_out(aggregate, weight);
	if (aggregate->unselected_gaps)
		meta_write(&aggregate->out, "unselected_gaps",
			   intern_printf("%" PRIu64, aggregate->unselected_gaps));
}

static void write_costs(struct aggregate *aggregate)
{
	const struct profile *profile = &aggregate->profile;
	const struct row_sink sink = { write_row, &aggregate->out };
	const struct dso **culprits;
	struct pools pools;
	struct tally tally;

	vec_each_ptr(home, &profile->found_homes)
		meta_write(&aggregate->out, PROJECT_KEY, home);
	write_unselected_gaps(aggregate);
	vec_each_ptr(select, &profile->selects)
		row_write(&aggregate->out, ROW_SELECT, select);
	decisions_put(profile, sink);
	pools_find(&pools, &aggregate->threads, &aggregate->zoom);
	vec_each(pool, &pools.all)
		row_write(&aggregate->out, ROW_POOL, pool);
	/* The next stage can read the locs while we add up. */
	out_flush(&aggregate->out);
	culprits = unframed_culprits(profile);
	tally_open(&tally, profile);
	vec_each_ptr(event, &profile->events) {
		struct amount selected = zoom_amount(&aggregate->zoom, event);

		if (!amount_any(selected))
			continue;
		row_write(&aggregate->out, ROW_TOTAL,
			  &(struct total){ event, selected, aggregate->all.at[event->key.index] });
		tally_sum(&tally, &aggregate->zoom, event);
		if (event == *vec_last(&profile->events))
			tally_trim(&tally);
		tally_rows_put(&tally, sink);
		via_rows_put(&tally, &aggregate->zoom, sink);
		thread_rows_put(&pools, &aggregate->threads, &aggregate->zoom, event, sink);
		causes_put(&aggregate->causes, &pools, &aggregate->zoom, event, sink);
		zoom_rows_put(&aggregate->zoom, event, NULL, sink);
		unframed_write(culprits, &aggregate->zoom, event, &aggregate->out);
	}
	if (aggregate->wants_stalls)
		stalls_put(&aggregate->stalls, &aggregate->threads, &pools, &aggregate->zoom,
			   time_origin(profile, &aggregate->selection.times.seen), sink);
}

static int pass_if_kept(void *context, const struct row *row, const struct sample *sample,
			const struct sample_refs *refs)
{
	struct aggregate *aggregate = context;

	(void)sample;
	if (zoom_keeps(&aggregate->zoom, refs->stack))
		row_copy(&aggregate->out, row);
	return 0;
}

static bool any_kept(const struct zoom *zoom)
{
	return vec_any(weight, &zoom->profile->weights, zoom_counts(zoom, weight, weight->event));
}

static int finish(struct aggregate *aggregate)
{
	struct profile *profile = &aggregate->profile;

	progress_begin("adding up", NULL);
	if (!aggregate->all.len)
		return profile_require_samples(profile);
	if (profile_require_locs(profile, "symbatch") < 0)
		return -1;
	if (aggregate->undecided.name &&
	    (time_selection_resolve(&aggregate->selection.times, profile) < 0 ||
	     profile_replay(profile, &aggregate->undecided, keep_undecided, aggregate) < 0))
		return -1;
	threads_trim(&aggregate->threads);
	profile_decide(profile);
	zoom_open(&aggregate->zoom, profile);
	if (aggregate->spool.name && any_kept(&aggregate->zoom) &&
	    (target_follow_given(&aggregate->zoom, aggregate->if_sampled) < 0 ||
	     profile_replay(profile, &aggregate->spool, pass_if_kept, aggregate) < 0))
		return -1;
	if (!any_kept(&aggregate->zoom))
		return selection_report_empty(&aggregate->selection, profile);
	if (aggregate->wants_stalls && stalls_check(&aggregate->stalls, profile) < 0)
		return -1;
	time_selection_finish(&aggregate->selection.times, profile, &aggregate->out);
	pass_arcs(aggregate);
	write_costs(aggregate);
	return stream_finish(&aggregate->out);
}

int aggregate_run(struct aggregate *aggregate, struct stream *in)
{
	struct row row = { 0 };
	int rc;

	vec_each(given, &aggregate->selection.given)
		profile_put(&aggregate->profile, ROW_SELECT,
			    &(struct select){ given->option, given->value });
	aggregate->by_dso = profile_selects(&aggregate->profile, "dso");
	if (target_is_given(&aggregate->profile) && spool_open(&aggregate->spool) < 0)
		return -1;
	if (aggregate->selection.times.needs_origin
		    ? spool_open(&aggregate->undecided) < 0
		    : time_selection_resolve(&aggregate->selection.times, &aggregate->profile) < 0)
		return -1;
	stream_begin(&aggregate->out);
	stream_flush_before_reading(in, &aggregate->out);
	while ((rc = stream_next(in, &row)) > 0)
		if (take_row(aggregate, &row) < 0)
			return -1;
	return rc < 0 ? rc : finish(aggregate);
}

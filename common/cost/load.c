#include "common/cost/load.h"

#include <inttypes.h>

#include "common/cost/memory.h"
#include "common/io/progress.h"
#include "common/io/spool.h"

static int load_sample(struct profile *profile, const struct row *row, const struct load *load)
{
	struct sample_refs refs = { 0 };
	struct sample sample;

	if (load->unused & KIND(ROW_STACK) ? sample_parse_collected(row, &sample) < 0
					   : profile_sample(profile, row, &sample, &refs) < 0)
		return -1;
	if (!refs.event)
		refs.event = profile_event(profile, sample.event);
	if (load->on_sample && load->on_sample(load->context, row, &sample, &refs) < 0)
		return -1;
	return profile_weigh(profile, row, &refs, sample.amount);
}

static int load_row(struct profile *profile, const struct row *row, const struct load *load)
{
	/* Even a tool that has no use for a diff must know one, to say so. */
	if (row->kind != ROW_SAMPLE && row->kind != ROW_DIFFALL && row_stage(row) >= load->stage)
		return 0;
	if (load->pass)
		row_copy(load->pass, row);
	if (row->kind == ROW_SAMPLE)
		return load_sample(profile, row, load);
	profile->has_arcs |= row->kind == ROW_ARC;
	if (row->kind == ROW_OTHER || row->kind == ROW_WAKE || (load->unused & KIND(row->kind)))
		return 0;
	return profile_add(profile, row) ? 0 : -1;
}

int profile_require_samples(const struct profile *profile)
{
	if (profile->any_sample)
		return 0;
	return stream_has_no_samples(profile->name);
}

int profile_require_locs(const struct profile *profile, const char *stages)
{
	vec_each_ptr(addr, &profile->addrs)
		if (!addr->loc)
			return msg_error("%s: address %" PRIu64 " has no loc row; put %s before %s",
					 profile->name, addr->key.id, stages, msg_tool);
	return 0;
}

static int check_agreement(const struct profile *profile)
{
	vec_each_ptr(event, &profile->events) {
		const struct total *total = profile_total(profile, event);
		struct amount costs = total ? total->selected : (struct amount){ 0 };
		struct amount samples = profile->sampled.at[event->key.index];

		if (costs.period != samples.period || costs.count != samples.count)
			return msg_error("%s: the %s samples (%" PRIu64 ", period %" PRIu64
					 ") disagree with the costs (%" PRIu64 ", period %" PRIu64
					 "); filter samples before periodagg, or run it again",
					 profile->name, event->name, samples.count, samples.period,
					 costs.count, costs.period);
	}
	return 0;
}

static int check_loaded(const struct profile *profile, const struct load *load)
{
	if (profile->diffall.len)
		return load->takes_diff ? 0
					: msg_error("%s: this stream is a diff; give it to totext, "
						    "totui, tohtml or tojson --format report",
						    profile->name);
	if (!profile->totals.len && profile_require_samples(profile) < 0)
		return -1;
	if (profile_require_locs(profile, "symbatch and periodagg") < 0)
		return -1;
	if (!profile->totals.len)
		return msg_error("%s: the stream has no total row; put %speriodagg before %s",
				 profile->name, profile->funcs.len ? "" : "symbatch and ",
				 msg_tool);
	/* A stream saved without any of its samples still has true costs. */
	return profile->any_sample || load->needs_samples ? check_agreement(profile) : 0;
}

/* Before there were edge rows, the bycall rows served in every role. */
static void add_edges(struct event_rows *rows, struct profile *profile)
{
	for (enum edge_role role = EDGE_INTO; role <= EDGE_INSIDE; role++)
		vec_each_ptr(call, &rows->bycall)
			vec_add(&rows->edges,
				arena_copy(&profile->arena, &(struct edge){ *call, role },
					   sizeof(struct edge)));
}

/* Before a diff had an outcome, its verdict was all, and came from sampling noise alone. */
static void add_outcome(struct diffall *all)
{
	if (all->change.margin == NONE && all->by == BASIS_PERIOD)
		all->outcome = all->change.verdict == VERDICT_GREW     ? OUTCOME_SLOWER
			       : all->change.verdict == VERDICT_SHRANK ? OUTCOME_FASTER
								       : OUTCOME_UNCHANGED;
}

/* Brings an older stream's rows up to date, so that no other code has to. */
static void migrate_rows(struct event_rows *rows, struct profile *profile)
{
	if (!profile->bydef.len)
		rows->rows[ROW_BYDEF] = rows->rows[ROW_BYFUNC];
	if (profile->foci.len && !profile->edges.len)
		add_edges(rows, profile);
	vec_each_ptr(all, &rows->diffall)
		add_outcome(all);
}

static void index_rows(struct profile *profile)
{
	vec_extend(&profile->of_event, profile->events.len);
	for (enum row_kind kind = ROW_TOTAL; kind < ROW_KINDS; kind++) {
		if (schemas[kind].columns[0].type != COLUMN_EVENT)
			continue;
		vec_each(row, &profile->rows[kind]) {
			const struct event *event = *(const struct event **)*row;

			vec_add(&profile->of_event.at[event->key.index].rows[kind], *row);
		}
	}
	vec_each(rows, &profile->of_event)
		migrate_rows(rows, profile);
	vec_each_ptr(file, &profile->files)
		group_of(&profile->files_by_name, KEY(file->file), file);
}

/* The critical path is made from `wall` on request, so it goes before that. */
static int lead_claim(const struct event *event)
{
	return event->rank == RANK_LEADS ? 2 + event_is_path(event) : event_tells_speed(event);
}

/* Each row starts with its event. Of equal claims, the first row's wins. */
static void put_lead_first(struct row_list *rows)
{
	size_t lead = 0;

	for (size_t i = 1; i < rows->len; i++)
		if (lead_claim(*(const struct event **)rows->at[i]) >
		    lead_claim(*(const struct event **)rows->at[lead]))
			lead = i;
	for (void *row; lead; lead--) {
		row = rows->at[lead];
		rows->at[lead] = rows->at[lead - 1];
		rows->at[lead - 1] = row;
	}
}

static void before_read(void *context, int fd)
{
	const struct load *load = context;

	if (load->pass)
		out_flush(load->pass);
	if (load->before_read)
		load->before_read(load->context, fd);
}

int profile_load(struct profile *profile, struct strings paths, const struct load *load)
{
	struct stream in = stream_over(paths);
	struct row row = { 0 };
	int rc;

	in.before_read = before_read;
	in.context = (void *)load;
	if (load->pass)
		stream_begin(load->pass);
	while ((rc = stream_next(&in, &row)) > 0 && (rc = load_row(profile, &row, load)) == 0)
		continue;
	stream_close(&in);
	if (load->pass)
		out_flush(load->pass);
	progress_begin(text_or(load->activity, "writing"), NULL);
	index_rows(profile);
	if (rc < 0 || check_loaded(profile, load) < 0)
		return -1;
	put_lead_first(&profile->rows[ROW_TOTAL]);
	put_lead_first(&profile->rows[ROW_DIFFALL]);
	if (load->for_people)
		heap_arrange(profile);
	profile_decide(profile);
	return 0;
}

int profile_replay(struct profile *profile, struct out *spool,
		   int (*visit)(void *context, const struct row *row, const struct sample *sample,
				const struct sample_refs *refs),
		   void *context)
{
	struct input in = input_borrow(spool->fd, spool->name);
	struct row row = { .from = &in };
	int rc = spool_rewind(spool);

	while (rc >= 0 && (rc = input_line(&in, &row.line)) > 0) {
		struct sample_refs refs;
		struct sample sample;

		row_classify(&row);
		rc = profile_sample(profile, &row, &sample, &refs);
		if (rc == 0)
			rc = visit(context, &row, &sample, &refs);
	}
	input_close(&in);
	return rc;
}

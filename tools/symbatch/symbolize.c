#include "symbolize.h"

#include "advice.h"
#include "answers.h"
#include "common/cost/decisions.h"
#include "common/cost/facts.h"
#include "common/io/progress.h"
#include "javascript.h"
#include "kernel.h"
#include "lookup.h"
#include "named.h"
#include "namesakes.h"

static bool is_keyed(const struct dso *dso)
{
	return dso->addresses == ADDRESS_NAMED;
}

static int bin_rank(const struct bin *bin)
{
	return !bin->reason ? 2 : bin->binary != NULL;
}

/* Its old rows may say why it has no names, which is not found out again. */
static bool is_kernel_unchanged(const struct job *job)
{
	return job->unchanged && dso_is_kernel(job->image.dso) && !job->bin.debug;
}

/* Finds the DSO's files and writes its bin row. `old` is the row of an earlier symbatch, if any. */
static struct job *start_job(struct batch *batch, const struct dso *dso, const struct bin *old)
{
	struct job *job = allocate(1, sizeof(*job));
	struct found *files = &job->image.files;

	batch->finder.arch = profile_meta(&batch->profile, "arch");
	batch->finder.kernel_release = profile_meta(&batch->profile, "kernel");
	job->image.dso = dso;
	*files = finder_find(&batch->finder, dso,
			     dso->build_id ? dso->build_id
			     : old         ? old->build_id
					   : NULL);
	job->bin = (struct bin){ .dso = dso,
				 .binary = files->code ? files->code->path : NULL,
				 .debug = files->debug ? files->debug->path : NULL };
	job->bin.build_id = files->code    ? files->code->build_id
			    : files->debug ? files->debug->build_id
					   : NULL;
	advice_judge(batch, job);
	job->deferred = old || is_keyed(dso) || kernel_needs_aligning(dso);
	job->unchanged = old && bin_rank(&job->bin) <= bin_rank(old) &&
			 !(batch->kallsyms_path && dso_is_kernel(dso));
	job->keeps_old_bin =
		old && (bin_rank(&job->bin) < bin_rank(old) || is_kernel_unchanged(job));
	row_write(&batch->out, ROW_BIN, job->keeps_old_bin ? old : &job->bin);
	return batch->jobs.at[dso->key.index] = job;
}

static struct job *job_of(struct batch *batch, const struct dso *dso)
{
	vec_extend(&batch->jobs, dso->key.index + 1);
	return batch->jobs.at[dso->key.index];
}

static int open_job(struct batch *batch, struct job *job)
{
	job->opened = true;
	if (!job->bin.reason && image_lines(&job->image) && lookup_open(batch, job) < 0)
		return -1;
	image_open(&job->image, job->image.dso, job->image.files);
	vec_each_ptr(meta, &batch->profile.metas)
		/* Go keeps frame pointers, though its frame information does not use them. */
		if (text_is(meta->key, "stacks") && text_is(meta->value, "fp") &&
		    !dso_is_kernel(job->image.dso) && !binary_is_go(job->image.files.code))
			job->cfi.files = job->image.files;
	kernel_align(job);
	named_resolve(job);
	return 0;
}

static int ask(struct batch *batch, struct job *job, const struct addr *addr)
{
	uint64_t vaddr;

	if (!job->opened && open_job(batch, job) < 0)
		return -1;
	if ((vaddr = job_vaddr(job, addr)) == NONE)
		return 0;
	cfi_rule_at(&job->cfi, vaddr); /* now, while there is time to spare */
	if (job->symbolizer)
		lookup_ask(batch, job, vaddr);
	return 0;
}

static int take_addr(struct batch *batch, const struct addr *addr)
{
	struct job *job = job_of(batch, addr->dso);

	if (addr->dso->addresses == ADDRESS_SCRIPT)
		return 0;
	/* The bin row goes first, so that a later symbatch knows to wait for these answers. */
	if (!job)
		job = start_job(batch, addr->dso, NULL);
	weights_add_addr(&batch->weights, addr, job);
	return job->deferred ? 0 : ask(batch, job, addr);
}

static void take_old_bin(struct batch *batch, const struct bin *old)
{
	struct job *job = job_of(batch, old->dso);

	if (old->dso->addresses == ADDRESS_SCRIPT)
		return;
	if (!job) {
		start_job(batch, old->dso, old);
	} else if (bin_rank(old) > bin_rank(&job->bin) || is_kernel_unchanged(job)) {
		job->keeps_old_bin = true;
		row_write(&batch->out, ROW_BIN, old);
	}
}

/* Samples that periodagg dropped are gone for good, and the next report should say so. */
static void take_old_select(struct batch *batch, const struct select *select)
{
	struct meta meta;

	if (select_as_meta(select, &meta))
		row_write(&batch->out, ROW_META, &meta);
}

static int take_sample(struct batch *batch, const struct row *row)
{
	struct sample sample;

	/* One sample shows whether addrcollect has run; the rest go through unchecked. */
	if (!batch->any_sample && sample_parse_collected(row, &sample) < 0)
		return -1;
	batch->any_sample = true;
	weights_add_sample(&batch->weights, row);
	row_copy(&batch->out, row);
	return 0;
}

static bool is_new_embed(struct batch *batch, const struct embed *embed)
{
	return table_add(&batch->embedded, embed->file, strlen(embed->file));
}

int symbolize_row(struct batch *batch, const struct row *row)
{
	void *record = NULL;

	if (row->kind == ROW_SAMPLE)
		return take_sample(batch, row);
	if (row->kind != ROW_SELECT && row_stage(row) > STAGE_SYMBATCH)
		return 0;
	if (row->kind != ROW_OTHER && row->kind != ROW_STACK && row->kind != ROW_ARC &&
	    !(record = profile_add(&batch->profile, row)))
		return -1;
	if (row->kind == ROW_ADDR && take_addr(batch, record) < 0)
		return -1;
	if (row->kind == ROW_STACK)
		weights_add_stack(&batch->weights, row);
	if (row->kind == ROW_BIN)
		take_old_bin(batch, record);
	else if (row->kind == ROW_SELECT)
		take_old_select(batch, record);
	else if (row_stage(row) < STAGE_SYMBATCH ||
		 (row->kind == ROW_EMBED && is_new_embed(batch, record)))
		row_copy(&batch->out, row);
	return 0;
}

static bool needs_answer(const struct job *job, const struct addr *addr)
{
	if (!job || loc_quality(addr->loc) == LOC_FINAL)
		return false;
	if (!addr->loc || !job->unchanged)
		return true;
	/* With the same files, only a failed helper or another host's gap can improve. */
	return !job->bin.reason && addr->loc->reason != REASON_NO_LINE_TABLE &&
	       addr->loc->reason != REASON_NO_OFFSET;
}

static void take_recorded_symbols(struct batch *batch)
{
	vec_each_ptr(sym, &batch->profile.syms) {
		struct job *job = job_of(batch, sym->dso);

		if (job && is_keyed(sym->dso))
			keyed_add(job, sym);
		else if (job)
			image_add_recorded(&job->image, sym);
	}
	vec_each(job, &batch->jobs)
		if (*job)
			symtab_finish(&(*job)->image.recorded);
}

static void keep_old_answer(struct batch *batch, const struct addr *addr)
{
	loc_each(loc, addr) {
		vec_add(&batch->locs, *loc);
		vec_last(&batch->locs)->func = func_table_intern(&batch->functions, loc->func);
	}
}

static void answer(struct batch *batch, struct addr *addr)
{
	struct job *job = job_of(batch, addr->dso);
	size_t start = batch->locs.len;

	if (needs_answer(job, addr)) {
		answers_add(batch, job, addr);
		if (loc_quality(&batch->locs.at[start]) >= loc_quality(addr->loc))
			return;
		batch->locs.len = start;
	}
	keep_old_answer(batch, addr);
}

int symbolize_finish(struct batch *batch)
{
	if (!batch->any_sample)
		return stream_has_no_samples(batch->profile.name);
	out_flush(&batch->out);
	if (batch->out.error)
		return out_finish(&batch->out);
	progress_begin("symbolizing", NULL);
	if (scripts_answer(batch) < 0)
		return -1;
	take_recorded_symbols(batch);
	vec_each_ptr(addr, &batch->profile.addrs) {
		struct job *job = job_of(batch, addr->dso);

		if (needs_answer(job, addr) && job->deferred && ask(batch, job, addr) < 0)
			return -1;
	}
	lookup_close(batch);
	vec_each(job, &batch->jobs)
		if (*job && (*job)->opened)
			kernel_name(batch, *job);
	vec_each(job, &batch->jobs)
		if (*job)
			advice_name_package(batch, *job);
	lookup_finish(batch);
	vec_each_ptr(addr, &batch->profile.addrs)
		answer(batch, addr);
	vec_each(job, &batch->jobs)
		if (*job)
			advice_warn(batch, *job);
	advice_finish(batch);
	namesakes_separate(batch);
	func_table_write(&batch->functions, batch->locs.at, batch->locs.len, &batch->out);
	return stream_finish(&batch->out);
}

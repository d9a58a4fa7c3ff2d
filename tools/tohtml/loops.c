/* The loops and the compiler's remarks. The page adds up their costs. Declared in parts.h. */
#include "common/cost/shown.h"
#include "common/report/loop_reasons.h"
#include "parts.h"

/* A loop as the first event in which it has cost tells it. */
struct told_loop {
	const struct machine_loop *part;
	const struct source_loop *source;
};

NAMED_GROUPS(told_loops, struct told_loop);

static uint32_t find(const struct told_loops *loops, const struct func *func, uint64_t header)
{
	return table_find(&loops->keys, KEY(func, header));
}

static const char *facts(const struct machine_loop *part)
{
	return part->row->part == PART_WHOLE
		       ? loop_phrase(part)
		       : intern_printf("%s: %s", loop_part_name(part->row), loop_phrase(part));
}

/* What still holds when the page shows only some of the samples. */
static const char *lasting_facts(struct machine_loop part)
{
	struct loop row = *part.row;

	row.entries = row.iterations = NONE;
	part.row = &row;
	return facts(&part);
}

static void write_loops(struct data *data, const struct told_loops *loops)
{
	struct table sources = { 0 };

	data_open_table(data, "loops",
			"source func outer depth file first last facts lasting lastWord");
	vec_each(loop, loops) {
		const struct loop *row = loop->part->row;

		data_index(data, table_intern(&sources, KEY(row->func, row->group)));
		data_index(data, row->func->key.index);
		data_index(data, find(loops, row->func, row->outer));
		data_number(data, row->depth);
		data_name(data, row->file);
		data_number(data, row->first);
		data_number(data, row->last);
		data_name(data, facts(loop->part));
		data_name(data, lasting_facts(*loop->part));
		data_name(data, row == loop->source->row ? loop->source->last_word : NULL);
	}
	data_close_table(data);
}

static void write_reasons(struct data *data, const struct told_loops *loops)
{
	data_open_table(data, "reasons", "loop text missed");
	for (uint32_t i = 0; i < loops->len; i++) {
		vec_each_ptr(remark, &loops->at[i].source->remarks) {
			data_index(data, i);
			data_name(data, loop_remark_words(loops->at[i].source, remark));
			data_number(data, remark->verdict == REMARK_MISSED);
		}
	}
	data_close_table(data);
}

static void write_spans(struct data *data, const struct told_loops *loops, const struct code *code)
{
	data_open_table(data, "spans", "loop first last");
	vec_each_ptr(span, &data->profile->spans) {
		uint32_t loop = find(loops, span->func, span->header),
			 first = code_find(code, span->func->dso, span->first),
			 last = code_find(code, span->func->dso, span->last);

		if (loop == NO_INDEX || first == NO_INDEX || code->at[first]->vaddr != span->first)
			continue;
		data_index(data, loop);
		data_index(data, first);
		data_index(data, last);
	}
	data_close_table(data);
}

static bool lies_within(const struct site *inner, const struct site *call)
{
	while (inner && inner != call)
		inner = inner->outer;
	return inner == call;
}

/* The innermost inlined call that holds all the jumps of the loop's body, or NULL. */
static const struct site *common_call(const struct profile *profile, const struct code *code,
				      const struct loop *loop)
{
	const struct site *common = NULL;
	bool is_first = true;

	vec_each_ptr(span, &profile->spans) {
		if (span->func != loop->func || span->header != loop->header)
			continue;
		for (size_t i = code_find(code, span->func->dso, span->first);
		     i < code->len && code->at[i]->func == span->func &&
		     code->at[i]->vaddr <= span->last;
		     i++) {
			const struct insn *insn = code->at[i];

			if (insn->target == NONE || insn->callee || !insn->file)
				continue;
			if (is_first)
				common = insn->site;
			is_first = false;
			while (!lies_within(insn->site, common))
				common = common->outer;
		}
	}
	return common;
}

/* A library's loop is placed at the user's line. These are the inlined functions between the two.
 */
static void write_holders(struct data *data, const struct told_loops *loops,
			  const struct code *code)
{
	data_open_table(data, "loopHolders", "loop plain");
	for (uint32_t i = 0; i < loops->len; i++) {
		const struct loop *row = loops->at[i].part->row;

		for (const struct site *call =
			     row->inlined_from ? common_call(data->profile, code, row) : NULL;
		     call && call->function; call = call->outer) {
			data_index(data, i);
			data_name(data, shown_row_name(NULL, call->function));
			if (call->function == row->inlined_from)
				break;
		}
	}
	data_close_table(data);
}

static void write_remarks(struct data *data)
{
	struct remark_list index = remarks_index(data->profile);
	struct table written = { 0 };

	data_open_table(data, "remarks", "file line text missed");
	vec_each_ptr(remark, &index) {
		if (!table_add(&written, KEY(remark->file, remark->line, remark->text)))
			continue;
		data_name(data, remark->file);
		data_number(data, remark->line);
		data_name(data, remark_words(remark));
		data_number(data, remark->verdict == REMARK_MISSED);
	}
	data_close_table(data);
}

static void write_caveats(struct data *data, const struct event *event, struct source_loops *loops)
{
	const char *advice = loops_advice(data->profile, loops);

	if (advice)
		vec_add(&loops->caveats, advice);
	vec_each_ptr(caveat, &loops->caveats) {
		data_index(data, event->key.index);
		data_name(data, caveat);
	}
}

void loops_write(struct data *data, const struct code *code)
{
	struct told_loops loops = { 0 };

	data_open_table(data, "loopCaveats", "event text");
	for (size_t i = 0; i < data->profile->totals.len && data->profile->loops.len; i++) {
		const struct total *total = data->profile->totals.at[i];
		struct source_loops of_event = loops_explained(data->profile, total, 0);

		vec_each(source, &of_event)
			vec_each(part, &source->parts)
				group_of(&loops, KEY(part->row->func, part->row->header), part,
					 source);
		write_caveats(data, total->event, &of_event);
	}
	data_close_table(data);
	write_loops(data, &loops);
	write_reasons(data, &loops);
	write_spans(data, &loops, code);
	write_holders(data, &loops, code);
	write_remarks(data);
}

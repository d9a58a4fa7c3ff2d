/* The loops and the compiler's remarks. The page adds up their costs. Declared in parts.h. */
#include "common/report/loops.h"
#include "parts.h"

/* A loop as the first event in which it has cost tells it. */
struct told_loop {
	const struct machine_loop *part;
	const struct source_loop *source;
};

struct told_loops {
	struct told_loop *at;
	size_t len, cap;
	struct table headers;
};

static uint32_t find(const struct told_loops *loops, const struct func *func, uint64_t header)
{
	const uint64_t key[] = { pointer_key(func), header };

	return table_find(&loops->headers, key, sizeof(key));
}

static void add_new(struct told_loops *loops, const struct source_loops *of_event)
{
	vec_each(source, of_event) {
		vec_each(part, &source->parts) {
			const uint64_t key[] = { pointer_key(part->row->func), part->row->header };

			if (table_add(&loops->headers, key, sizeof(key)))
				vec_add(loops, (struct told_loop){ part, source });
		}
	}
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
	data_open_table(data, "loops", "func outer depth file first last facts lasting lastWord");
	vec_each(loop, loops) {
		const struct loop *row = loop->part->row;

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

static void write_remarks(struct data *data)
{
	struct remark_list index = remarks_index(data->profile);

	data_open_table(data, "remarks", "file line text missed");
	vec_each_ptr(remark, &index) {
		struct remark_list line =
			remarks_between(&index, remark->file, remark->line, remark->line);

		if (remarks_repeats(&line, remark))
			continue;
		data_name(data, remark->file);
		data_number(data, remark->line);
		data_name(data, remark_words(remark));
		data_number(data, remark->verdict == REMARK_MISSED);
	}
	data_close_table(data);
	vec_release(&index);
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
	VEC(struct source_loops) events = { 0 };
	struct told_loops loops = { 0 };

	data_open_table(data, "loopCaveats", "event text");
	vec_each_ptr(total, &data->profile->totals) {
		if (!data->profile->loops.len)
			break;
		vec_add(&events, loops_gather(data->profile, total, 0));
		add_new(&loops, vec_last(&events));
		write_caveats(data, total->event, vec_last(&events));
	}
	data_close_table(data);
	write_loops(data, &loops);
	write_reasons(data, &loops);
	write_spans(data, &loops, code);
	write_remarks(data);
	vec_each(of_event, &events)
		loops_release(of_event);
	vec_release(&events);
	table_release(&loops.headers);
	vec_release(&loops);
}

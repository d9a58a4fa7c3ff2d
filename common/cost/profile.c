#include "common/cost/profile.h"

#include "common/stream/event.h"

#include <inttypes.h>

static void index_meta(struct profile *profile, const struct meta *meta)
{
	struct strings *values = group_of(&profile->meta_values, KEY(meta->key), 0);

	vec_add(values, meta->value);
	table_add(&profile->meta_pairs, KEY(meta->key, meta->value));
}

static void *keep(struct profile *profile, enum row_kind kind, void *record)
{
	if (kind == ROW_LOC)
		((struct loc *)record)->index = (uint32_t)profile->locs.len;
	else if (kind == ROW_DSO)
		profile->has_waits |= text_is(((struct dso *)record)->path, WAITING_NAME);
	else if (kind == ROW_META)
		index_meta(profile, record);
	else if (kind == ROW_EMBED)
		(void)group_of(&profile->embedded_texts, KEY(((struct embed *)record)->file),
			       ((struct embed *)record)->text);
	vec_add(&profile->rows[kind], record);
	return record;
}

void *profile_put(struct profile *profile, enum row_kind kind, const void *record)
{
	struct key *copy = arena_copy(&profile->arena, record, schemas[kind].size);
	uint32_t index = (uint32_t)profile->rows[kind].len;

	if (kind == ROW_EVENT || schemas[kind].columns[0].type == COLUMN_ID)
		*copy = (struct key){ index + 1, index };
	return keep(profile, kind, copy);
}

uint32_t profile_index(const struct profile *profile, const struct row *row, enum row_kind kind,
		       uint64_t id)
{
	uint64_t index =
		profile->ids[kind].count ? numbering_find(&profile->ids[kind], id) : id - 1;

	if (index < profile->rows[kind].len)
		return (uint32_t)index;
	(void)row_error(row,
			"no %s row above has the id %" PRIu64
			"; keep the %s rows, and their order, when filtering",
			schemas[kind].name, id, schemas[kind].name);
	return NO_INDEX;
}

void *profile_lookup(const struct profile *profile, const struct row *row, enum row_kind kind,
		     uint64_t id)
{
	uint32_t index = profile_index(profile, row, kind, id);

	return index == NO_INDEX ? NULL : profile->rows[kind].at[index];
}

struct event *profile_event(struct profile *profile, struct str spelling)
{
	struct table *spellings = &profile->event_spellings;
	uint32_t index = profile->last_spelling;

	if (index >= table_count(spellings) || !str_equal(table_key(spellings, index), spelling))
		index = profile->last_spelling = table_intern(spellings, spelling.at, spelling.len);
	if (index == profile->spelled_events.len) {
		struct event event = event_described(text_or(value_unescape(spelling), "-"), NULL);

		vec_add(&profile->spelled_events, profile_put(profile, ROW_EVENT, &event));
		vec_extend(&profile->sampled, profile->events.len);
	}
	return profile->spelled_events.at[index];
}

static int parse_number(const struct row *row, const struct column *column, struct str text,
			uint64_t *number)
{
	*number = NONE;
	if (column->type == COLUMN_HEX ? str_to_hex(text, number) : str_to_dec(text, number))
		return 0;
	return column->optional && str_is(text, "-") ? 0
						     : value_not_a_number(row, column->name, text);
}

static int parse_signed(const struct row *row, const struct column *column, struct str text,
			int64_t *number)
{
	struct str digits = text;
	bool negative = str_skip(&digits, "-");
	uint64_t size;

	if (column->optional && negative && !digits.len)
		return 0;
	if (!str_to_dec(digits, &size) || size > INT64_MAX)
		return value_not_a_number(row, column->name, text);
	*number = negative ? -(int64_t)size : (int64_t)size;
	return 0;
}

static int parse_ref(const struct profile *profile, const struct row *row,
		     const struct column *column, struct str text, void *member)
{
	void *target;
	uint64_t id;

	if (column->optional && str_is(text, "-"))
		return 0;
	if (parse_number(row, column, text, &id) < 0)
		return -1;
	target = profile_lookup(profile, row, column->refers, id);
	memcpy(member, &target, sizeof(target));
	return target ? 0 : -1;
}

static uint32_t take_addr_id(void *profile, const struct row *row, struct str *text)
{
	struct str rest = *text;
	uint64_t id;

	/* A list that ends with its separator has lost a frame. */
	if (str_take_dec(text, &id) && (!text->len || (str_skip(text, ";") && text->len)))
		return profile_index(profile, row, ROW_ADDR, id);
	value_not_a_number(row, "addr id", text->len ? str_cut(&rest, ';') : *text);
	return NO_INDEX;
}

static int parse_frames(struct profile *profile, const struct row *row, struct str text,
			uint32_t *leaf)
{
	*leaf = spellings_parse(&profile->spellings, &profile->tree, row, text, take_addr_id,
				profile);
	return *leaf == NO_INDEX ? -1 : 0;
}

/* A column often repeats the row above, and comparing is cheaper than hashing. */
static const char *recent_name(struct profile *profile, const struct row *row,
			       const struct column *column, struct str text)
{
	const char **recent = &profile->recent_names[(size_t)(column - schemas[row->kind].columns) %
						     COUNT_OF(profile->recent_names)];
	const char *name;

	if (*recent && str_equal(text_bytes(*recent), text))
		return *recent;
	name = value_unescape(text);
	if (name && text_bytes(name).len == text.len && !memchr(text.at, '\\', text.len))
		*recent = name;
	return name;
}

static int parse_column(struct profile *profile, const struct row *row, const struct column *column,
			struct str text, void *member)
{
	switch (column->type) {
	case COLUMN_NAME:
		*(const char **)member = recent_name(profile, row, column, text);
		if (!*(const char **)member && !column->optional)
			*(const char **)member = intern_text(UNKNOWN_NAME);
		return 0;
	case COLUMN_SIGNED:
		return parse_signed(row, column, text, member);
	case COLUMN_WORD:
		*(unsigned *)member = word_parse(column->words, text);
		return 0;
	case COLUMN_REF:
		return parse_ref(profile, row, column, text, member);
	case COLUMN_EVENT:
		*(const struct event **)member = profile_event(profile, text);
		return 0;
	case COLUMN_FRAMES:
		return parse_frames(profile, row, text, member);
	default:
		return parse_number(row, column, text, member);
	}
}

static int parse_columns(struct profile *profile, const struct row *row, char *record)
{
	const struct schema *schema = &schemas[row->kind];
	const char *end = row->line.at + row->line.len;
	const char *tab = row->line.at + strlen(schema->name);
	bool costly = row->kind == ROW_SRC || row->kind == ROW_INSN;
	size_t count = schema_column_count(row->kind, profile->runs.len > 0);

	for (size_t i = 0; i < count; i++) {
		struct str text = str_of("-");

		if (i == 1 && costly &&
		    str_starts((struct str){ tab, (size_t)(end - tab) }, NO_COST "\t")) {
			tab += strlen(NO_COST);
			i = COST_COLUMNS;
		}

		if (tab < end) {
			struct str rest = { tab + 1, (size_t)(end - tab - 1) };

			text = str_cut(&rest, '\t');
			tab = text.at + text.len;
		} else if (i < schema->fewest) {
			return row_error(row,
					 "this %s row has no %s column; keep the tabs (in awk, set "
					 "FS and OFS to \"\\t\")",
					 schema->name, schema->columns[i].name);
		}
		if (parse_column(profile, row, &schema->columns[i], text,
				 record + schema->columns[i].offset) < 0)
			return -1;
	}
	if (schema->extra && tab < end)
		*(const char **)(record + schema->extra) =
			intern((struct str){ tab, (size_t)(end - tab) });
	return 0;
}

/* While a kind's ids count from 1, as our own tools' do, they need no hash table. */
static int define_id(struct profile *profile, const struct row *row, struct key *key)
{
	struct numbering *ids = &profile->ids[row->kind];
	size_t count = profile->rows[row->kind].len;

	key->index = (uint32_t)count;
	if (!ids->count && key->id == count + 1)
		return 0;
	while (ids->count < count)
		numbering_intern(ids, ids->count + UINT64_C(1));
	if (numbering_intern(ids, key->id) == count)
		return 0;
	return row_error(row,
			 "a second %s row has the id %" PRIu64 "; merge streams with addrcollect",
			 schemas[row->kind].name, key->id);
}

static int link_loc(const struct row *row, struct loc *loc)
{
	struct loc **link = &loc->addr->loc;

	if (loc->depth >= INLINE_MAX_DEPTH)
		return row_error(row, "the inline depth passes the limit of %d; run symbatch again",
				 INLINE_MAX_DEPTH);
	while (*link && (*link)->depth < loc->depth)
		link = &(*link)->outer;
	if (*link && (*link)->depth == loc->depth)
		return row_error(row, "this address already has a loc row at this depth; drop one");
	loc->outer = *link;
	*link = loc;
	return 0;
}

static int check_cost(const struct row *row, const struct cost *cost)
{
	if (cost->self.period <= cost->total.period &&
	    cost->inlined.period <= cost->total.period - cost->self.period)
		return 0;
	return row_error(row, "self and inlined pass the total; run periodagg again");
}

static void link_label(struct profile *profile, struct label *label)
{
	struct thread *thread = profile->threads.at[label->thread->key.index];

	label->previous = thread->labels;
	thread->labels = label;
}

static void link_meta(struct profile *profile, const struct meta *meta)
{
	struct buf spelling = { 0 };
	uint32_t named;

	if (text_is(meta->key, "format"))
		profile->format = meta->value;
	value_escape(&spelling, text_bytes(meta->value));
	named = spelling.len ? table_find(&profile->event_spellings, spelling.at, spelling.len)
			     : NO_INDEX;
	if (named != NO_INDEX)
		migrate_meta(profile->spelled_events.at[named], meta);
	buf_release(&spelling);
}

static struct event *add_event(struct profile *profile, const struct row *row)
{
	struct str columns = row->columns;
	struct event *event = profile_event(profile, str_cut(&columns, '\t'));

	if (parse_columns(profile, row, (char *)event) < 0)
		return NULL;
	migrate_event(event, row->columns, profile->format);
	return event;
}

/* Does what a kind of row needs beyond its columns. */
static int link_row(struct profile *profile, const struct row *row, void *record)
{
	const struct column *first = &schemas[row->kind].columns[0];

	if (first->type == COLUMN_ID)
		return define_id(profile, row, record);
	if (first->type == COLUMN_EVENT && schema_has_cost(&schemas[row->kind]))
		return check_cost(row, record);
	if (row->kind == ROW_LOC)
		return link_loc(row, record);
	if (row->kind == ROW_META)
		link_meta(profile, record);
	if (row->kind == ROW_LABEL)
		link_label(profile, record);
	if (row->kind == ROW_BIN)
		profile->dsos.at[((struct bin *)record)->dso->key.index]->bin = record;
	return 0;
}

void *profile_add(struct profile *profile, const struct row *row)
{
	void *record;

	profile->name = row->from->name;
	if (row->kind == ROW_EVENT)
		return add_event(profile, row);
	if (row->kind == ROW_WAKE) {
		profile->wake = (struct wake){ 0 };
		return parse_columns(profile, row, (char *)&profile->wake) < 0 ? NULL
									       : &profile->wake;
	}
	record = arena_alloc(&profile->arena, schemas[row->kind].size);
	if (parse_columns(profile, row, record) < 0 || link_row(profile, row, record) < 0)
		return NULL;
	return keep(profile, row->kind, record);
}

/* Thread rows that differ only in their labels are one thread. This gives the first of them. */
static const struct thread *first_like(struct profile *profile, const struct thread *thread)
{
	return *group_of(&profile->first_threads,
			 KEY(thread->pid, thread->tid, thread->name, thread->host, thread->run),
			 thread);
}

static const struct thread *without_labels(struct profile *profile, const struct thread *thread)
{
	const struct thread *first;

	if (thread->pid == NONE && thread->tid == NONE && !thread->name && !thread->host &&
	    !thread->run)
		return NULL;
	/* Samples from before the first label row have named their rows already. */
	if (!profile->first_threads.len)
		vec_each_ptr(earlier, &profile->threads)
			if (!earlier->labels)
				first_like(profile, earlier);
	first = first_like(profile, thread);
	return thread->labels || first->labels ? first : thread;
}

int profile_sample(struct profile *profile, const struct row *row, struct sample *sample,
		   struct sample_refs *refs)
{
	if (sample_parse_collected(row, sample) < 0)
		return -1;
	refs->event = profile_event(profile, sample->event);
	refs->thread = NULL;
	if ((refs->stack_index = profile_index(profile, row, ROW_STACK, sample->stack)) == NO_INDEX)
		return -1;
	refs->stack = profile->stacks.at[refs->stack_index];
	if (sample->thread != NONE &&
	    !(refs->thread = profile_lookup(profile, row, ROW_THREAD, sample->thread)))
		return -1;
	/* An earlier stage that ran again has dropped the cause rows, and left the column. */
	refs->cause = NULL;
	if (sample->cause && profile->causes.len &&
	    !(refs->cause = profile_lookup(profile, row, ROW_CAUSE, sample->cause)))
		return -1;
	refs->labelled = refs->thread;
	if (refs->thread && profile->labels.len)
		refs->thread = without_labels(profile, refs->thread);
	return 0;
}

int amount_add_checked(struct amount *sum, struct amount more, const struct row *row)
{
	if (__builtin_add_overflow(sum->period, more.period, &sum->period) ||
	    __builtin_add_overflow(sum->count, more.count, &sum->count))
		return row_error(row, "the event's sum overflows 64 bits here; scale the periods "
				      "down or merge fewer streams");
	return 0;
}

/* Most stacks have one event, whose weight is found by the stack's index without hashing. */
static struct weight *weight_of(struct profile *profile, const struct sample_refs *refs)
{
	uint32_t stack = refs->stack_index, *place;

	if (stack >= profile->first_weights.len)
		vec_extend(&profile->first_weights, profile->stacks.len);
	place = &profile->first_weights.at[stack];
	if (*place && profile->weights.at[*place - 1].event != refs->event) {
		uint32_t index = numbering_intern(&profile->weight_keys,
						  pair_key(refs->event->key.index, stack));

		vec_extend(&profile->other_weights, index + 1);
		place = &profile->other_weights.at[index];
	}
	if (!*place) {
		vec_add(&profile->weights,
			(struct weight){ .event = refs->event, .stack = refs->stack });
		*place = (uint32_t)profile->weights.len;
	}
	return &profile->weights.at[*place - 1];
}

int profile_weigh(struct profile *profile, const struct row *row, const struct sample_refs *refs,
		  struct amount amount)
{
	/* Every other sum is part of this one, so none of them can overflow either. */
	if (amount_add_checked(&profile->sampled.at[refs->event->key.index], amount, row) < 0)
		return -1;
	if (refs->stack)
		amount_add(&weight_of(profile, refs)->amount, amount);
	profile->any_sample = true;
	return 0;
}

/* A counting sort, which keeps the order of each event's weights. */
static void order_weights(struct profile *profile)
{
	struct weights *weights = &profile->weights;
	size_t *next = allocate(profile->events.len + 1, sizeof(*next));
	struct weight *ordered = allocate(weights->len, sizeof(*ordered));

	vec_each(weight, weights)
		next[weight->event->key.index + 1]++;
	for (size_t i = 1; i < profile->events.len; i++)
		next[i] += next[i - 1];
	vec_each(weight, weights)
		ordered[next[weight->event->key.index]++] = *weight;
	dispose(weights->at);
	dispose(next);
	*weights = (struct weights){ ordered, weights->len, weights->len };
}

void profile_seal(struct profile *profile)
{
	stack_tree_trim(&profile->tree);
	spellings_release(&profile->spellings);
	vec_release(&profile->first_weights);
	vec_release(&profile->other_weights);
	numbering_release(&profile->weight_keys);
	if (profile->events.len > 1)
		order_weights(profile);
}

struct weights profile_weights(const struct profile *profile, const struct event *event)
{
	const struct weights *all = &profile->weights;
	uint32_t index = event ? event->key.index : NO_INDEX;
	size_t first = vec_count_leading(weight, all, weight->event->key.index < index),
	       end = vec_count_leading(weight, all, weight->event->key.index <= index);

	return (struct weights){ first < end ? all->at + first : NULL, end - first };
}

void profile_release(struct profile *profile)
{
	for (size_t kind = 0; kind < ROW_KINDS; kind++) {
		vec_release(&profile->rows[kind]);
		numbering_release(&profile->ids[kind]);
	}
	stack_tree_release(&profile->tree);
	spellings_release(&profile->spellings);
	dispose(profile->library_entries);
	numbering_release(&profile->own_files);
	vec_release(&profile->weights);
	vec_release(&profile->sampled);
	vec_release(&profile->first_weights);
	vec_release(&profile->other_weights);
	vec_release(&profile->spelled_events);
	numbering_release(&profile->weight_keys);
	groups_release(&profile->first_threads);
	table_release(&profile->event_spellings);
	arena_release(&profile->arena);
	*profile = (struct profile){ 0 };
}

#include "common/stream/sample.h"

enum { EVENT, PERIOD, COUNT, PID, TID, TIME, CPU, STACK, THREAD };

static int bad_column(const struct row *row, int wanted)
{
	const struct schema *schema = &schemas[ROW_SAMPLE];
	struct str rest = row->columns, column = rest;
	size_t count = 0;

	for (; rest.len; count++) {
		struct str next = str_cut(&rest, '\t');

		if (count == (size_t)wanted)
			column = next;
	}
	if (count < schema->count)
		return row_error(row,
				 "this sample row has %zu of its %zu columns; keep the tabs (in "
				 "awk, set FS and OFS to \"\\t\")",
				 count, schema->count);
	return value_not_a_number(row, schema->columns[wanted].name, column);
}

static inline bool take_tab(struct str *rest)
{
	if (!rest->len || rest->at[0] != '\t')
		return false;
	*rest = (struct str){ rest->at + 1, rest->len - 1 };
	return true;
}

static inline bool take_optional(struct str *rest, uint64_t *value)
{
	*value = NONE;
	return str_take_dec(rest, value) || str_skip(rest, "-");
}

static inline bool take_stack(struct str *rest, struct sample *sample)
{
	sample->stack = NONE;
	sample->frames = (struct str){ rest->at, 0 };
	if (str_skip(rest, "@"))
		return str_take_dec(rest, &sample->stack) && take_tab(rest);
	sample->frames = str_cut(rest, '\t');
	return sample->frames.len;
}

/* It is spelled with its name, because a user's own columns may stand in its place. */
#define CAUSE_PREFIX "\tcause="

static inline void take_cause(struct str *rest, uint64_t *cause)
{
	struct str after = *rest;

	if (str_skip(&after, CAUSE_PREFIX) && str_take_dec(&after, cause) &&
	    (!after.len || after.at[0] == '\t'))
		*rest = after;
	else
		*cause = 0;
}

int sample_parse(const struct row *row, struct sample *sample)
{
	struct str rest = row->columns;

	sample->event = str_cut(&rest, '\t');
	if (!str_take_dec(&rest, &sample->amount.period) || !take_tab(&rest))
		return bad_column(row, PERIOD);
	if (!str_take_dec(&rest, &sample->amount.count) || !take_tab(&rest))
		return bad_column(row, COUNT);
	if (!take_optional(&rest, &sample->pid) || !take_tab(&rest))
		return bad_column(row, PID);
	if (!take_optional(&rest, &sample->tid) || !take_tab(&rest))
		return bad_column(row, TID);
	if (!take_optional(&rest, &sample->time) || !take_tab(&rest))
		return bad_column(row, TIME);
	if (!take_optional(&rest, &sample->cpu) || !take_tab(&rest))
		return bad_column(row, CPU);
	if (!take_stack(&rest, sample))
		return bad_column(row, STACK);
	if (!take_optional(&rest, &sample->thread) || (rest.len && rest.at[0] != '\t'))
		return bad_column(row, THREAD);
	take_cause(&rest, &sample->cause);
	sample->extra = rest;
	return 0;
}

int sample_parse_collected(const struct row *row, struct sample *sample)
{
	if (sample_parse(row, sample) < 0)
		return -1;
	if (sample->frames.len)
		return row_error(
			row, "this sample's stack is still spelled out; put addrcollect before %s",
			msg_tool);
	return 0;
}

static inline void write_optional(struct buf *to, uint64_t value)
{
	buf_char(to, '\t');
	if (value == NONE)
		buf_char(to, '-');
	else
		buf_dec(to, value);
}

static inline void end_row(struct out *out, uint64_t thread, uint64_t cause, struct str extra)
{
	write_optional(&out->buf, thread);
	if (cause) {
		buf_text(&out->buf, CAUSE_PREFIX);
		buf_dec(&out->buf, cause);
	}
	buf_str(&out->buf, extra);
	buf_char(&out->buf, '\n');
	out_step(out);
}

void sample_write(struct out *out, const struct sample *sample)
{
	struct buf *to = &out->buf;

	buf_text(to, "sample\t");
	buf_str(to, sample->event);
	buf_char(to, '\t');
	buf_dec(to, sample->amount.period);
	write_optional(to, sample->amount.count);
	write_optional(to, sample->pid);
	write_optional(to, sample->tid);
	write_optional(to, sample->time);
	write_optional(to, sample->cpu);
	buf_char(to, '\t');
	if (sample->frames.len) {
		buf_str(to, sample->frames);
	} else {
		buf_char(to, '@');
		buf_dec(to, sample->stack);
	}
	end_row(out, sample->thread, sample->cause, sample->extra);
}

void sample_rewrite(struct out *out, const struct row *row, const struct sample *sample,
		    uint64_t stack, uint64_t thread)
{
	/* frames.at marks the stack column whichever way the stack is spelled. */
	buf_add(&out->buf, row->line.at, (size_t)(sample->frames.at - row->line.at));
	buf_char(&out->buf, '@');
	buf_dec(&out->buf, stack);
	end_row(out, thread, 0, sample->extra);
}

int frames_take(const struct row *row, struct str *frames, uint64_t *dso_id, uint64_t *address)
{
	struct str frame = str_cut(frames, ';'), rest = frame;

	if (str_take_dec(&rest, dso_id) && str_skip(&rest, ":") && str_to_hex(rest, address))
		return 0;
	return row_error(
		row,
		"'%.*s' is not a frame; a stack is DSO:ADDRESS;DSO:ADDRESS with addresses in hex",
		STR_SHOWN(frame));
}

#include "common/report/loop_words.h"

#include <inttypes.h>

#include "common/cost/shown.h"
#include "common/io/path.h"
#include "common/report/shorten.h"
#include "common/report/units.h"

enum { ORIGIN_ROOM = 40 };

static void add_count(struct buf *text, uint64_t count, const char *noun)
{
	if (count && count != NONE)
		buf_printf(text, "%s%s", text->len ? ", " : "", units_count(count, noun));
}

static void add_iterations(struct buf *text, const struct loop *row)
{
	double each;

	if (row->iterations == NONE || row->entries == NONE || !row->entries)
		return;
	each = (double)row->iterations / (double)row->entries;
	buf_printf(text, ", about %.*f iterations per entry", each < 10, each);
}

const char *loop_phrase(const struct machine_loop *part)
{
	const struct loop *row = part->row;
	struct buf text = { 0 };

	/* The width of an outer loop's few own instructions would be taken for that of the nest. */
	if (row->vector_bits && row->vector_bits != NONE)
		buf_printf(&text, "%" PRIu64 "-bit vectors", row->vector_bits);
	else if (part->inner)
		buf_text(&text, "outer loop");
	else if (!row->vector_bits)
		buf_text(&text, "scalar");
	if (row->vector_bits && row->sums && row->sums != NONE)
		buf_printf(&text, "%swith a scalar sum", text.len ? " " : "");
	add_count(&text, row->instructions, "instruction");
	add_count(&text, row->divisions, "division");
	add_count(&text, row->square_roots, "square root");
	add_count(&text, row->calls, "call");
	add_count(&text, row->atomics, "atomic operation");
	add_count(&text, row->spills, "stack spill");
	add_iterations(&text, row);
	if (row->inlined_from)
		buf_printf(&text, ", from %s", shorten_name(row->inlined_from, ORIGIN_ROOM));
	return intern_buf(&text);
}

const char *loop_part_name(const struct loop *row)
{
	static const char *const names[] = { [PART_WHOLE] = "loop",
					     [PART_VECTOR] = "vector body",
					     [PART_REMAINDER] = "remainder",
					     [PART_COPY] = "loop" };

	return names[word_is_foreign(row->part) ? PART_WHOLE : row->part];
}

const char *loop_lines(const struct loop *row)
{
	if (!row->file || row->first == NONE)
		return "";
	return row->last == NONE || row->last <= row->first
		       ? intern_printf("%" PRIu64, row->first)
		       : intern_printf("%" PRIu64 "-%" PRIu64, row->first, row->last);
}

const char *loop_function(const struct profile *profile, const struct loop *row, size_t room)
{
	const char *holder = shown_row_name(row->func, row->function);
	const struct extent *written = NULL;

	vec_each_ptr(extent, &profile->extents) {
		if (extent->file != row->file || row->first < extent->first ||
		    row->first > extent->last)
			continue;
		if (extent->func->definition == row->func->definition)
			return shorten_name(holder, room);
		if (!written || extent->last - extent->first > written->last - written->first)
			written = extent;
	}
	return written ? intern_printf("%s in %s",
				       shorten_name(shown_name(written->func), room / 2),
				       shorten_name(holder, room / 2))
		       : shorten_name(holder, room);
}

const char *loop_remark_words(const struct source_loop *loop, const struct remark *remark)
{
	if (remark->file != loop->row->file)
		return intern_printf("%s:%" PRIu64 ": %s", path_base(remark->file), remark->line,
				     remark_words(remark));
	return remark->line == loop->row->first
		       ? remark_words(remark)
		       : intern_printf("line %" PRIu64 ": %s", remark->line, remark_words(remark));
}

const char *loops_hidden_in(const struct profile *profile, const struct func *func)
{
	vec_each_ptr(jump, &profile->hiddens)
		if (jump->func == func)
			return intern_printf(
				"Loops may be missing in %s: an indirect jump hides its flow.",
				shorten_name(shown_name(func), ORIGIN_ROOM));
	return NULL;
}

const char *loops_advice(const struct profile *profile, const struct source_loops *loops)
{
	for (size_t i = 0; i < loops->listed && !profile->remarks.len; i++)
		if (loops->at[i].row->func->owner == OWNER_USER)
			return remarks_advice(profile, loops->at[i].row->func);
	return NULL;
}

const char *loops_absence(const struct profile *profile)
{
	return profile->insns.len ? "No loop was found around the samples, or the stream has not "
				    "been through loopannot."
				  : "There are no instructions to find loops in: that needs native "
				    "code, asmannot and loopannot.";
}

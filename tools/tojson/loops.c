/* Source loops with their parts and reasons. Declared in formats.h. */
#include "common/report/loop_reasons.h"

#include "formats.h"

void write_remarks(struct json *json, const struct remark_list *remarks)
{
	json_open(json, "remarks", '[');
	vec_each_ptr(remark, remarks) {
		json_open_row(json);
		json_name(json, "filename", remark->file);
		json_number(json, "line_number", remark->line);
		json_text(json, "verdict", word_text(remark_verdict_words, remark->verdict));
		json_name(json, "text", remark_words(remark));
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_part(struct json *json, const struct machine_loop *part)
{
	const struct loop *row = part->row;

	json_open(json, NULL, '{');
	json_text(json, "part", loop_part_name(row));
	json_hex(json, "address", row->header);
	json_number(json, "body", part->body);
	json_number(json, "self", row->cost.self.period);
	json_number(json, "total", row->cost.total.period);
	json_optional(json, "vector_bits", row->vector_bits);
	json_number(json, "instructions", row->instructions);
	json_name(json, "made_of", loop_phrase(part));
	json_close(json, '}');
}

static void write_loop(struct json *json, const struct source_loop *loop)
{
	const struct loop *row = loop->row;

	json_open_row(json);
	json_name(json, "event", row->cost.event->name);
	json_number(json, "body", loop->body);
	json_number(json, "self", loop->self);
	json_number(json, "total", loop->total);
	json_name(json, "function_name", row->function);
	json_name(json, "filename", row->file);
	json_optional(json, "line_number", row->first);
	json_optional(json, "last_line_number", row->last);
	json_number(json, "depth", row->depth);
	json_open(json, "parts", '[');
	vec_each(part, &loop->parts)
		write_part(json, part);
	json_close(json, ']');
	write_remarks(json, &loop->remarks);
	json_text(json, "finding", loop->last_word);
	json_close(json, '}');
}

void write_loops(struct json *json, const struct profile *profile)
{
	struct strings notes = { 0 };

	if (!profile->loops.len && !profile->hiddens.len)
		return;
	json_open(json, "loops", '[');
	vec_each_ptr(total, &profile->totals) {
		struct source_loops loops = loops_explained(profile, total, UINT64_MAX);

		vec_each(loop, &loops)
			write_loop(json, loop);
		vec_each(caveat, &loops.caveats)
			vec_add(&notes, *caveat);
	}
	json_close(json, ']');
	json_names(json, "loop_notes", notes);
}

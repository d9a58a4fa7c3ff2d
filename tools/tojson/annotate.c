/* --format annotate: WindowsPerf's early layout, with our source and disassembly beside it. */
#include "common/cost/facts.h"
#include "common/report/words.h"
#include "formats.h"
#include "hits.h"

static void write_source(struct json *json, const struct profile *profile)
{
	json_open(json, "source", '[');
	vec_each_ptr(src, &profile->srcs) {
		const struct file *file = profile_file(profile, src->file);

		open_cost_row(json, &src->cost);
		json_name(json, "filename", src->file);
		json_number(json, "line_number", src->line);
		json_name(json, "text", src->text);
		if (file && file_doubt(file->state))
			json_raw(json, "may_have_changed", "true");
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_disassembly(struct json *json, const struct profile *profile)
{
	json_open(json, "disassembly", '[');
	vec_each_ptr(insn, &profile->insns) {
		open_cost_row(json, &insn->cost);
		json_name(json, "module", insn->dso_path);
		json_name(json, "function_name", insn->function);
		json_hex(json, "address", insn->vaddr);
		json_name(json, "filename", insn->file);
		json_optional(json, "line_number", insn->line);
		json_name(json, "text", insn->text);
		json_close(json, '}');
	}
	json_close(json, ']');
}

void write_annotate(struct json *json, const struct profile *profile, uint64_t top)
{
	struct hits hits = hits_count(profile, top);

	json_open(json, NULL, '{');
	json_open(json, "sampling", '{');
	hits_write_counts(json, &hits);
	vec_each(event, &hits.events) {
		json_break(json);
		json_open(json, event->total->event->name, '{');
		hits_write_event(json, event, NULL, NULL);
		json_close(json, '}');
	}
	json_close(json, '}');
	write_coverage(json, profile);
	if (profile->srcs.len)
		write_source(json, profile);
	if (profile->insns.len)
		write_disassembly(json, profile);
	write_loops(json, profile);
	if (profile->remarks.len)
		write_remarks(json,
			      &(struct remark_list){ (const struct remark **)profile->remarks.at,
						     profile->remarks.len });
	json_close(json, '}');
}

/* --format annotate: WindowsPerf's early layout, with our source and disassembly beside it. */
#include "common/notes.h"
#include "formats.h"
#include "hits.h"

static void open_cost_row(struct json *json, const struct cost *cost)
{
	json_break(json);
	json_open(json, NULL, '{');
	json_name(json, "event", cost->event->name);
	json_number(json, "self", cost->self.period);
	json_number(json, "inlined", cost->inlined.period);
	json_number(json, "total", cost->total.period);
	json_number(json, "self_samples", cost->self.count);
	json_number(json, "total_samples", cost->total.count);
}

static void write_source(struct json *json, const struct profile *profile)
{
	struct numbering doubted = { 0 };

	vec_each_ptr(file, &profile->files)
		if (file_doubt(file->state))
			numbering_intern(&doubted, (uintptr_t)file->file);
	json_open(json, "source", '[');
	vec_each_ptr(src, &profile->srcs) {
		open_cost_row(json, &src->cost);
		json_name(json, "filename", src->file);
		json_number(json, "line_number", src->line);
		json_name(json, "text", src->text);
		if (numbering_find(&doubted, (uintptr_t)src->file) != NO_INDEX)
			json_raw(json, "may_have_changed", "true");
		json_close(json, '}');
	}
	json_close(json, ']');
	numbering_release(&doubted);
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

static void write_gaps(struct json *json, const struct profile *profile)
{
	json_open(json, "gaps", '[');
	vec_each_ptr(gap, &profile->gaps) {
		open_cost_row(json, &gap->cost);
		json_text(json, "reason", reason_words[gap->reason]);
		json_name(json, "subject", gap->subject);
		json_name(json, "advice", gap->advice);
		json_close(json, '}');
	}
	json_close(json, ']');
}

void write_coverage(struct json *json, const struct profile *profile)
{
	struct strings notes = notes_gather(profile);

	json_break(json);
	json_open(json, "coverage", '{');
	json_open(json, "percent_reached", '{');
	vec_each_ptr(total, &profile->totals)
		json_raw(json, total->event->name, "%g",
			 percent(notes_reached(profile, total), total->selected.period));
	json_close(json, '}');
	json_open(json, "notes", '[');
	if (profile->diffall.len)
		json_text(json, NULL, notes_basis(profile->diffall.at[0]->by));
	vec_each(note, &notes)
		json_name(json, NULL, *note);
	json_close(json, ']');
	write_gaps(json, profile);
	json_close(json, '}');
	vec_release(&notes);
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
	json_close(json, '}');
	hits_release(&hits);
}

/* --format wperf: WindowsPerf's current layout. */
#include "common/cost/own.h"
#include "formats.h"
#include "hits.h"

/* Where each instruction of the first event stands among the insn rows. */
struct code_index {
	const struct profile *profile;
	GROUPS(size_t) places;
};

static bool is_same_range(const struct insn *a, const struct insn *b)
{
	return a->func == b->func && a->cost.event == b->cost.event && a->file == b->file &&
	       a->line == b->line;
}

/* The instructions around the line's hottest address that are all of that line. */
static void write_range(struct json *json, const struct profile *profile, size_t at)
{
	const struct insn *hottest = profile->insns.at[at];

	while (at && is_same_range(profile->insns.at[at - 1], hottest))
		at--;
	for (; at < profile->insns.len && is_same_range(profile->insns.at[at], hottest); at++) {
		json_open(json, NULL, '{');
		json_hex(json, "address", profile->insns.at[at]->vaddr);
		json_name(json, "instruction", profile->insns.at[at]->text);
		json_close(json, '}');
	}
}

/* The schema requires both keys, so without instructions they are empty. */
static void write_disassembly(struct json *json, const struct line_hits *line, const void *context)
{
	const struct code_index *index = context;
	uint64_t vaddr = line->hottest->loc->vaddr;
	const size_t *found = group_find(&index->places, KEY(line->hottest->dso, vaddr));

	if (!found)
		json_text(json, "instruction_address", "");
	else
		json_hex(json, "instruction_address", vaddr);
	json_open(json, "disassembled_line", '{');
	json_open(json, "disassemble", '[');
	if (found)
		write_range(json, index->profile, *found);
	json_close(json, ']');
	json_close(json, '}');
}

void write_wperf(struct json *json, const struct profile *profile, uint64_t top)
{
	const struct dso *program = main_executable(profile);
	struct hits hits = hits_count(profile, top);
	struct code_index index = { profile };

	for (size_t i = 0; i < profile->insns.len; i++)
		(void)group_of(&index.places,
			       KEY(profile->insns.at[i]->func->dso, profile->insns.at[i]->vaddr),
			       i);
	json_open(json, NULL, '{');
	json_open(json, "sampling", '{');
	json_text(json, "pe_file", program ? program->path : "");
	json_text(json, "pdb_file",
		  program && program->bin ? text_or(program->bin->debug, "") : "");
	hits_write_counts(json, &hits);
	json_open(json, "events", '[');
	vec_each(event, &hits.events) {
		json_open_row(json);
		json_name(json, "type", event->total->event->name);
		hits_write_event(json, event, write_disassembly, &index);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
	write_coverage(json, profile);
	json_close(json, '}');
}

/* Each instruction's cost and source line, as rows. Declared in listing.h. */
#include <inttypes.h>

#include "common/binary/demangle.h"
#include "common/binary/opcode.h"
#include "common/binary/symbolizer_state.h"
#include "common/cost/by_address.h"
#include "common/cost/call_graph.h"
#include "common/cost/facts.h"
#include "listing.h"

struct writer {
	struct listing *listing;
	struct out *out;
	/* The instructions' sums, and then one for each DSO: for what a failure left unlisted. */
	VEC(struct sum) sums;
	VEC(uint32_t) sum_of_addr;
	size_t first_gap;
	uint32_t sites;
	GROUPS(const char *) names; /* demangled, by symbol */
	struct buf text;
};

/* A caller's address points into its call, so take the instruction that holds it. */
static size_t instruction_at(const struct piece *piece, uint64_t vaddr)
{
	size_t count = vec_count_leading(next, &piece->code, next->vaddr <= vaddr);

	return count ? count - 1 : 0;
}

static uint32_t sum_for(const struct writer *writer, const struct addr *addr)
{
	const struct unit *unit = &writer->listing->units.at[addr->dso->key.index];
	const struct piece *piece = unit_piece_at(unit, addr->loc->vaddr);

	if (piece && piece->code.len)
		return (uint32_t)(piece->first_cost + instruction_at(piece, addr->loc->vaddr));
	if ((piece || unit->failure) &&
	    writer->listing->chosen.at[loc_outermost(addr->loc)->func->key.index])
		return (uint32_t)(writer->first_gap + addr->dso->key.index);
	return NO_INDEX;
}

static void place_sums(struct writer *writer)
{
	vec_each(unit, &writer->listing->units) {
		vec_each(piece, &unit->pieces) {
			piece->first_cost = writer->first_gap;
			writer->first_gap += piece->code.len;
		}
	}
	vec_extend(&writer->sums, writer->first_gap + writer->listing->units.len);
	vec_each_ptr(addr, &writer->listing->profile.addrs)
		vec_add(&writer->sum_of_addr, sum_for(writer, addr));
}

/* With arcs in place of stacks, only byaddr knows what an address's calls cost. */
static void add_calls(struct writer *writer, const struct event *event)
{
	const struct profile *profile = &writer->listing->profile;

	vec_each_ptr(row, &profile_rows(profile, event)->byaddr) {
		uint32_t index = writer->sum_of_addr.at[row->addr->key.index];
		struct amount *total;

		if (index == NO_INDEX)
			continue;
		total = &writer->sums.at[index].total;
		*total = counted(MIN(total->period + row->cost.total.period - row->cost.self.period,
				     profile->sampled.at[event->key.index].period));
	}
}

/* From the stacks, not from byaddr: two addresses of one sample can lie in one instruction. */
static void add_up(struct writer *writer, const struct event *event)
{
	vec_each(sum, &writer->sums)
		*sum = (struct sum){ 0 };
	by_address_sum(&writer->listing->zoom, event, writer->sum_of_addr.at, writer->sums.at);
	if (writer->listing->profile.has_arcs)
		add_calls(writer, event);
}

static const char *readable(struct writer *writer, const char *symbol)
{
	return *group_of(&writer->names, KEY(symbol), demangle(symbol));
}

/* True if the paths differ only in the folders that one of them starts with. */
static bool is_respelling(const char *a, const char *b)
{
	return a && b && a != b && (str_ends(str_of(a), b) || str_ends(str_of(b), a));
}

/*
 * symbatch may have given a relative path a folder, to tell it from another binary's, and a
 * symbolizer may repeat one. An instruction's file must be the one that has the line's cost.
 */
static void learn_spellings(struct unit *unit, const struct addr *addr)
{
	const struct piece *piece = unit_piece_at(unit, addr->loc->vaddr);
	const struct instruction *instruction =
		piece && piece->code.len ? &piece->code.at[instruction_at(piece, addr->loc->vaddr)]
					 : NULL;
	struct inlined innermost;

	if (!instruction)
		return;
	innermost = (struct inlined){ instruction->inlined, NULL, instruction->file,
				      instruction->line };
	for (const struct inlined *ours = &innermost; ours; ours = ours->outer)
		loc_each(loc, addr)
			if (loc->line == ours->line && is_respelling(loc->file, ours->file))
				group_of(&unit->spellings, KEY(ours->file), loc->file);
}

static const char *spelled(const struct unit *unit, const char *file)
{
	const char *const *spelling = group_find(&unit->spellings, KEY(file));

	return spelling ? *spelling : file;
}

/* The call's id, or 0. Its row, and those of the calls around it, are written first. */
static uint64_t site_of(struct writer *writer, const struct unit *unit, struct inlined *call)
{
	if (call && !call->site) {
		const struct site outer = { { site_of(writer, unit, call->outer) } };

		call->site = ++writer->sites;
		row_write(writer->out, ROW_SITE,
			  &(struct site){ { call->site },
					  call->outer ? &outer : NULL,
					  readable(writer, call->symbol),
					  spelled(unit, call->file),
					  place_number(call->line) });
	}
	return call ? call->site : 0;
}

/* Under --no-inline, code belongs to the line of the outermost call that brought it. */
static struct instruction as_charged(const struct profile *profile, struct instruction instruction)
{
	for (; profile->no_inline && instruction.inlined;
	     instruction.inlined = instruction.inlined->outer) {
		instruction.file = instruction.inlined->file;
		instruction.line = instruction.inlined->line;
	}
	return instruction;
}

/* A branch that leaves the function, or calls it again, gets its target's name. */
static void name_target(struct writer *writer, const struct unit *unit, const struct piece *piece,
			struct insn *insn)
{
	const struct symbol *symbol = symtab_find(&unit->image.symbols, insn->target);
	bool calls = opcode_is_call(opcode_of(insn->text));

	if (!symbol || (symbol->entry == piece->symbol.entry && !calls))
		return;
	insn->callee = readable(writer, symbol->name);
	if (calls && numbering_find(&unit->dead_ends, insn->target) != NO_INDEX)
		insn->returns = RETURNS_NEVER;
	if (writer->listing->verbatim)
		return;
	writer->text.len = 0;
	buf_printf(&writer->text, "%s <%s", insn->text, insn->callee);
	if (insn->target != symbol->start)
		buf_printf(&writer->text, "+0x%" PRIx64, insn->target - symbol->start);
	buf_char(&writer->text, '>');
	insn->text = intern(buf_view(&writer->text));
}

static void write_piece(struct writer *writer, const struct unit *unit, const struct piece *piece,
			const struct event *event)
{
	const struct sum *sum = &writer->sums.at[piece->first_cost];

	vec_each(instruction, &piece->code) {
		const struct instruction charged =
			as_charged(&writer->listing->profile, *instruction);
		const struct site site = { { site_of(writer, unit, charged.inlined) } };
		struct insn insn = { { event, .self = sum->self, .total = sum->total },
				     unit->image.dso->path,
				     piece->func->name,
				     instruction->vaddr,
				     NULL,
				     NONE,
				     instruction->text,
				     instruction->target,
				     site.key.id ? &site : NULL,
				     NULL,
				     piece->func };

		if (charged.file && charged.line) {
			insn.file = spelled(unit, charged.file);
			insn.line = charged.line;
		}
		if (insn.target != NONE)
			name_target(writer, unit, piece, &insn);
		row_write(writer->out, ROW_INSN, &insn);
		sum++;
	}
}

static void write_unit(struct writer *writer, const struct dso *dso, const struct event *event)
{
	const struct unit *unit = &writer->listing->units.at[dso->key.index];
	const struct sum *unlisted = &writer->sums.at[writer->first_gap + dso->key.index];

	vec_each(piece, &unit->pieces)
		write_piece(writer, unit, piece, event);
	if (unlisted->stamp)
		row_write(
			writer->out, ROW_GAP,
			&(struct gap){ { event, .self = unlisted->self, .total = unlisted->total },
				       REASON_NO_CODE,
				       dso->path,
				       intern_text(text_or(unit->failure,
							   "objdump printed nothing for some "
							   "functions; try another --objdump")),
				       STAGE_ASMANNOT,
				       dso });
}

static void warn(const struct unit *unit, const struct dso *dso)
{
	if (unit->failure)
		msg_warn("%s: no disassembly: %s", dso->path, unit->failure);
	else if (unit->lines_failure)
		msg_warn("%s: %s, so its instructions have no lines; try another --symbolizer or a "
			 "longer --timeout",
			 dso->path, unit->lines_failure);
}

void listing_write(struct listing *listing, struct out *out)
{
	const struct profile *profile = &listing->profile;
	struct writer writer = { listing, out };

	vec_each_ptr(dso, &profile->dsos)
		warn(&listing->units.at[dso->key.index], dso);
	vec_each_ptr(addr, &profile->addrs)
		learn_spellings(&listing->units.at[addr->dso->key.index], addr);
	place_sums(&writer);
	vec_each_ptr(total, &profile->totals) {
		add_up(&writer, total->event);
		vec_each_ptr(dso, &profile->dsos)
			write_unit(&writer, dso, total->event);
	}
}

/* The instructions, and which of them each address lies in. Declared in parts.h. */
#include "common/cost/shown.h"
#include "parts.h"

static int compare_place(const struct insn *insn, const struct dso *dso, uint64_t vaddr)
{
	return insn->func->dso != dso ? ORDER(insn->func->dso->key.index, dso->key.index)
				      : ORDER(insn->vaddr, vaddr);
}

/* Every event repeats the instructions, so those of one will do. */
struct code code_gather(const struct profile *profile)
{
	struct code code = { 0 };

	vec_each_ptr(insn, &profile->insns)
		if (insn->func && insn->cost.event == profile->insns.at[0]->cost.event)
			vec_add(&code, insn);
	vec_rank_ptr(insn, &code, insn->func->dso->key.index, insn->vaddr);
	return code;
}

uint32_t code_find(const struct code *code, const struct dso *dso, uint64_t vaddr)
{
	size_t count = vec_count_leading(insn, code, compare_place(*insn, dso, vaddr) <= 0);

	return count && code->at[count - 1]->func->dso == dso ? (uint32_t)(count - 1) : NO_INDEX;
}

/* True if the instruction follows on from the one before it, in the same function. */
static bool continues(const struct code *code, size_t index)
{
	enum { LONGEST_STEP = 256 };

	return index && index < code->len && code->at[index]->func == code->at[index - 1]->func &&
	       code->at[index]->vaddr - code->at[index - 1]->vaddr <= LONGEST_STEP;
}

static uint32_t holder_of(const struct code *code, const struct addr *addr)
{
	uint32_t index = addr->loc && addr->loc->vaddr != NONE
				 ? code_find(code, addr->dso, addr->loc->vaddr)
				 : NO_INDEX;

	if (index == NO_INDEX || continues(code, index + 1))
		return index;
	return code->at[index]->func == loc_outermost(addr->loc)->func ? index : NO_INDEX;
}

static uint32_t jump_target(const struct code *code, const struct insn *insn)
{
	uint32_t index = insn->target == NONE || insn->callee
				 ? NO_INDEX
				 : code_find(code, insn->func->dso, insn->target);

	return index != NO_INDEX && code->at[index]->vaddr == insn->target ? index : NO_INDEX;
}

/* A piece is a run of one function's code. Its start is text: a double cannot hold an address. */
static void write_pieces(struct data *data, const struct code *code)
{
	data_open_table(data, "pieces", "func first start");
	for (uint32_t i = 0; i < code->len; i++) {
		if (continues(code, i))
			continue;
		data_index(data, code->at[i]->func->key.index);
		data_index(data, i);
		data_name(data, intern_printf("%llx", (unsigned long long)code->at[i]->vaddr));
	}
	data_close_table(data);
}

static void write_insns(struct data *data, const struct code *code)
{
	data_open_table(data, "insns", "step text file line site target");
	for (size_t i = 0; i < code->len; i++) {
		const struct insn *insn = code->at[i];

		data_number(data, continues(code, i) ? insn->vaddr - code->at[i - 1]->vaddr : 0);
		data_name(data, insn->text);
		data_name(data, insn->file);
		data_number(data, insn->line);
		data_index(data, insn->site ? insn->site->key.index : NO_INDEX);
		data_index(data, jump_target(code, insn));
	}
	data_close_table(data);
}

static void write_sites(struct data *data)
{
	data_open_table(data, "sites", "outer plain file line");
	vec_each_ptr(site, &data->profile->sites) {
		data_index(data, site->outer ? site->outer->key.index : NO_INDEX);
		data_name(data,
			  shown_row_name(NULL, text_or(site->function, intern_text(UNKNOWN_NAME))));
		data_name(data, site->file);
		data_number(data, site->line);
	}
	data_close_table(data);
}

void code_write(struct data *data, const struct code *code)
{
	write_pieces(data, code);
	write_insns(data, code);
	write_sites(data);
	data_open_table(data, "addrs", "insn");
	vec_each_ptr(addr, &data->profile->addrs)
		data_index(data, holder_of(code, addr));
	data_close_table(data);
}

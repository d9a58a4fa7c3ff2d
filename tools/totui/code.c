#include "code.h"

#include "common/cost/by_address.h"

/* How many cold instructions are shown before and after an opened address. */
enum { OPENED_BEFORE = 8, OPENED_AFTER = 60 };

static const struct func *host_of(const struct addr *addr)
{
	return loc_outermost(addr->loc)->func;
}

/* `line` may be NULL. */
static bool has_code_of(const struct addr *addr, const struct func *func, const struct topic *line)
{
	loc_each(loc, addr)
		if (line ? loc->file == line->file && loc->line == line->line
			 : loc->func->definition == func)
			return true;
	return false;
}

static const struct func *costliest_host(struct level *level, const struct topic *line)
{
	const struct profile *profile = level->zoom.profile;
	struct sum *sums = allocate(profile->funcs.len, sizeof(*sums));
	VEC(uint32_t) hosts = { 0 };
	const struct func *best = NULL;

	vec_each_ptr(addr, &profile->addrs)
		vec_add(&hosts, has_code_of(addr, level_function(level), line)
					? host_of(addr)->key.index
					: NO_INDEX);
	by_address_sum(&level->zoom, level->event, hosts.at, sums);
	vec_each_ptr(func, &profile->funcs)
		if (sums[func->key.index].stamp &&
		    (!best ||
		     sums[func->key.index].total.period > sums[best->key.index].total.period))
			best = func;
	dispose(sums);
	vec_release(&hosts);
	return best;
}

const struct func *code_host(struct level *level, const struct topic *opened)
{
	const struct func *host = opened->holder;

	if (!host && opened->file && opened->line != NONE)
		host = costliest_host(level, opened);
	return host ? host : costliest_host(level, NULL);
}

/* Whether the code at `site` was inlined by the route's calls, and not by others. */
static bool is_inlined_by(const struct route *route, const struct site *site)
{
	for (size_t step = route->len; site && --step; site = site->outer)
		if (route->at[step].line != NONE &&
		    (route->at[step].file != site->file || route->at[step].line != site->line))
			return false;
	return true;
}

static bool is_line_of(const struct level *level, const char *file, uint64_t line)
{
	const struct func *func = level_function(level);

	return level->extent.func ? level_lists(level, file, line)
				  : file && file == func->file && line >= func->line;
}

/* Puts an instruction beside its outermost line in the inlined function; others get none. */
static void tie_to_inlined(struct instruction *instruction, const struct level *level,
			   bool is_sampled)
{
	const char *file = instruction->insn->file;
	uint64_t line = instruction->insn->line;

	instruction->file = NULL;
	instruction->line = NONE;
	for (const struct site *site = instruction->insn->site; site; site = site->outer) {
		if (is_line_of(level, file, line) &&
		    (is_sampled || is_inlined_by(&level->route, site))) {
			instruction->file = file;
			instruction->line = line;
		}
		file = site->file;
		line = site->line;
	}
}

size_t code_find(const struct code *code, uint64_t vaddr)
{
	size_t count = vec_count_leading(next, &code->body.code, next->insn->vaddr <= vaddr);

	return count ? count - 1 : 0;
}

static void add_costs(struct code *code, struct level *level)
{
	struct sum *sums = allocate(code->body.code.len, sizeof(*sums));

	vec_each_ptr(addr, &level->zoom.profile->addrs)
		vec_add(&code->of_addr, host_of(addr) == code->body.func && addr->loc->vaddr != NONE
						? (uint32_t)code_find(code, addr->loc->vaddr)
						: NO_INDEX);
	by_address_sum(&level->zoom, level->event, code->of_addr.at, sums);
	for (size_t i = 0; i < code->body.code.len; i++)
		vec_add(&code->costs, sum_cost(&sums[i], level->event));
	dispose(sums);
}

static bool is_opened(const struct instruction *instruction, const struct topic *opened)
{
	return instruction->file && instruction->file == opened->file &&
	       instruction->line == opened->line;
}

void code_gather(struct code *code, struct level *level, const struct func *host,
		 const struct topic *opened)
{
	struct body *body = &code->body;
	size_t around;

	body->func = host;
	body->code.len = code->of_addr.len = code->costs.len = 0;
	/* Each event has a row for each instruction. */
	vec_each_ptr(insn, &level->zoom.profile->insns)
		if (insn->func == host &&
		    (!body->code.len || insn->cost.event == body->code.at->insn->cost.event))
			vec_add(&body->code, instruction_of(insn));
	if (!body->code.len)
		return;
	body_sort(body);
	add_costs(code, level);
	around = code_find(code, opened->vaddr);
	for (size_t i = 0; i < body->code.len; i++) {
		struct instruction *instruction = &body->code.at[i];

		instruction->costs.at[0] = &code->costs.at[i];
		if (host->definition != level_function(level))
			tie_to_inlined(instruction, level, amount_any(code->costs.at[i].total));
		instruction->is_wanted = is_opened(instruction, opened) ||
					 (opened->vaddr && i + OPENED_BEFORE >= around &&
					  i <= around + OPENED_AFTER);
	}
}

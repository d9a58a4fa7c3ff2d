/* Which things each address stands for. Declared in tally.h. */
#include "common/cost/own.h"
#include "common/io/path.h"
#include "tally.h"

static uint32_t intern_local(struct tally *tally, struct thing thing, uint64_t a, uint64_t b,
			     uint64_t c)
{
	const uint64_t key[] = { thing.kind, a, b, c };
	uint32_t index = table_intern(&tally->keys, key, sizeof(key));

	if (index == tally->things.len)
		vec_add(&tally->things, thing);
	return index;
}

static uint32_t step(struct tally *tally, enum row_kind kind, const struct loc *loc, uint64_t a,
		     uint64_t b, uint64_t c)
{
	uint32_t thing = intern_local(tally, (struct thing){ kind, loc }, a, b, c);

	vec_add(&tally->steps, thing);
	return thing;
}

static uint32_t call_thing(struct tally *tally, uint32_t spot, const struct loc *callee,
			   bool inlined)
{
	return intern_local(
		tally, (struct thing){ ROW_BYCALL, tally->things.at[spot].loc, callee, inlined },
		spot, pointer_key(callee->func), inlined);
}

uint32_t tally_call(struct tally *tally, const struct plan *caller, const struct plan *callee)
{
	uint32_t index = numbering_intern(&tally->call_keys,
					  pair_key(caller->spot, callee->outer->func->key.index));

	if (index == tally->calls.len) {
		vec_add(&tally->calls, call_thing(tally, caller->spot, callee->outer, false));
		vec_extend(&tally->sums, tally->things.len);
	}
	return tally->calls.at[index];
}

static bool file_is_own(const struct tally *tally, const char *file)
{
	vec_each(prefix, &tally->own_prefixes)
		if (str_starts(str_of(file), *prefix))
			return true;
	return !tally->own_prefixes.len && !file_is_system(file);
}

static bool is_own(struct tally *tally, const struct loc *loc)
{
	uint32_t index;

	if (!loc->file || loc->line == NONE ||
	    (!tally->own_prefixes.len && dso_is_system(loc->addr->dso)))
		return false;
	index = numbering_intern(&tally->judged_files, pointer_key(loc->file));
	if (index == tally->own_files.len)
		vec_add(&tally->own_files, file_is_own(tally, loc->file));
	return tally->own_files.at[index];
}

static uint32_t spot_thing(struct tally *tally, const struct loc *loc)
{
	return intern_local(tally, (struct thing){ ROW_BYSPOT, loc }, pointer_key(loc->file),
			    loc->line, pointer_key(loc->func));
}

/* One level of the inline chain, with the inlined call that led to it. */
static void plan_level(struct tally *tally, struct plan *plan, const struct loc *loc)
{
	step(tally, ROW_BYFILE, loc, pointer_key(loc->file), 0, 0);
	step(tally, ROW_BYFUNC, loc, pointer_key(loc->func), 0, 0);
	step(tally, ROW_BYLINE, loc, pointer_key(loc->file), loc->line, 0);
	vec_add(&tally->steps, spot_thing(tally, loc));
	if (loc->outer)
		vec_add(&tally->steps, call_thing(tally, spot_thing(tally, loc->outer), loc, true));
	if (is_own(tally, loc)) {
		uint32_t thing = step(tally, ROW_BYOWN, loc, pointer_key(loc->file), loc->line, 0);

		plan->own_line = plan->own_line == NO_INDEX ? thing : plan->own_line;
	}
}

static struct plan plan_addr(struct tally *tally, const struct addr *addr)
{
	const struct loc *inner = profile_innermost(addr, tally->no_inline);
	struct plan plan = { .first = (uint32_t)tally->steps.len,
			     .own_line = NO_INDEX,
			     .inner = inner,
			     .outer = loc_outermost(inner),
			     .broken_down = true };

	plan.spot = spot_thing(tally, inner);
	step(tally, ROW_BYDSO, inner, pointer_key(addr->dso), 0, 0);
	step(tally, ROW_BYADDR, plan.outer, pointer_key(addr), 0, 0);
	if (inner->line == NONE)
		step(tally, ROW_GAP, inner, pointer_key(addr->dso), inner->reason, 0);
	for (const struct loc *loc = inner; loc; loc = loc->outer) {
		plan_level(tally, &plan, loc);
		if (loc == inner)
			plan.own_count = (uint32_t)tally->steps.len - plan.first;
	}
	plan.count = (uint32_t)tally->steps.len - plan.first;
	return plan;
}

static void plan_other(struct tally *tally)
{
	static const enum row_kind kinds[] = { ROW_BYDSO, ROW_BYFILE, ROW_BYFUNC, ROW_BYLINE,
					       ROW_BYSPOT };

	tally->other = (struct plan){ (uint32_t)tally->steps.len, COUNT_OF(kinds), COUNT_OF(kinds),
				      NO_INDEX };
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		step(tally, kinds[i], NULL, NONE, NONE, NONE);
	tally->no_own_line = intern_local(tally, (struct thing){ ROW_BYOWN }, NONE, NONE, NONE);
}

/* A relative prefix means both itself and the folder that it names from here. */
static void add_own_prefix(struct tally *tally, const char *prefix)
{
	const char *real = path_real(prefix);

	vec_add(&tally->own_prefixes, prefix);
	if (real && prefix[0] != '/')
		vec_add(&tally->own_prefixes, str_ends(str_of(prefix), "/") || prefix[0] == '.'
						      ? path_join(real, "")
						      : real);
}

void tally_prepare(struct tally *tally, const struct profile *profile)
{
	VEC(bool) broken_down = { 0 };

	tally->profile = profile;
	tally->no_inline = profile_selects(profile, "no-inline");
	vec_each_ptr(select, &profile->selects)
		if (text_is(select->option, "own"))
			add_own_prefix(tally, select->value);
	vec_each_ptr(dso, &profile->dsos)
		vec_add(&broken_down, profile_breaks_down(profile, dso));
	vec_each_ptr(addr, &profile->addrs)
		vec_add(&tally->plans, broken_down.at[addr->dso->key.index]
					       ? plan_addr(tally, addr)
					       : (struct plan){ .own_line = NO_INDEX });
	plan_other(tally);
	vec_extend(&tally->sums, tally->things.len);
	vec_release(&broken_down);
}

void tally_release(struct tally *tally)
{
	table_release(&tally->keys);
	vec_release(&tally->own_prefixes);
	vec_release(&tally->things);
	vec_release(&tally->sums);
	vec_release(&tally->plans);
	vec_release(&tally->steps);
	vec_release(&tally->calls);
	vec_release(&tally->own_files);
	numbering_release(&tally->call_keys);
	numbering_release(&tally->judged_files);
}

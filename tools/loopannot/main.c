/* loopannot: find the loops among the instructions, and add each with its cost and makeup. */
#include "common/binary/binary.h"
#include "common/cost/load.h"
#include "common/cost/target.h"
#include "common/io/cli.h"
#include "iterations.h"
#include "rows.h"

static enum machine machine_of(const struct profile *profile, const struct dso *dso)
{
	struct binary *binary = dso->bin && dso->bin->binary ? binary_open(dso->bin->binary) : NULL;
	const char *arch = text_or(profile_meta(profile, "arch"), "");
	unsigned machine = binary ? binary->machine : EM_NONE;

	if (binary)
		binary_close(binary);
	if (machine)
		return machine_of_elf(machine);
	if (text_is(arch, "x86_64"))
		return MACHINE_X86;
	return text_is(arch, "aarch64") || text_is(arch, "arm64") ? MACHINE_ARM64 : MACHINE_OTHER;
}

/* By function index. Each event repeats the instructions, so one event's will do. */
static struct flow *find_flows(const struct profile *profile)
{
	const struct event *event = profile->insns.len ? profile->insns.at[0]->cost.event : NULL;
	struct flow *flows = allocate(profile->funcs.len, sizeof(*flows));
	GROUPS(enum machine) machines = { 0 };

	vec_each_ptr(insn, &profile_rows(profile, event)->insns)
		vec_add(&flows[insn->func->key.index].code, insn);
	vec_each_ptr(func, &profile->funcs) {
		struct flow *flow = &flows[func->key.index];

		if (!flow->code.len)
			continue;
		flow->machine =
			*group_of(&machines, KEY(func->dso), machine_of(profile, func->dso));
		vec_rank_ptr(insn, &flow->code, insn->vaddr);
		flow_analyze(flow);
	}
	return flows;
}

static void count_in(const struct profile *profile, struct natural_loop *loop,
		     const struct weight *weight, enum position position)
{
	uint32_t stamp = (uint32_t)(weight - profile->weights.at) + 1;

	for (; loop; loop = loop->outer) {
		if (!loop->sums)
			loop->sums = allocate(profile->events.len, sizeof(*loop->sums));
		sum_count(&loop->sums[weight->event->key.index], stamp, position, weight->amount);
	}
}

/* From the stacks, not from the instructions: under recursion a sample passes a loop many times. */
static void add_up(struct zoom *zoom, const struct flow *flows)
{
	const struct profile *profile = zoom->profile;
	VEC(struct natural_loop *) loop_of_addr = { 0 };

	vec_each_ptr(addr, &profile->addrs) {
		const struct block *block = flow_block_at(
			&flows[loc_outermost(addr->loc)->func->key.index], addr->loc->vaddr);

		vec_add(&loop_of_addr, block ? block->loop : NULL);
	}
	vec_add(&loop_of_addr, NULL); /* for "[other]" */
	vec_each(weight, &profile->weights) {
		if (!zoom_keeps(zoom, weight->stack))
			continue;
		callpath_expand(&zoom->path, weight->stack);
		for (size_t at = zoom->path.frames.len; at-- > zoom_matched(zoom, weight->stack);)
			count_in(profile,
				 loop_of_addr.at[zoom->path.frames.at[at]->addr->key.index], weight,
				 callpath_position(&zoom->path, at));
	}
}

/* A script has no instructions to miss, and symbatch has told of a missing binary. */
static bool has_binary(const struct profile *profile)
{
	return vec_any_ptr(bin, &profile->bins,
			   bin->binary && bin->dso->addresses != ADDRESS_SCRIPT);
}

static int annotate(struct profile *profile, struct strings paths, struct out *out)
{
	const struct load load = { STAGE_LOOPANNOT, out, .unused = BREAKDOWNS,
				   .activity = "finding loops", .needs_samples = true };
	struct placer placer;
	struct flow *flows;
	struct zoom zoom;

	if (profile_load(profile, paths, &load) < 0 || target_open_focus(&zoom, profile) < 0)
		return -1;
	if (!profile->insns.len && has_binary(profile))
		msg_warn("%s: the stream has no instructions, so no loops; they come from "
			 "asmannot",
			 profile->name);
	flows = find_flows(profile);
	add_up(&zoom, flows);
	iterations_count(profile, flows);
	placer = placer_for(profile);
	for (size_t i = 0; i < profile->funcs.len; i++)
		loops_write(&placer, &flows[i], out);
	return stream_finish(out);
}

int main(int argc, char **argv)
{
	const struct option_spec options[] = { { 0 } };
	const struct tool tool = {
		"loopannot",
		"[STREAM]",
		"Find the loops among the instructions, and add each with its cost and what it is "
		"made of.",
		"periodagg run.tsv | srcannot | asmannot | loopannot | grep ^loop",
		schema_describe(STAGE_LOOPANNOT),
		options
	};
	struct strings paths = cli_parse(&tool, argc, argv);
	struct profile profile = { 0 };
	struct out out = out_to_stdout();

	return cli_status(annotate(&profile, paths, &out));
}

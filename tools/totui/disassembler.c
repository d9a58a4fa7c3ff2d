#include "disassembler.h"

#include <unistd.h>

#include "common/cost/naming.h"
#include "common/io/spool.h"
#include "common/proc/program.h"

/* asmannot times its own helpers, and is silent until they have answered. */
enum { PATIENCE_MS = 3600 * 1000 };

static struct disassembler *owner_of(struct task *task)
{
	return (struct disassembler *)((char *)task - offsetof(struct disassembler, task));
}

static int take_line(struct task *task, struct str line)
{
	struct disassembler *disassembler = owner_of(task);
	struct profile *profile = disassembler->profile;
	struct row row = { .line = line, .from = &(struct input){ .name = "asmannot" } };
	const void *record;

	row_classify(&row);
	if (row.kind != ROW_SITE && row.kind != ROW_INSN && row.kind != ROW_GAP)
		return 0;
	if (!(record = profile_add(profile, &row)))
		return -1;
	if (row.kind == ROW_GAP) {
		const struct gap *gap = profile->gaps.at[--profile->gaps.len];

		disassembler->advice =
			gap->stage == STAGE_ASMANNOT ? gap->advice : disassembler->advice;
	} else if (row.kind == ROW_INSN &&
		   ((const struct insn *)record)->func != disassembler->running) {
		profile->insns.len--; /* another instantiation, which may have been listed before */
	}
	return 0;
}

static void start(struct disassembler *disassembler, const struct func *func)
{
	struct task *task = &disassembler->task;

	task_release(task);
	*task = (struct task){ .input_complete = true, .awaited = true, .on_line = take_line };
	vec_add(&task->argv, program_beside_us("asmannot"));
	vec_each(option, &disassembler->options)
		vec_add(&task->argv, *option);
	vec_add(&task->argv, "--function");
	vec_add(&task->argv, exact_words(func));
	vec_add(&task->argv, intern_printf("/proc/%d/fd/%d", getpid(), disassembler->stream.fd));
	/* Each run numbers its sites from 1. The instructions keep their pointers to the old ones.
	 */
	numbering_release(&disassembler->profile->ids[ROW_SITE]);
	disassembler->profile->sites.len = 0;
	disassembler->insns_before = disassembler->profile->insns.len;
	disassembler->running = func;
	disassembler->advice = NULL;
	disassembler->crew.timeout_ms = PATIENCE_MS;
	crew_add(&disassembler->crew, task);
}

static void finish(struct disassembler *disassembler)
{
	const char *failure = disassembler->task.failure;

	if (failure)
		disassembler->profile->insns.len = disassembler->insns_before;
	disassembler->outcomes.at[disassembler->running->key.index] =
		failure ? intern_printf("asmannot %s", failure)
			: text_or(disassembler->advice,
				  "its binary is not at hand; see the tab Gaps");
	disassembler->running = NULL;
}

const char *disassembler_ask(struct disassembler *disassembler, const struct func *func)
{
	vec_extend(&disassembler->outcomes, disassembler->profile->funcs.len);
	if (!disassembler->running && !disassembler->outcomes.at[func->key.index])
		start(disassembler, func);
	return disassembler->outcomes.at[func->key.index];
}

bool disassembler_serve(struct disassembler *disassembler, int fd)
{
	if (!disassembler->running)
		return false;
	crew_serve_until_readable(&disassembler->crew, fd);
	if (disassembler->task.state != TASK_ENDED)
		return false;
	finish(disassembler);
	return true;
}

void disassembler_release(struct disassembler *disassembler)
{
	crew_release(&disassembler->crew);
	task_release(&disassembler->task);
	spool_release(&disassembler->stream);
}

#include "stacks.h"

#include <linux/perf_event.h>
#include <sys/uio.h>

#include "common/base/cursor.h"

enum { PAGE_BYTES = 4096, CODE_COMPARED = 16 };
/* Without a record of each mmap, maps are read again this often at least, and at most if in vain.
 */
enum { MAPS_STALE_NS = 1000000000, MAPS_FRESH_NS = 10000000 };

size_t read_memory(uint32_t tid, uint64_t address, void *to, size_t len)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is another process's address */
	const struct iovec here = { to, len }, there = { (void *)(uintptr_t)address, len };
	ssize_t got = process_vm_readv((pid_t)tid, &here, 1, &there, 1, 0);

	return (size_t)MAX(got, 0);
}

void stacks_begin(struct stacks *stacks, enum mark leaf)
{
	stacks->chain.len = 0;
	if (leaf == MARK_COUNT)
		return;
	vec_add(&stacks->chain, (uint64_t)PERF_CONTEXT_KERNEL);
	vec_add(&stacks->chain, mark_address(leaf));
}

static enum unwind_end walk(struct stacks *stacks, const struct task *task,
			    const struct thread_capture *capture)
{
	stacks->unwinder.files_of = modules_unwind_files;
	return unwind(&stacks->unwinder, &task->process->space, capture);
}

/* A chain has return addresses, from which its readers step back into the call. */
static void add_frames(struct stacks *stacks)
{
	vec_add(&stacks->chain, (uint64_t)PERF_CONTEXT_USER);
	for (size_t i = 0; i < stacks->unwinder.frames.len; i++)
		vec_add(&stacks->chain, stacks->unwinder.frames.at[i] + (i > 0));
}

enum unwind_end stacks_add_copied(struct stacks *stacks, const struct task *task,
				  const struct thread_capture *capture)
{
	enum unwind_end end = walk(stacks, task, capture);

	add_frames(stacks);
	return end;
}

static bool fetch(void *context, uint64_t address, uint64_t *value)
{
	struct stacks *stacks = context;
	uint64_t at = address - stacks->window.start;

	if (at >= stacks->window.len || stacks->window.len - at < sizeof(*value)) {
		at = address % PAGE_BYTES;
		stacks->window.start = address - at;
		stacks->window.len = read_memory(stacks->window.tid, stacks->window.start,
						 stacks->window.bytes, WINDOW_BYTES);
		if (stacks->window.len < at + sizeof(*value))
			return false;
	}
	memcpy(value, stacks->window.bytes + at, sizeof(*value));
	return true;
}

/* Whether the thread runs the code that its maps say. A library may have taken another's place. */
static bool runs_mapped_code(const struct task *task, uint64_t pc)
{
	const struct map *map = space_find(&task->process->space, pc);
	char running[CODE_COMPARED];
	struct str stored;
	size_t len;

	if (!map || !map->module->binary)
		return map != NULL;
	stored.at = elf_rawfile(map->module->binary->elf, &stored.len);
	stored = str_from(stored, pc + map->bias);
	len = read_memory(task->files.tid, pc, running, MIN(sizeof(running), stored.len));
	return !len || memcmp(running, stored.at, len) == 0;
}

enum unwind_end stacks_add_live(struct stacks *stacks, const struct task *task, uint64_t time,
				uint64_t mask, const uint64_t *regs)
{
	const struct thread_capture capture = {
		OWN_MACHINE,
		mask,
		{ (const char *)regs, sizeof(*regs) * (size_t)__builtin_popcountll(mask) },
		.fetch = fetch,
		.context = stacks
	};
	uint64_t age = time - task->process->maps_read;
	enum unwind_end end;

	stacks->window.tid = task->files.tid;
	stacks->window.len = 0;
	end = walk(stacks, task, &capture);
	/* An address in no map may also be rubbish, which must not cost a reading each time. */
	if (age > MAPS_STALE_NS || !runs_mapped_code(task, stacks->unwinder.frames.at[0]) ||
	    (stacks->unwinder.left_maps && (age > MAPS_FRESH_NS || !task->process->read_in_vain))) {
		tasks_read_maps(stacks->tasks, task, time);
		end = walk(stacks, task, &capture);
		task->process->read_in_vain = stacks->unwinder.left_maps;
	}
	add_frames(stacks);
	return end;
}

enum unwind_end stacks_add_standing(struct stacks *stacks, const struct task *task, uint64_t time,
				    struct standstill where)
{
	return stacks_add_live(stacks, task, time, SP_AND_PC, (uint64_t[]){ where.sp, where.pc });
}

void stacks_finish(const struct stacks *stacks)
{
	struct datafile *file = stacks->tasks->file;
	uint64_t cut = 0;

	for (enum unwind_end end = UNWIND_WHOLE + 1; end < UNWIND_ENDS; end++) {
		datafile_count(file, unwind_cut_keys[end], stacks->ends[end]);
		cut += stacks->ends[end];
	}
	datafile_count(file, "cut_stacks", cut);
	datafile_count(file, "unwound_stacks", cut + stacks->ends[UNWIND_WHOLE]);
}

#include "machine.h"

static struct thread_state *thread_of(struct machine *machine, uint64_t tid)
{
	uint32_t index = numbering_intern(&machine->tids, tid);

	if (index == machine->threads.len)
		vec_add(&machine->threads,
			(struct thread_state){ .name = tid ? NULL : intern_text("swapper") });
	return &machine->threads.at[index];
}

static struct process *process_of(struct machine *machine, uint64_t pid)
{
	uint32_t index = numbering_intern(&machine->pids, pid);

	if (index == machine->processes.len)
		vec_add(&machine->processes,
			arena_alloc(&machine->recording->arena, sizeof(struct process)));
	return machine->processes.at[index];
}

static void process_end(struct machine *machine, struct process *process)
{
	struct process **slot = &machine->ended[machine->ended_count % ENDED_KEPT], *oldest = *slot;

	process->ended_as = machine->ended_count++;
	/* Its pid may have been used again, by a process that still runs or that ended later. */
	if (oldest && !oldest->threads && oldest->ended_as + ENDED_KEPT == process->ended_as)
		space_release(&oldest->space);
	*slot = process;
}

/* A process ends with its last thread, which need not be its first. `process` may be NULL. */
static void thread_move(struct machine *machine, struct thread_state *thread,
			struct process *process)
{
	if (process)
		process->threads++;
	if (thread->process && !--thread->process->threads)
		process_end(machine, thread->process);
	thread->process = process;
}

void machine_rename(struct machine *machine, uint64_t pid, uint64_t tid, const char *name)
{
	struct thread_state *thread = thread_of(machine, tid);

	thread->name = name;
	thread->row = 0;
	thread_move(machine, thread, process_of(machine, pid));
}

void machine_fork(struct machine *machine, uint64_t pid, uint64_t parent_pid, uint64_t tid,
		  uint64_t parent_tid, bool copies_maps)
{
	struct space *space = &process_of(machine, pid)->space;

	machine_rename(machine, pid, tid, thread_of(machine, parent_tid)->name);
	if (pid == parent_pid || pid != tid)
		return;
	space_release(space);
	if (copies_maps)
		*space = space_copy(&process_of(machine, parent_pid)->space);
}

void machine_exec(struct machine *machine, uint64_t pid)
{
	space_exec(&process_of(machine, pid)->space);
}

void machine_exit(struct machine *machine, uint64_t tid)
{
	thread_move(machine, thread_of(machine, tid), NULL);
}

uint64_t machine_thread(struct machine *machine, uint64_t pid, uint64_t tid)
{
	struct thread_state *thread;

	if (pid == NONE && tid == NONE)
		return NONE;
	thread = thread_of(machine, tid);
	/* The record of its fork may have been lost. */
	if (!thread->process || thread->pid != pid)
		thread_move(machine, thread, process_of(machine, pid));
	if (!thread->row || thread->pid != pid) {
		thread->pid = pid;
		thread->row = recording_thread(machine->recording, pid, tid, thread->name);
	}
	return thread->row;
}

const char *machine_thread_name(struct machine *machine, uint64_t tid)
{
	return thread_of(machine, tid)->name;
}

const struct space *machine_space(const struct machine *machine, uint64_t pid)
{
	uint32_t index = numbering_find(&machine->pids, pid);

	return index == NO_INDEX ? NULL : &machine->processes.at[index]->space;
}

void machine_map(struct machine *machine, uint64_t pid, enum cpu_mode mode, struct map map)
{
	struct space *space =
		mode == MODE_KERNEL ? &machine->modules : &process_of(machine, pid)->space;

	space_map(space, map, ++machine->generation);
	if (map.role == ROLE_PROGRAM)
		space->program = map.module->dso.path;
	if (mode == MODE_KERNEL)
		machine->kernel_generation++;
}

const struct map *machine_find(const struct machine *machine, const struct space *space,
			       enum cpu_mode mode, uint64_t address)
{
	const struct map *kernel = &machine->kernel, *map;

	if (mode == MODE_KERNEL)
		space = &machine->modules;
	if (!space || mode == MODE_OTHER)
		return NULL;
	if ((map = space_find(space, address)))
		return map;
	return mode == MODE_KERNEL && kernel->module && address >= kernel->start &&
			       address <= kernel->last
		       ? kernel
		       : NULL;
}

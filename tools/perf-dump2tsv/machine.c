#include "machine.h"

static struct thread_state *thread_of(struct machine *machine, uint64_t tid)
{
	uint32_t index = numbering_intern(&machine->tids, tid);

	if (index == machine->threads.len)
		vec_add(&machine->threads,
			(struct thread_state){ .name = tid ? NULL : intern_text("swapper") });
	return &machine->threads.at[index];
}

static struct space **space_slot(struct machine *machine, uint64_t pid)
{
	uint32_t index = numbering_intern(&machine->pids, pid);

	vec_extend(&machine->spaces, index + 1);
	return &machine->spaces.at[index];
}

static void space_drop(struct space *space)
{
	if (space && !--space->users) {
		vec_release(&space->maps);
		free(space);
	}
}

void machine_rename(struct machine *machine, uint64_t tid, const char *name)
{
	*thread_of(machine, tid) = (struct thread_state){ .name = name };
}

void machine_fork(struct machine *machine, uint64_t pid, uint64_t parent_pid, uint64_t tid,
		  uint64_t parent_tid, bool copies_maps)
{
	struct space *inherited = copies_maps ? *space_slot(machine, parent_pid) : NULL;
	struct space **slot = space_slot(machine, pid);

	machine_rename(machine, tid, thread_of(machine, parent_tid)->name);
	if (pid == parent_pid || pid != tid)
		return;
	if (inherited)
		inherited->users++;
	space_drop(*slot);
	*slot = inherited;
}

uint64_t machine_thread(struct machine *machine, uint64_t pid, uint64_t tid)
{
	struct thread_state *thread;

	if (pid == NONE && tid == NONE)
		return NONE;
	thread = thread_of(machine, tid);
	if (!thread->row || thread->pid != pid) {
		thread->pid = pid;
		thread->row = recording_thread(machine->recording, pid, tid, thread->name);
	}
	return thread->row;
}

const struct space *machine_space(const struct machine *machine, uint64_t pid)
{
	uint32_t index = numbering_find(&machine->pids, pid);

	return index == NO_INDEX ? NULL : machine->spaces.at[index];
}

/* The index of the first map that reaches the address or lies past it. */
static size_t first_reaching(const struct space *space, uint64_t address)
{
	return vec_count_leading(map, &space->maps, map->last < address);
}

static void space_insert(struct space *space, struct map map)
{
	size_t first = first_reaching(space, map.start), end = first, count = 0;
	struct map pieces[3];

	while (end < space->maps.len && space->maps.at[end].start <= map.last)
		end++;
	if (first < end && space->maps.at[first].start < map.start) {
		pieces[count] = space->maps.at[first];
		pieces[count++].last = map.start - 1;
	}
	pieces[count++] = map;
	if (first < end && space->maps.at[end - 1].last > map.last) {
		pieces[count] = space->maps.at[end - 1];
		pieces[count++].start = map.last + 1;
	}
	vec_reserve(&space->maps, space->maps.len + count);
	memmove(space->maps.at + first + count, space->maps.at + end,
		(space->maps.len - end) * sizeof(map));
	memcpy(space->maps.at + first, pieces, count * sizeof(map));
	space->maps.len += count - (end - first);
}

static struct space *own_space(struct machine *machine, uint64_t pid)
{
	struct space **slot = space_slot(machine, pid), *shared = *slot;

	if (shared && shared->users == 1)
		return shared;
	*slot = xcalloc(1, sizeof(**slot));
	(*slot)->users = 1;
	if (shared) {
		(*slot)->program = shared->program;
		(*slot)->generation = shared->generation;
		vec_each(map, &shared->maps)
			vec_add(&(*slot)->maps, *map);
	}
	space_drop(shared);
	return *slot;
}

void machine_exec(struct machine *machine, uint64_t pid)
{
	struct space *space = own_space(machine, pid);

	space->program = NULL;
	vec_each(map, &space->maps)
		map->role = ROLE_NONE;
}

void machine_map(struct machine *machine, uint64_t pid, enum cpu_mode mode, struct map map)
{
	struct space *space = mode == MODE_KERNEL ? &machine->modules : own_space(machine, pid);

	if (map.role == ROLE_PROGRAM)
		space->program = map.module->dso.path;
	space_insert(space, map);
	space->generation = ++machine->generation;
	if (mode == MODE_KERNEL)
		machine->kernel_generation++;
}

const struct map *machine_find(const struct machine *machine, const struct space *space,
			       enum cpu_mode mode, uint64_t address)
{
	const struct map *kernel = &machine->kernel;
	size_t index;

	if (mode == MODE_KERNEL)
		space = &machine->modules;
	if (!space || mode == MODE_OTHER)
		return NULL;
	index = first_reaching(space, address);
	if (index < space->maps.len && space->maps.at[index].start <= address)
		return &space->maps.at[index];
	return mode == MODE_KERNEL && kernel->module && address >= kernel->start &&
			       address <= kernel->last
		       ? kernel
		       : NULL;
}

void machine_release(struct machine *machine)
{
	vec_each(space, &machine->spaces)
		space_drop(*space);
	vec_release(&machine->spaces);
	vec_release(&machine->threads);
	vec_release(&machine->modules.maps);
	numbering_release(&machine->pids);
	numbering_release(&machine->tids);
}

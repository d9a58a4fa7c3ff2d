/* Reading the ledgers. They lay in a program's memory, where a stray write may have hit them. */
#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/io/path.h"
#include "heap.h"

static bool is_figure(struct figure figure)
{
	return fabs(figure.sum) < 0x1p60 && isfinite(figure.variance);
}

static bool figures_are_sound(const struct site_entry *site)
{
	bool is_sound = is_figure(site->calls) && is_figure(site->bytes) &&
			is_figure(site->temporary) && is_figure(site->live) &&
			is_figure(site->at_peak);

	for (size_t i = 0; i < CHECKPOINTS; i++)
		is_sound &= is_figure(site->earlier[i]);
	return is_sound;
}

static bool entry_is_sound(const struct entry *entry, uint64_t room)
{
	if (room < sizeof(*entry) || entry->size > room || entry->size % sizeof(uint64_t))
		return false;
	if (entry->kind == ENTRY_MODULE)
		return entry->size > sizeof(struct module_entry) &&
		       !((const char *)entry)[entry->size - 1];
	return entry->kind == ENTRY_SITE && entry->depth <= LEDGER_FRAMES_MAX &&
	       entry->size == sizeof(struct site_entry) + entry->depth * sizeof(uint64_t) &&
	       figures_are_sound((const struct site_entry *)entry);
}

static bool is_sound(const struct ledger *ledger, uint64_t size)
{
	if (ledger->used > size || !ledger->step || ledger->step > UINT64_MAX / CURVE_STEPS / 2 ||
	    ledger->last_step >= CURVE_STEPS || ledger->checkpoints[CHECKPOINTS - 1] >> 62 ||
	    ledger_next_checkpoint(ledger) < FIRST_CHECKPOINT_NS)
		return false;
	ledger_each(entry, ledger)
		if (!entry_is_sound(
			    entry, ledger->used - (uint64_t)((char *)entry - (const char *)ledger)))
			return false;
	return true;
}

/* NULL if the process did not come to write it, or if it is damaged, which is noted. */
static struct ledger *read_ledger(int fd, struct processes *processes)
{
	struct ledger head, *ledger;
	struct stat info;

	if (pread(fd, &head, sizeof(head), 0) != sizeof(head) || !head.used || fstat(fd, &info) < 0)
		return NULL;
	if (head.used >= sizeof(head) && head.used <= (uint64_t)info.st_size) {
		ledger = allocate(1, head.used);
		/* A process that still runs may have added to it meanwhile. */
		if (pread(fd, ledger, head.used, 0) == (ssize_t)head.used &&
		    (ledger->used = head.used, is_sound(ledger, head.used))) {
			ledger->name[sizeof(ledger->name) - 1] = '\0';
			return ledger;
		}
	}
	processes->damage = "a process wrote over the record of its heap, and is left out; look "
			    "for the stray write with valgrind or -fsanitize=address";
	return NULL;
}

static void add_process(struct processes *processes, struct ledger *ledger)
{
	struct process process = { ledger };

	site_each(site, ledger)
		process.peak += site_at_peak(ledger, site).sum;
	vec_add(&processes->all, process);
}

static void compare_processes(struct processes *processes)
{
	GROUPS(struct process *) latest = { 0 }; /* by pid */

	vec_rank(process, &processes->all, process->ledger->started, process->ledger->pid);
	vec_each(process, &processes->all) {
		struct process **before = group_of(&latest, KEY(process->ledger->pid), process);

		(*before)->was_replaced = *before != process;
		*before = process;
		if (!processes->largest || process->peak > processes->largest->peak)
			processes->largest = process;
	}
}

struct processes ledgers_read(const char *folder)
{
	struct processes processes = { 0 };
	DIR *list = opendir(folder);

	for (const struct dirent *file; list && (file = readdir(list));) {
		int fd = openat(dirfd(list), file->d_name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
		struct ledger *ledger = fd < 0 ? NULL : read_ledger(fd, &processes);

		if (ledger)
			add_process(&processes, ledger);
		if (fd >= 0)
			close(fd);
	}
	if (list)
		closedir(list);
	compare_processes(&processes);
	return processes;
}

void ledgers_remove(const char *folder)
{
	DIR *list = opendir(folder);

	for (const struct dirent *file; list && (file = readdir(list));)
		unlinkat(dirfd(list), file->d_name, 0);
	if (list)
		closedir(list);
	rmdir(folder);
}

/* Reading the ledgers. They lay in a program's memory, where a stray write may have hit them. */
#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "heap.h"

/* Watching takes at most about that part of the time. */
enum { WATCH_MICROSECONDS = 5000, WATCH_ONE_IN = 20 };

/* A process that is killed cannot write down its end, so that is watched from outside. */
struct life {
	uint64_t seen; /* when it last held its ledger's lock */
	bool has_ended;
};

static GROUPS(struct life) lives;

static struct life *life_of(const struct dirent *file)
{
	return group_of(&lives, KEY(intern_text(file->d_name)), 0);
}

static int open_ledger(DIR *list, const struct dirent *file)
{
	return openat(dirfd(list), file->d_name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW);
}

struct timespec ledgers_watch(const char *folder)
{
	clock_t start = clock();
	DIR *list = opendir(folder);

	for (const struct dirent *file; list && (file = readdir(list));) {
		struct life *life = life_of(file);
		int fd = life->has_ended ? -1 : open_ledger(list, file);
		uint64_t now = clock_ns();

		if (fd < 0)
			continue;
		/* It is locked before it is written. */
		if (lseek(fd, 0, SEEK_END) > 0 &&
		    !(life->has_ended = !flock(fd, LOCK_SH | LOCK_NB)))
			life->seen = now;
		close(fd);
	}
	if (list)
		closedir(list);
	return (struct timespec){
		.tv_nsec = 1000 * MIN(WATCH_MICROSECONDS + WATCH_ONE_IN * (clock() - start), 999999)
	};
}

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

static void add_process(struct processes *processes, struct ledger *ledger, uint64_t seen)
{
	uint64_t last_change = ledger->started + ledger->last_step * ledger->step;
	struct process process = { ledger, .ended = MAX(seen, last_change) + 1,
				   .was_replaced = ledger->is_replaced != 0 };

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

		/* An exec by a bare system call leaves no mark. */
		(*before)->was_replaced |= *before != process;
		*before = process;
		if (!processes->largest || process->peak > processes->largest->peak)
			processes->largest = process;
	}
}

/* A process has its stacks only for the moment of its own peak, so those peaks are what is added.
 */
static void find_peak(struct processes *processes)
{
	struct heap_changes changes = { 0 };
	double sum = 0, most = 0;
	uint64_t moment = 0;

	vec_each(process, &processes->all) {
		vec_add(&changes, (struct heap_change){ process->ledger->started, process->peak });
		vec_add(&changes, (struct heap_change){ process->ended, -process->peak });
	}
	vec_rank(change, &changes, change->time, change->bytes > 0);
	vec_each(change, &changes) {
		if ((sum += change->bytes) > most) {
			most = sum;
			moment = change->time;
		}
	}
	vec_each(process, &processes->all)
		process->is_in_peak = process->ledger->started <= moment && moment < process->ended;
}

struct processes ledgers_read(const char *folder)
{
	struct processes processes = { 0 };
	DIR *list = opendir(folder);

	ledgers_watch(folder);
	for (const struct dirent *file; list && (file = readdir(list));) {
		int fd = open_ledger(list, file);
		struct ledger *ledger = fd < 0 ? NULL : read_ledger(fd, &processes);

		if (ledger)
			add_process(&processes, ledger, life_of(file)->seen);
		if (fd >= 0)
			close(fd);
	}
	if (list)
		closedir(list);
	compare_processes(&processes);
	find_peak(&processes);
	return processes;
}

#include "procfs.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "common/proc/family.h"

enum { TIMES_FILE, STATE_FILE, CPU_FILE, STATUS_FILE };
/* Descriptors that are left for everything else. */
enum { SPARE_DESCRIPTORS = 64 };

static int open_of_thread(uint32_t tid, const char *name)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%u/task/%u/%s", tid, tid, name);
	return open(path, O_RDONLY | O_CLOEXEC);
}

static bool may_keep(int fd)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_NOFILE, &limit) == 0 &&
	       (rlim_t)fd + SPARE_DESCRIPTORS < limit.rlim_cur;
}

/* The text is valid until the next call. `kept` may be NULL. */
static struct str read_of_thread(uint32_t tid, const char *name, int *kept)
{
	static char bytes[1 << 14];
	int fd = kept && *kept ? *kept : open_of_thread(tid, name);
	ssize_t got = fd < 0 ? 0 : pread(fd, bytes, sizeof(bytes), 0);

	if (kept && fd > 0 && (*kept || may_keep(fd)))
		*kept = fd;
	else if (fd >= 0)
		close(fd);
	return (struct str){ bytes, (size_t)MAX(got, 0) };
}

bool procfs_times(struct thread_files *files, struct times *times)
{
	struct str text = read_of_thread(files->tid, "schedstat", &files->kept[TIMES_FILE]);

	return str_to_dec(str_cut(&text, ' '), &times->cpu) &&
	       str_to_dec(str_cut(&text, ' '), &times->queued) &&
	       str_take_dec(&text, &times->slices);
}

/* The file is "running", "-1 SP PC", or "CALL ARGUMENT... SP PC". */
enum thread_state procfs_state(struct thread_files *files, struct standstill *where)
{
	struct str text = read_of_thread(files->tid, "syscall", &files->kept[STATE_FILE]);

	if (str_starts(text, "running"))
		return THREAD_RUNS;
	*where = (struct standstill){ NONE };
	str_to_dec(str_cut(&text, ' '), &where->call);
	for (uint64_t word, i = 0; str_take_hex(&text, &word); str_skip(&text, " "), i++) {
		if (i < COUNT_OF(where->arguments))
			where->arguments[i] = word;
		where->sp = where->pc;
		where->pc = word;
	}
	return where->pc ? THREAD_STANDS : THREAD_GONE;
}

uint64_t procfs_cpu(struct thread_files *files)
{
	enum { CPU_FIELD = 39 };
	const struct str stat = read_of_thread(files->tid, "stat", &files->kept[CPU_FILE]);
	uint64_t cpu;

	return str_to_dec(family_stat_field(stat, CPU_FIELD), &cpu) ? cpu : NONE;
}

struct switches procfs_switches(struct thread_files *files)
{
	struct str status = read_of_thread(files->tid, "status", &files->kept[STATUS_FILE]);

	return (struct switches){ status_number(status, "voluntary_ctxt_switches"),
				  status_number(status, "nonvoluntary_ctxt_switches") };
}

void procfs_close(struct thread_files *files)
{
	for (size_t i = 0; i < COUNT_OF(files->kept); i++) {
		if (files->kept[i])
			close(files->kept[i]);
		files->kept[i] = 0;
	}
}

struct str procfs_status(uint32_t tid)
{
	return read_of_thread(tid, "status", NULL);
}

struct str status_field(struct str status, const char *key)
{
	while (status.len) {
		struct str line = str_cut(&status, '\n');

		if (str_skip(&line, key) && str_skip(&line, ":"))
			return str_trim(line);
	}
	return str_of("");
}

uint64_t status_number(struct str status, const char *key)
{
	struct str value = status_field(status, key);
	uint64_t number;

	return str_take_dec(&value, &number) ? number : 0;
}

const char *procfs_name(uint32_t tid)
{
	struct str name = read_of_thread(tid, "comm", NULL);

	return str_chop(&name, "\n") ? intern(name) : NULL;
}

struct tids procfs_threads(uint32_t pid)
{
	DIR *folder = opendir(intern_printf("/proc/%u/task", pid));
	struct tids tids = { 0 };
	uint64_t tid;

	for (const struct dirent *entry; folder && (entry = readdir(folder));)
		if (str_to_dec(str_of(entry->d_name), &tid))
			vec_add(&tids, (uint32_t)tid);
	if (folder)
		closedir(folder);
	return tids;
}

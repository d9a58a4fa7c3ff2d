#include "waits.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "process.h"

enum { MIB = 1 << 20, FILE_MAX_MIB = 1024, BUFFER_MAX_MIB = 16, BUFFERS_MAX_MIB = 256 };

static bool samples_clock(const struct strings *args)
{
	for (size_t i = 1; i < args->len; i++)
		if (text_is(args->at[i - 1], "-e") && strstr(args->at[i], "cpu-clock"))
			return true;
	return false;
}

/*
 * One thread's copied stacks are much alike, and shrink about 200 times. perf looks for no build
 * ids in a compressed file, so the kernel must give them, as it can from Linux 5.12.
 */
static bool can_compress(void)
{
	const char *words[] = { "record", "-z", "--buildid-mmap", "--dry-run" };
	const struct stage trial = { PERF, { words, COUNT_OF(words) } };
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	const struct standard_fds fds = { nothing, nothing, nothing };
	bool can = program_path(PERF) && process_wait(process_start(&trial, fds)) == 0;

	close(nothing);
	return can;
}

/*
 * For each CPU, a power of two that the user may lock in memory, or 0 for perf's default. That
 * holds only 32 copied stacks.
 */
static uint64_t buffer_mib(void)
{
	uint64_t cpus = (uint64_t)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), size = BUFFER_MAX_MIB;
	struct rlimit lockable = { 0 };

	getrlimit(RLIMIT_MEMLOCK, &lockable);
	while (size * cpus > MIN(lockable.rlim_cur / MIB, BUFFERS_MAX_MIB))
		size /= 2;
	return size;
}

void waits_plan(struct strings *args, bool may_record_kernel)
{
	if (!samples_clock(args)) {
		vec_add(args, "-e");
		vec_add(args, "cpu-clock");
	}
	vec_add(args, "--switch-events");
	vec_add(args, intern_printf("--max-size=%dM", FILE_MAX_MIB));
	/* A switch happens in the kernel, so this event would give such a user no sample. */
	if (!may_record_kernel)
		return;
	vec_add(args, "-e");
	vec_add(args, "context-switches/period=1/");
	if (buffer_mib())
		vec_add(args, intern_printf("--mmap-pages=%" PRIu64 "M", buffer_mib()));
	if (can_compress()) {
		vec_add(args, "-z");
		vec_add(args, "--buildid-mmap");
	}
}

bool waits_filled(const char *path)
{
	struct stat info;

	return stat(path, &info) == 0 && info.st_size >= (off_t)FILE_MAX_MIB * MIB;
}

const char *waits_advice(void)
{
	return intern_printf(
		"the recording reached %d MB, the limit under --wall, so it was stopped "
		"and the rest of the run is in no figure; record a shorter run, or "
		"smaller stacks (--call-graph fp)",
		FILE_MAX_MIB);
}

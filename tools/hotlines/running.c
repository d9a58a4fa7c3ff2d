#include "running.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "common/base/msg.h"
#include "common/io/path.h"

/* Only root may use map_files. Others reach a deleted program, but no deleted library. */
static struct binary *open_mapped(const struct running_file *file, uint64_t end)
{
	const char *process = intern_printf("/proc/%" PRIu64, file->key.pid);
	const char *const ways[] = {
		intern_printf("%s/map_files/%" PRIx64 "-%" PRIx64, process, file->key.start, end),
		path_join(process, "exe"),
		intern_printf("%s/root%s", process, file->path),
	};

	for (size_t i = 0; i < COUNT_OF(ways); i++) {
		struct binary *binary = binary_open(ways[i]);

		if (binary && binary->info.st_ino == file->key.inode)
			return binary;
		binary_close(binary);
	}
	return NULL;
}

/* The line is "START-END MODE OFFSET DEVICE INODE PATH". */
static void add_mapping(struct running *running, uint64_t pid, struct str line)
{
	struct running_file file = { .key.pid = pid };
	uint64_t end;

	if (!str_take_hex(&line, &file.key.start) || !str_skip(&line, "-") ||
	    !str_take_hex(&line, &end) || !str_skip(&line, " ") ||
	    !str_has(str_cut(&line, ' '), "x"))
		return;
	str_cut(&line, ' ');
	str_cut(&line, ' ');
	if (!str_take_dec(&line, &file.key.inode) || !file.key.inode)
		return;
	line = str_trim(line);
	str_chop(&line, DELETED_MARK);
	file.path = intern(line);
	if ((file.binary = open_mapped(&file, end)))
		vec_add(&running->files, file);
}

static void add_process(struct running *running, uint64_t pid)
{
	FILE *maps = fopen(intern_printf("/proc/%" PRIu64 "/maps", pid), "re");
	char *line = NULL;
	size_t room = 0;

	if (!maps)
		return;
	while (getline(&line, &room, maps) > 0)
		add_mapping(running, pid, str_of(line));
	free(line);
	fclose(maps);
}

void running_open(struct running *running, const char *pids)
{
	struct str list = str_of(text_or(pids, ""));

	for (uint64_t pid; str_take_dec(&list, &pid); str_skip(&list, ","))
		add_process(running, pid);
}

static bool is_at_its_path(const struct running_file *file)
{
	struct stat now;

	return stat(file->path, &now) == 0 && now.st_ino == file->binary->info.st_ino &&
	       now.st_dev == file->binary->info.st_dev;
}

void running_keep(struct running *running)
{
	vec_each(file, &running->files) {
		if (!is_at_its_path(file) &&
		    kept_store(file->key, file->binary, path_base(file->path)) < 0)
			msg_warn(
				"%s: cannot keep the build that ran: %s; set PERF_BUILDID_DIR to a "
				"folder that you can write",
				file->path, strerror(errno));
		binary_close(file->binary);
	}
	vec_release(&running->files);
}

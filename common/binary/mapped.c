#include "common/binary/mapped.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/io/path.h"
#include "common/io/regular_file.h"

/* The line is "START-END MODE OFFSET MAJOR:MINOR INODE PATH". False unless it is executable. */
static bool parse_line(struct str line, struct mapped *mapped)
{
	uint64_t major, minor;

	if (!str_take_hex(&line, &mapped->start) || !str_skip(&line, "-") ||
	    !str_take_hex(&line, &mapped->end) || !str_skip(&line, " ") ||
	    !str_has(str_cut(&line, ' '), "x") ||
	    !str_to_hex(str_cut(&line, ' '), &mapped->offset) ||
	    !str_to_hex(str_cut(&line, ':'), &major) || !str_to_hex(str_cut(&line, ' '), &minor) ||
	    !str_take_dec(&line, &mapped->inode))
		return false;
	str_chop(&line, "\n");
	line = str_trim_start(line);
	mapped->device = makedev(major, minor);
	mapped->path = intern(line.len && !str_starts(line, "[anon") ? line : str_of("//anon"));
	return true;
}

bool mapped_each(uint64_t pid, void (*visit)(void *context, const struct mapped *mapped),
		 void *context)
{
	FILE *maps = fopen(intern_printf("/proc/%" PRIu64 "/maps", pid), "re");
	struct mapped mapped = { pid };
	char *line = NULL;
	size_t room = 0;

	if (!maps)
		return false;
	while (getline(&line, &room, maps) > 0)
		if (parse_line(str_of(line), &mapped))
			visit(context, &mapped);
	free(line);
	fclose(maps);
	return true;
}

const char *mapped_plain_path(const struct mapped *mapped)
{
	struct str path = text_bytes(mapped->path);

	return str_chop(&path, DELETED_MARK) ? intern(path) : mapped->path;
}

static bool leads_to(const char *path, const struct mapped *mapped, struct held_file *file)
{
	struct held_file tried = { .path = path };

	tried.fd = open_regular(path, &tried.info);
	if (tried.fd >= 0 && tried.info.st_ino == mapped->inode)
		*file = tried;
	else
		mapped_let_go(tried);
	return file->fd >= 0;
}

/* Only root may use map_files. Others reach a deleted program, but no deleted library. */
struct held_file mapped_hold(const struct mapped *mapped)
{
	const char *process = intern_printf("/proc/%" PRIu64, mapped->pid);
	struct held_file file = { -1 };

	if (!mapped->inode ||
	    leads_to(intern_printf("%s/root%s", process, mapped->path), mapped, &file) ||
	    leads_to(intern_printf("%s/map_files/%" PRIx64 "-%" PRIx64, process, mapped->start,
				   mapped->end),
		     mapped, &file) ||
	    leads_to(path_join(process, "exe"), mapped, &file))
		return file;
	/* The process may have ended. */
	leads_to(mapped->path, mapped, &file);
	return file;
}

void mapped_let_go(struct held_file file)
{
	if (file.fd >= 0)
		close(file.fd);
}

void mapped_mark_if_changed(struct mapped *mapped, uint64_t time)
{
	const struct held_file file = mapped_hold(mapped);
	double age = ((double)clock_ns() - (double)time) / 1e9;
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	/* A change in the future is that of a file server whose clock is ahead. */
	if (is_later_by(0, now, file.info.st_ctim) && !is_later_by(age, now, file.info.st_ctim))
		mapped->path = intern_printf("%s" DELETED_MARK, mapped_plain_path(mapped));
	mapped_let_go(file);
}

bool mapped_is_in_place(const struct mapped *mapped, const struct stat *info)
{
	return path_leads_to(mapped_plain_path(mapped), info);
}

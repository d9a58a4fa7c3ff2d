#include "common/binary/mapped.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/sysmacros.h>

#include "common/io/path.h"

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

static bool leads_to(const char *path, const struct mapped *mapped, struct stat *info)
{
	return stat(path, info) == 0 && info->st_ino == mapped->inode;
}

/* Only root may use map_files. Others reach a deleted program, but no deleted library. */
const char *mapped_find(const struct mapped *mapped, struct stat *info)
{
	const char *process = intern_printf("/proc/%" PRIu64, mapped->pid), *path;

	if (!mapped->inode)
		return NULL;
	if (leads_to(path = intern_printf("%s/root%s", process, mapped->path), mapped, info) ||
	    leads_to(path = intern_printf("%s/map_files/%" PRIx64 "-%" PRIx64, process,
					  mapped->start, mapped->end),
		     mapped, info) ||
	    leads_to(path = path_join(process, "exe"), mapped, info))
		return path;
	/* The process may have ended. */
	return leads_to(mapped->path, mapped, info) ? mapped->path : NULL;
}

bool mapped_is_in_place(const struct mapped *mapped, const struct stat *info)
{
	struct stat now;

	return stat(mapped_plain_path(mapped), &now) == 0 && now.st_ino == info->st_ino &&
	       now.st_dev == info->st_dev;
}

#include "common/stream/recorded.h"

#include <errno.h>
#include <unistd.h>

#include "common/base/cursor.h"
#include "common/base/msg.h"
#include "common/stream/rows.h"

const char *const mark_names[MARK_COUNT][2] = {
	[MARK_BLOCKED] = { WAITING_NAME, BLOCKED_NAME },
	[MARK_RUNNABLE] = { WAITING_NAME, RUNNABLE_NAME },
	[MARK_NO_STACK] = { UNRECORDED_NAME, NO_STACK_NAME },
	[MARK_SYSTEM_CALL] = { "[kernel]", "[system call]" },
	[MARK_UNSAMPLED] = { UNRECORDED_NAME, UNSAMPLED_NAME },
	[MARK_KERNEL_TIME] = { UNRECORDED_NAME, "[kernel time]" },
	[MARK_SHORT_THREADS] = { UNRECORDED_NAME, "[short threads]" },
	[MARK_HIDDEN] = { UNRECORDED_NAME, "[hidden program]" },
	[MARK_LOST] = { UNRECORDED_NAME, "[lost samples]" },
};

static bool is_replaceable(const char *path)
{
	const char *head = replacement_head(path);

	return !head || str_starts(text_bytes(head), "PERFILE2") ||
	       str_starts(text_bytes(head), "# callgrind format") ||
	       str_starts(text_bytes(head), "hotlines\t1\nmeta\tformat\theapsample\n") ||
	       str_starts(text_bytes(head), "hotlines\t1\nmeta\tformat\truntimesample\n");
}

static int check_replaceable(const char *name)
{
	if (replacement_head(name) && access(name, R_OK) < 0)
		return msg_error("%s: exists and cannot be read: %s; choose another name for the "
				 "new recording, or remove it",
				 name, strerror(errno));
	return is_replaceable(name) ? 0
				    : msg_error("%s: exists and is not a recording; choose another "
						"name for the new one, or remove it",
						name);
}

int recorded_open(struct replacement *file, const char *name)
{
	return check_replaceable(name) < 0 ? -1 : replacement_open(file, name);
}

const char *recorded_previous(const char *path)
{
	return intern_printf("%s.old", path);
}

bool recorded_is_whole(const char *path)
{
	enum { DATA_SIZE_WORD = 6 };
	struct str head = text_bytes(replacement_head(path));

	return head.len && (!str_starts(head, "PERFILE2") || word_at(head, DATA_SIZE_WORD));
}

int recorded_keep(const struct replacement *file)
{
	const char *previous = file->path ? recorded_previous(file->path) : NULL;

	if (!previous)
		return 0;
	/* The recorded command may have made a file of that name. */
	if (check_replaceable(file->name) < 0)
		return -1;
	/* Even call chains tell more than other users need to know. */
	return replacement_keep(file, 0600,
				replacement_head(file->path) && is_replaceable(previous) ? previous
											 : NULL);
}

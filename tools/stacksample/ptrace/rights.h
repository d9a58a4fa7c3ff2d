/* The programs that would not be themselves under ptrace. */
#pragma once

#include "common/base/intern.h"

struct objection {
	const char *why;   /* as a clause that follows the program's name; NULL if there is none */
	bool loses_rights; /* a traced exec does not give it those of its file */
};

struct objection rights_objection(const char *path);
/* For a process that stands at the end of such an exec: makes it exec again once it is let go. */
void rights_restore(uint32_t pid);

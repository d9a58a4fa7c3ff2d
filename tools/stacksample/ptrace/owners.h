/* Whom a thread waits for, where its futex says so: in glibc's mutex and pthread_join. */
#pragma once

#include "tools/stacksample/stacks.h"

/* The recorded thread that holds the mutex now, or that is being joined; or NULL. */
const struct task *owner_of_wait(const struct tasks *tasks, const struct task *task,
				 const struct standstill *where);

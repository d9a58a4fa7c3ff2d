/* The source that stops running threads with ptrace. It needs no privilege, and sees system calls.
 */
#pragma once

#include "tools/stacksample/session.h"

extern const struct source ptrace_source;

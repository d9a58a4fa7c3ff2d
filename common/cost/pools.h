/* Threads that do the same job, as their names tell. */
#pragma once

#include "common/base/intern.h"

/* What a pool's threads share: "pool-*-thread-*" for "pool-1-thread-7". The name may be NULL. */
const char *pool_name(const char *thread_name);

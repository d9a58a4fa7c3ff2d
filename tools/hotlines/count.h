/* --count: recording every instruction of a command with valgrind's callgrind. */
#pragma once

#include "plan.h"

/* The recorder leaves the counts of all the command's processes in the file `data`. */
void count_plan(struct stage *recorder, const char *data, const struct strings *command);
/* Returns 0, or -1 after a message if valgrind is missing. */
int count_check(void);

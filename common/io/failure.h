/* One fault gives one message, however many stages follow the one that failed. */
#pragma once

#include <stdbool.h>

/* Tells the next stage, if it reads our pipe, that the cause of the failure has been printed. */
void failure_mark(void);
bool failure_was_reported(int fd);

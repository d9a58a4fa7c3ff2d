/*
 * Who wakes the recorded threads. A timer or an exit does so outside any of them, so the kernel is
 * asked for every wake-up on every CPU. Only those of recorded threads are kept, and of a waker
 * that is not recorded, only its kind.
 */
#pragma once

#include "rings.h"
#include "tools/stacksample/session.h"

/* Call it before any thread is followed. Without the right to, it leaves a warning. */
void wakeups_start(struct session *session, struct rings *rings);
/* Takes one record of LANE_WAKEUPS. */
void wakeups_take(struct session *session, struct str record);
/* A thread wakes those that wait for its end after the record of its exit. */
void wakeups_note_exit(struct moment at);
void wakeups_stop(struct session *session);

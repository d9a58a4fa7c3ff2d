/*
 * A stop takes microseconds to reach another CPU, and a thread that ends a system call in that time
 * stops there: frequent calls would get the samples of all the code between them. So a thread of
 * ours on that CPU, its holder, is woken at each tick by the CPU's own timer. That pushes the
 * traced thread aside wherever it is, and keeps it there until it has been asked to stop.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Asks for this CPU to be held at the ticks to come, for a while. True if the last tick was to hold
 * it too. */
bool holders_want(uint64_t cpu);
/* No CPU is wanted any more. */
void holders_dismiss(void);
/* Before the tracer sleeps: keeps holders from holding the CPU on which it will wake. */
void holders_spare_tracer(void);
/* At a tick: returns when the CPUs are held, or a little later if one is not. */
void holders_await(void);
/* Lets the CPUs go until the tick that is `due` next. */
void holders_release(uint64_t due);

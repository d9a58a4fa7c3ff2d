/* Names for kernel code that has no vmlinux, and the place of one that has. */
#pragma once

#include "batch.h"

/* Gives a kernel or a module its names from kallsyms, if it has no others, or says why not. */
void kernel_name(struct batch *batch, struct job *job);
void kernel_align(struct job *job);

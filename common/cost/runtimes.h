/* The runtimes whose own sampler knows their programs' lines. A runtime is a row of runtimes.c. */
#pragma once

#include "common/base/intern.h"
#include "common/cost/ecosystems.h"

/* What a recording measures. */
enum mode { MODE_CPU, MODE_WALL, MODE_MEMORY, MODES };

struct runtime {
	const char *name;    /* as runtimesample --runtime takes it */
	const char *sampler; /* as people call it */
	text_list programs;  /* patterns for the names of its executables and libraries */
	text_list launchers; /* the names of shell scripts that do little but start it */
	const char *needs;   /* a program that must be on PATH, or NULL */
	const char *install; /* how to get that */
	bool has_mode[MODES];
	const char *no_attach; /* why a running process cannot be sampled, or NULL */
	const char *advice;    /* for a native recording: how to get the program's lines */
};

/* Ends with a zeroed one. */
extern const struct runtime runtimes[];

/* These return NULL if there is none. */
const struct runtime *runtime_named(const char *name);
const struct runtime *runtime_of_program(const char *path);
const struct runtime *runtime_of_process(uint64_t pid);

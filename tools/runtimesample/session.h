/* One recording, and what each runtime's sampler does for it. */
#pragma once

#include <sys/types.h>

#include "common/cost/runtimes.h"
#include "common/io/out.h"
#include "common/proc/program.h"

struct session {
	const struct runtime *runtime;
	const struct sampler *sampler;
	enum mode mode;
	uint64_t freq;
	bool may_stop;      /* no other tracer holds the threads, so the sampler may stop them */
	pid_t attached;     /* or 0 */
	const char *folder; /* for the samplers' files, which are named PID-TID-ANYTHING.ENDING */
};

/* How a sampler's samples are found for a moment of a thread. */
enum timing {
	TIMING_STRETCHES, /* each lasts from its time on, by the monotonic clock */
	TIMING_MOMENTS,   /* each has a time of day, and is only taken in generated code */
	TIMING_ORDER,     /* they have only an order */
};

/* All but `prepare` may be NULL. Those that return int give 0, or -1 after a message. */
struct sampler {
	const char *runtime, *ending, *reader;
	uint64_t freq; /* unless another is given */
	enum timing timing;
	int (*prepare)(const struct session *session);
	/* Called often while `root` and its descendants run. */
	void (*watch)(const struct session *session, pid_t root);
	void (*interrupt)(const struct session *session);
	void (*finish)(const struct session *session);
	/* From when it sampled that process, by the monotonic clock. */
	uint64_t (*since)(uint64_t pid);
};

extern const struct sampler node_sampler, python_sampler, java_sampler;

/* Starts a program, which Ctrl-C does not reach. `argv` ends in NULL. Returns its pid, or -1. */
pid_t helper_start(const char *const *argv, int output, int errors);
/* The same, and waits for it. True if it succeeded. */
bool helper_run(const char *const *argv, int output, int errors);
/* Creates a file in the session's folder. Returns its descriptor, or -1. */
int session_create(const struct session *session, const char *name);

/* For a sampler that takes whole milliseconds. */
static inline uint64_t session_period_ms(const struct session *session)
{
	return MAX(1000 / session->freq, 1);
}

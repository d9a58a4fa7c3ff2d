/*
 * The rows of the stream, one struct for each kind; hotlines-tsv(5) says what they mean and
 * schema.c where their columns are. Every string is interned (intern.h). A column that holds an id
 * is a pointer to the row with that id. `extra` is the trailing columns that this version does
 * not know, as written.
 */
#pragma once

#include "common/base/intern.h"

#define FORMAT_VERSION 1
#define UNKNOWN_NAME "[unknown]"
#define OTHER_NAME "[other]"
/* The DSO of the frames of folded stacks, which do not say what binary they are in. */
#define FOLDED_NAME "[folded]"
/* The same for the frames of speedscope's and the Firefox Profiler's files, and of a JVM. */
#define PROFILE_NAME "[profile]"
#define JVM_NAME "[jvm]"
#define IDLE_NAME "(idle)"
/* The event of --wall; the DSO and the leaves of its waits; and the same for what no sample shows.
 */
#define WALL_NAME "wall"
#define WAITING_NAME "[waiting]"
#define BLOCKED_NAME "[blocked]"
#define RUNNABLE_NAME "[runnable]"
#define UNRECORDED_NAME "[unrecorded]"
#define NO_STACK_NAME "[no stack]"
#define UNSAMPLED_NAME "[unsampled]"
/* The event of --critical, and the label that says how many threads ran during a sample of it. */
#define CRITICAL_NAME "critical"
#define BUSY_LABEL "busy_cores"
/* The sample type in which our pprof export says how many samples lie behind its other values. */
#define SAMPLE_COUNT_TYPE "sample_count"
#define ANONYMOUS_NAME "(anonymous)"

enum {
	STACK_MAX_FRAMES = 1 << 15,
	INLINE_MAX_DEPTH = 1 << 10,
	SOURCE_MAX_BYTES = 256 << 20,
	JSON_MAX_BYTES = 256 << 20,
	EMBED_MAX_BYTES = 8 << 20 /* even with every byte escaped, it fits on a line */
};

/* In pipeline order. */
enum stage {
	STAGE_READER,
	STAGE_ADDRCOLLECT,
	STAGE_SYMBATCH,
	STAGE_WAITCHAIN,
	STAGE_PERIODAGG,
	STAGE_SRCANNOT,
	STAGE_ASMANNOT,
	STAGE_LOOPANNOT,
	STAGE_OPTANNOT,
	STAGE_PERIODDIFF,
	STAGE_WRITER,
};

/* Every kind of row, with its struct and the name of its list in a loaded profile. */
#define EACH_ROW_KIND(X)                                                                           \
	X(ROW_META, meta, metas)                                                                   \
	X(ROW_EVENT, event, events)                                                                \
	X(ROW_THREAD, thread, threads)                                                             \
	X(ROW_LABEL, label, labels)                                                                \
	X(ROW_DSO, dso, dsos)                                                                      \
	X(ROW_SYM, sym, syms)                                                                      \
	X(ROW_BRANCH, taken_branch, branches)                                                      \
	X(ROW_ARC, arc, arcs)                                                                      \
	X(ROW_USAGE, usage, usages)                                                                \
	X(ROW_WAKE, wake, no_wakes)                                                                \
	X(ROW_SAMPLE, sample, no_samples)                                                          \
	X(ROW_RUN, repeat, runs)                                                                   \
	X(ROW_ADDR, addr, addrs)                                                                   \
	X(ROW_STACK, stack, stacks)                                                                \
	X(ROW_BIN, bin, bins)                                                                      \
	X(ROW_FUNC, func, funcs)                                                                   \
	X(ROW_LOC, loc, locs)                                                                      \
	X(ROW_EMBED, embed, embeds)                                                                \
	X(ROW_CAUSE, cause, causes)                                                                \
	X(ROW_SELECT, select, selects)                                                             \
	X(ROW_MEMBER, member, members)                                                             \
	X(ROW_OWN, own, owns)                                                                      \
	X(ROW_GUESS, guess, guesses)                                                               \
	X(ROW_POOL, thread_pool, pools)                                                            \
	X(ROW_TOTAL, total, totals)                                                                \
	X(ROW_BYDSO, bydso, bydso)                                                                 \
	X(ROW_BYFILE, byfile, byfile)                                                              \
	X(ROW_BYFUNC, byfunc, byfunc)                                                              \
	X(ROW_BYDEF, byfunc, bydef)                                                                \
	X(ROW_BYLINE, byline, byline)                                                              \
	X(ROW_BYSPOT, byspot, byspot)                                                              \
	X(ROW_BYOWN, byline, byown)                                                                \
	X(ROW_BYVIA, byvia, byvia)                                                                 \
	X(ROW_BYCALL, bycall, bycall)                                                              \
	X(ROW_BYADDR, byaddr, byaddr)                                                              \
	X(ROW_BYTHREAD, bythread, bythread)                                                        \
	X(ROW_BYPOOL, bypool, bypool)                                                              \
	X(ROW_BYCAUSE, bycause, bycause)                                                           \
	X(ROW_STALL, stall, stalls)                                                                \
	X(ROW_FOCUS, focus, foci)                                                                  \
	X(ROW_INSIDE, inside, insides)                                                             \
	X(ROW_EDGE, edge, edges)                                                                   \
	X(ROW_UNFRAMED, unframed, unframed)                                                        \
	X(ROW_GAP, gap, gaps)                                                                      \
	X(ROW_FILE, file, files)                                                                   \
	X(ROW_EXTENT, extent, extents)                                                             \
	X(ROW_SRC, src, srcs)                                                                      \
	X(ROW_BUILT, built, builts)                                                                \
	X(ROW_SITE, site, sites)                                                                   \
	X(ROW_INSN, insn, insns)                                                                   \
	X(ROW_LOOP, loop, loops)                                                                   \
	X(ROW_SPAN, loop_span, spans)                                                              \
	X(ROW_HIDDEN, hidden, hiddens)                                                             \
	X(ROW_REMARK, remark, remarks)                                                             \
	X(ROW_DIFFALL, diffall, diffall)                                                           \
	X(ROW_DIFFUSAGE, diffusage, diffusage)                                                     \
	X(ROW_DIFFFUNC, delta, difffunc)                                                           \
	X(ROW_DIFFLINE, delta, diffline)                                                           \
	X(ROW_DIFFOWN, delta, diffown)                                                             \
	X(ROW_DIFFCALL, diffcall, diffcall)                                                        \
	X(ROW_DIFFSRC, diffsrc, diffsrc)

#define KIND_ALONE(kind, row, list) kind,

enum row_kind {
	EACH_ROW_KIND(KIND_ALONE) ROW_KINDS,
	ROW_HEADER = ROW_KINDS,
	ROW_END,
	ROW_OTHER, /* a comment, or a kind that this version does not know */
};

/* Starts every row that defines an id. `index` is its place among the rows of its kind. */
struct key {
	uint64_t id;
	uint32_t index;
};

struct meta {
	const char *key, *value, *extra;
};

/* What an event's periods are an amount of. It is unstated only in a row that is not migrated. */
enum measure { MEASURE_UNSTATED, MEASURE_CPU, MEASURE_ELAPSED, MEASURE_MEMORY, MEASURE_COUNT };

/* What the counts of an event's samples are worth, to tell how much of a change is chance. */
enum counting {
	COUNTS_SAMPLED,
	COUNTS_EXACT,   /* every occurrence was counted, so each count is its period */
	COUNTS_UNKNOWN, /* the profile does not say how many samples lie behind its values */
};

enum event_waits { WAITS_UNTOLD, WAITS_APART };
enum event_rank { RANK_FOLLOWS, RANK_LEADS };

/* event.h answers what reports ask of one. */
struct event {
	struct key key; /* an event goes by its name: only the index is used */
	const char *name, *unit;
	uint64_t interval;
	enum measure measure;
	enum counting counts;
	enum event_waits waits;
	enum event_rank rank;
	const char *extra;
};

/* One of several repeats of an experiment. */
struct repeat {
	struct key key;
	const char *name, *extra;
};

struct thread {
	struct key key;
	uint64_t pid, tid;
	const char *name, *host;
	const struct repeat *run; /* or NULL; a sample belongs to a run through its thread */
	const char *extra;
	const struct label *labels; /* not a column: the last of its label rows */
};

/* The unit of a label whose value is a number of nothing in particular. */
#define PLAIN_NUMBER_UNIT "number"

/* A label of a thread row's samples. A thread has one row for each set of labels. */
struct label {
	const struct thread *thread;
	const char *key, *value;
	const char *unit; /* NULL if the value is text */
	const char *extra;
	const struct label *previous; /* not a column: of the same thread row */
};

/* Loops over the labels of a thread row, which may be NULL. */
#define label_each(item, row)                                                                      \
	for (const struct label *item = (row) ? (row)->labels : NULL; item; item = item->previous)

/* What the addresses of a DSO are. */
enum address_kind {
	ADDRESS_OFFSET, /* file offsets */
	ADDRESS_VADDR,  /* the file's virtual addresses */
	ADDRESS_KERNEL, /* offsets from the symbol `anchor` */
	ADDRESS_MODULE, /* offsets from where the module was loaded */
	ADDRESS_JIT,    /* run-time addresses in one process */
	ADDRESS_NAMED,  /* keys of sym rows, from perf script text */
	ADDRESS_SCRIPT, /* keys of sym rows, from a JavaScript profile */
	ADDRESS_NONE,   /* run-time addresses in no mapping */
	ADDRESS_IMAGE,  /* virtual addresses, less that of the file's first segment */
};

struct dso {
	struct key key;
	const char *path, *build_id;
	enum address_kind addresses;
	const char *anchor;
	const char *file; /* where a kernel module was, since its path is only its name */
	const char *extra;
	/* Not columns. */
	const struct bin *bin; /* the latest bin row for this DSO */
	bool own;              /* it holds some of the user's own source */
	bool left_out;         /* by --dso */
};

/* Its functions are no code, but names for parts of wall-clock time. */
static inline bool dso_names_time(const struct dso *dso)
{
	return text_is(dso->path, WAITING_NAME) || text_is(dso->path, UNRECORDED_NAME);
}

/* It stands for whatever binaries a profile of names came from. */
static inline bool dso_is_unnamed(const struct dso *dso)
{
	return text_is(dso->path, FOLDED_NAME) || text_is(dso->path, PROFILE_NAME) ||
	       text_is(dso->path, JVM_NAME);
}

/* As the size of a named frame: its `printed` is the file offset of its instruction. */
enum { SYM_AT_FILE_OFFSET = 1 };

struct sym {
	const struct dso *dso;
	uint64_t start, size;
	const char *name;
	uint64_t line, column, running_line; /* where the function starts, and the line that ran */
	uint64_t depth, offset, printed;     /* for ADDRESS_NAMED */
	const char *file, *running_file;     /* for ADDRESS_NAMED: of line, and of running_line */
	const char *extra;
};

/* A taken branch, after which the code ran straight on to the branch at `until`. */
struct taken_branch {
	const struct dso *dso;
	uint64_t from, to, until; /* `from` is NONE if it is in another DSO, `until` if not known */
	uint64_t count;
	const char *extra;
};

/* An inner call is made while another of the same function is open. */
enum nesting { NESTING_OUTERMOST, NESTING_INNER };

/* What an address cost within a function: by itself, or in its calls of another. */
struct arc {
	const struct event *event;
	uint64_t period;
	const struct dso *dso;
	uint64_t address;
	uint64_t caller,
		callee;       /* keys of functions; `callee` is NONE for the address's own cost */
	uint64_t target;      /* the address called, in the DSO of the callee; or NONE */
	enum nesting nesting; /* of the caller */
	const struct thread *thread;
	const char *extra;
};

/* What a recorded command took, by the kernel's own account. Times are in nanoseconds. */
struct usage {
	const struct thread *thread; /* ties it to its run */
	uint64_t elapsed, queued;    /* `queued` is by how much waiting for a CPU delayed its end */
	uint64_t user, system;
	uint64_t peak; /* resident bytes, of its largest process */
	const char *extra;
};

/* What ended a wait. WAKER_OWNER instead names whose mutex or exit the wait was for.
 * Recordings hold these numbers. */
enum waker {
	WAKER_UNKNOWN,
	WAKER_THREAD,
	WAKER_OWNER,
	WAKER_TIMER,
	WAKER_DISK,
	WAKER_NETWORK,
	WAKER_INTERRUPT,
	WAKER_OUTSIDE,
	WAKER_ALARM,   /* a timer's signal */
	WAKER_CREATOR, /* no wait: the thread was made then */
};

struct wake {
	uint64_t time, pid, tid;
	enum waker by;
	uint64_t waker_pid, waker_tid; /* NONE unless it is a recorded thread */
	const struct thread *thread;   /* or NULL; ties the woken thread to its run */
	const char *extra;
};

struct addr {
	struct key key;
	const struct dso *dso;
	uint64_t address;
	const char *extra;
	struct loc *loc; /* not a column: the innermost loc row of this address */
};

struct stack {
	struct key key;
	uint32_t leaf; /* its node in the stack tree */
	const char *extra;
};

/* Why cost could not be followed to a line of text. */
enum reason {
	REASON_NONE,
	REASON_NO_MAPPING,
	REASON_NO_BINARY,
	REASON_OTHER_BUILD,
	REASON_TOO_LARGE,
	REASON_NO_LINE_TABLE,
	REASON_HELPER_FAILED,
	REASON_NO_LINE,
	REASON_NO_OFFSET,
	REASON_NO_SOURCE_MAP,
	REASON_MINIFIED,
	REASON_NO_SOURCE,
	REASON_AMBIGUOUS_SOURCE,
	REASON_PAST_END,
	REASON_NO_CODE,
	REASON_FOLDED,
	REASON_NO_DWO,
	REASON_NO_STACK,
	REASON_UNSAMPLED,
	REASON_KERNEL_TIME,
	REASON_SHORT_THREADS,
	REASON_HIDDEN_PROGRAM,
	REASON_LOST_SAMPLES,
};

/* These are causes of CPU time that no sample covers. */
static inline bool reason_is_unsampled(enum reason reason)
{
	return reason >= REASON_UNSAMPLED && reason <= REASON_LOST_SAMPLES;
}

/* These doubt the function, and leave the line. */
static inline bool reason_has_line(enum reason reason)
{
	return reason == REASON_FOLDED || reason == REASON_NO_DWO;
}

struct bin {
	const struct dso *dso;
	const char *binary, *debug;
	enum reason reason;
	const char *advice, *build_id, *extra;
};

/* Whose code a function is. */
enum owner { OWNER_LIBRARY, OWNER_USER, OWNER_KERNEL, OWNER_IDLE, OWNER_WAITING, OWNER_UNKNOWN };

struct func {
	struct key key;
	const struct dso *dso;
	const char *name, *file;
	uint64_t line, entry;
	uint64_t column;   /* only where functions share a line: in minified code */
	const char *scope; /* the namespace that `name` lacks, if the debug information has one */
	const char *extra;
	/* Not columns. */
	const struct func *definition; /* the member that stands for all: see decisions.h */
	bool has_other_names;          /* it does so for members that are named otherwise */
	enum owner owner;
	const char *shown;    /* kept by shown_name */
	const char *spinning; /* see contention_in */
};

NAMED_VEC(funcs, const struct func *);

/* Whether the code at an address has set up a frame pointer. */
enum framing { FRAMING_UNKNOWN, FRAMING_KEPT, FRAMING_OMITTED };

/* Whether the instruction at an address, or the one before it, is one that threads meet at. */
enum sync { SYNC_NONE, SYNC_LOCKED, SYNC_PAUSE };

struct loc {
	struct addr *addr;
	uint64_t depth;
	const char *function, *file;
	uint64_t line, column;
	const struct func *func;
	uint64_t vaddr;
	enum reason reason;
	enum framing framing;
	const char *calls; /* the function that the instruction calls directly */
	enum sync sync;
	const char *extra;
	/* Not columns. */
	struct loc *outer; /* where this one was inlined */
	bool own;          /* it is a line of the user's own code */
	uint32_t index;    /* among the loc rows */
};

/* Loops over an address's inline chain, innermost first. */
#define loc_each(item, address)                                                                    \
	for (const struct loc *item = (address)->loc; item; item = item->outer)

/* A source file that a source map carries. */
struct embed {
	const char *file, *text, *extra;
};

enum cause_state { CAUSE_RUNNING, CAUSE_BLOCKED, CAUSE_RUNNABLE, CAUSE_OUTSIDE };
enum outsider {
	OUTSIDER_NONE,
	OUTSIDER_TIMER,
	OUTSIDER_DISK,
	OUTSIDER_NETWORK,
	OUTSIDER_INTERRUPT,
	OUTSIDER_PROCESS,
};

/* What stood at the end of a wait's chain of wakers. */
struct cause {
	struct key key;
	enum cause_state state;
	const struct stack *stack;   /* NULL if it is outside */
	const struct thread *thread; /* the same */
	enum outsider what;          /* what ended the last wait of the chain, if no thread did */
};

struct select {
	const char *option, *value;
};

struct member {
	const struct func *func, *definition;
	enum owner owner;
};

/* A source file of the user's own, in one DSO. */
struct own {
	const char *file;
	const struct dso *dso;
};

/* A source file whose owner is in doubt, and the folder that was taken for the user's. */
struct guess {
	const char *file, *folder;
};

struct amount {
	uint64_t period, count;
};

struct total {
	const struct event *event;
	struct amount selected, all;
};

/* Starts every cost row. */
struct cost {
	const struct event *event;
	struct amount self, inlined, total;
};

struct bydso {
	struct cost cost;
	const char *path;
	const struct dso *dso;
};

struct byfile {
	struct cost cost;
	const char *file;
};

/* Both byfunc and bydef. */
struct byfunc {
	struct cost cost;
	const char *function, *dso_path, *file;
	uint64_t line;
	const struct func *func;
};

/* Both byline and byown. */
struct byline {
	struct cost cost;
	const char *file;
	uint64_t line;
};

struct byspot {
	struct cost cost;
	const char *file;
	uint64_t line;
	const char *function, *dso_path;
	const struct func *func;
};

/* A part of an own line's cost: the function that the line calls, and where that ends up. */
struct byvia {
	struct cost cost;
	const char *file;
	uint64_t line, column;
	const char *callee_name, *end_name;
	const struct func *callee, *end;
	uint64_t locked, spinning; /* parts of its period; NONE in an older stream */
};

enum call_kind { CALL_CALLED, CALL_INLINED };

struct bycall {
	struct cost cost;
	const char *file;
	uint64_t line;
	const char *caller_name, *callee_name;
	enum call_kind how;
	const struct func *caller, *callee;
	const char *through; /* the function between the two that the stack lacks, or NULL */
};

struct byaddr {
	struct cost cost;
	const char *dso_path;
	uint64_t address;
	const char *function;
	const struct addr *addr;
	const struct func *func;
};

enum pool_role { POOL_MAIN, POOL_WORKING, POOL_WAITING };

/* Where several processes ran, the first threads of those of one program form a pool. */
enum pool_members { MEMBERS_THREADS, MEMBERS_PROCESSES };

struct thread_pool {
	struct key key;
	const char *name;
	uint64_t threads;
	enum pool_role role;
	enum pool_members members;
};

struct bythread {
	struct cost cost;
	const char *name;
	uint64_t pid, tid;
	const struct thread *thread;
	const struct thread_pool *pool;
	uint64_t waiting; /* of its period */
};

enum activity { STATE_RUNNING, STATE_BLOCKED, STATE_RUNNABLE };

/* A pool's cost on one own line, in one state. */
struct bypool {
	struct cost cost;
	const char *file;
	uint64_t line;
	enum activity state;
	const char *end_name;
	const struct thread_pool *pool;
	const struct func *end;
	uint64_t busy; /* on the critical path, the time that all threads ran meanwhile; or NONE */
};

/* Those after the first are the states of a cause, in their order. */
enum blame_state { BLAME_UNKNOWN, BLAME_RUNNING, BLAME_BLOCKED, BLAME_RUNNABLE, BLAME_OUTSIDE };

/* A cause, put down to its own line. */
struct blame {
	const char *file;
	uint64_t line;
	enum blame_state state;
	enum outsider what;
	const char *thread;   /* its name */
	const char *function; /* where it was, if it has no own line */
};

/* An idle wait is for work, or for the end of another's work, so it delays nothing itself. */
enum wait_kind { WAIT_OTHER, WAIT_LOCK, WAIT_IDLE };

/* The part of a pool's blocked time on one own line that has one cause. */
struct bycause {
	struct cost cost;
	const char *file;
	uint64_t line;
	struct blame cause;
	enum wait_kind kind;
	const char *function; /* in which it waits, if it has no own line */
	const struct thread_pool *pool;
};

enum standing { STANDING_OUT, STANDING_USUAL, STANDING_IDLE };

/* One wait, or one burst of work between two. */
struct stall {
	enum activity state;
	uint64_t start, length, pid, tid;
	const char *file;
	uint64_t line;
	const char *function, *thread;
	const char *range; /* for --time */
	enum standing standing;
	uint64_t count, median, longest; /* of all on its line in that state */
	struct blame cause;              /* of its largest part */
	uint64_t cause_period, cause_pid, cause_tid;
};

struct gap {
	struct cost cost;
	enum reason reason;
	const char *subject, *advice;
	enum stage stage;
	const struct dso *dso;
};

/* The function that the last focus names; for a line, the function that holds it, and callees. */
enum focus_role { FOCUS_FUNCTION, FOCUS_HOLDER, FOCUS_CALLEE };

struct focus {
	struct cost cost;
	enum focus_role role;
	const char *function, *file;
	uint64_t line; /* the holder's focused line; otherwise the first line */
	const struct func *func;
};

/* A line's cost from the end of the path inward. Only what has no line names its function. */
struct inside {
	struct cost cost;
	const char *file;
	uint64_t line;
	const struct func *func;
};

/* A call of the focused function, a call from the focused line, or one further inward. */
enum edge_role { EDGE_INTO, EDGE_FROM, EDGE_INSIDE };

struct edge {
	struct bycall call;
	enum edge_role role;
};

struct unframed {
	const struct event *event;
	struct amount amount;
	const char *path;
	const struct dso *dso;
};

enum file_state {
	FILE_OK,
	FILE_VERIFIED,
	FILE_NEWER,
	FILE_SHORT,
	FILE_DIFFERS,
	FILE_MISSING,
	FILE_REBUILT,
	FILE_SHIFTED,
	FILE_EDITED
};

struct file {
	const char *file, *found;
	enum file_state state;
	const char *relative; /* to the root that it was found below */
};

struct extent {
	const struct func *func;
	const char *file;
	uint64_t first, last;
};

struct src {
	struct cost cost;
	const char *file;
	uint64_t line;
	const char *text;
};

enum optimization { OPTIMIZATION_UNKNOWN, OPTIMIZATION_ON, OPTIMIZATION_OFF };

/* The hot functions of one of the user's binaries that were compiled alike. */
struct built {
	struct cost cost;
	const char *path;
	const char *compiler, *version; /* gcc, clang, rustc or go */
	enum optimization optimization;
	const char *instrumentation; /* of the whole binary: a sanitizer, or coverage */
	const struct dso *dso;
};

/* An inlined call: `function` was inlined at file:line, itself inside `outer`. */
struct site {
	struct key key;
	const struct site *outer;
	const char *function, *file;
	uint64_t line;
};

enum insn_returns { RETURNS_MAYBE, RETURNS_NEVER };

struct insn {
	struct cost cost;
	const char *dso_path, *function;
	uint64_t vaddr;
	const char *file;
	uint64_t line;
	const char *text;
	uint64_t target;
	const struct site *site;
	const char *callee;
	const struct func *func;
	enum insn_returns returns; /* of a call */
};

/* Which of the loops that the compiler made of one source loop this is. */
enum loop_part { PART_WHOLE, PART_VECTOR, PART_REMAINDER, PART_COPY };
/* Those after the first have no width in bits. */
enum loop_vectors { VECTORS_FIXED, VECTORS_SCALABLE, VECTORS_TILES };

/* One loop of machine code, which goes by `func` and `header`. A number not known is NONE. */
struct loop {
	struct cost cost;
	const char *file;
	uint64_t first, last;
	const char *function;
	uint64_t depth, vector_bits, instructions;
	const struct func *func;
	uint64_t header, outer; /* addresses: of its way in, and that of the loop around it */
	enum loop_part part;
	uint64_t group;           /* a header that all parts of one source loop share */
	const char *inlined_from; /* the library function whose loop it is, or NULL */
	uint64_t divisions, square_roots, calls, atomics, spills;
	uint64_t entries, iterations; /* from branch records */
	uint64_t sums; /* floating-point sums that it carries, adding one value at a time */
	enum loop_vectors vectors;
};

/* The instructions from `first` to `last`, whose innermost loop is that of `header`. */
struct loop_span {
	const struct func *func;
	uint64_t header, first, last;
};

/* An indirect jump, which may hide loops of its function. */
struct hidden {
	const char *function;
	uint64_t vaddr;
	const char *file;
	uint64_t line;
	const struct func *func;
};

enum remark_verdict { REMARK_NOTE, REMARK_DONE, REMARK_MISSED };
enum remark_kind { REMARK_OTHER, REMARK_VECTORIZE, REMARK_INLINE };
/* Whether a remark fits the recorded build. */
enum remark_fit { FIT_UNKNOWN, FIT_YES, FIT_NO };

struct remark {
	const char *file;
	uint64_t line, column;
	enum remark_verdict verdict;
	const char *pass, *text, *function;
	enum remark_kind kind;
	enum remark_fit fit;
};

enum verdict { VERDICT_NOISE, VERDICT_GREW, VERDICT_SHRANK };
enum basis { BASIS_PERIOD, BASIS_SHARE };
enum pairing { PAIRING_NONE, PAIRING_SAME, PAIRING_EDITED, PAIRING_ADDED, PAIRING_REMOVED };

/* Starts every row of a diff. By share, `change` is in periods scaled to the old total. */
struct change {
	const struct event *event;
	int64_t change;
	enum verdict verdict;
	struct amount old, new; /* with repeated runs, these and the change are per run */
	/* The change without what the machine's load explains, and the half-width of its interval.
	 */
	int64_t adjusted;
	uint64_t margin; /* NONE in a stream that is too old to have these two */
};

/* What became of the program as a whole. It is unknown by share, and under a doubt. */
enum diff_outcome {
	OUTCOME_UNKNOWN,
	OUTCOME_UNCHANGED,
	OUTCOME_SLOWER,
	OUTCOME_FASTER,
	OUTCOME_LARGER,
	OUTCOME_SMALLER
};
/* Why there is no outcome. */
enum diff_doubt { DOUBT_NONE, DOUBT_LINES, DOUBT_LOST, DOUBT_LENGTHS, DOUBT_SYMBOLS };

struct diffall {
	struct change change;
	enum basis by;
	enum diff_outcome outcome; /* by `adjusted` and `margin` */
	uint64_t old_runs, new_runs;
	/* The least growth that would have shown: of one line, and of all lines alike. */
	uint64_t unseen_in_line, unseen_everywhere;
	uint64_t assumed_spread; /* between runs, in percent; NONE if it was measured */
	enum diff_doubt doubt;
};

/* What the two commands took, a run. The figures of a side without usage rows are NONE. */
struct diffusage {
	struct usage old, new;
	/* Of elapsed time. The margin is NONE if that was not judged. */
	enum verdict verdict;
	int64_t adjusted; /* without what waiting for a CPU explains */
	uint64_t margin;
};

/* difffunc, diffline and diffown. The change is that of self. */
struct delta {
	struct change change;
	int64_t total_change;
	uint64_t old_total, new_total;
	const char *function, *dso_path, *file;
	uint64_t old_line, new_line;
	enum pairing pairing;
	const char *text, *old_text;
	const char *shown; /* the function as reports name it; NULL in an older stream */
};

/* The cost of one callee of an own line. */
struct diffcall {
	struct change change;
	const char *file;
	uint64_t old_line, new_line;
	const char *callee;
};

/*
 * A line of the focused function, sampled or not. These come in source order, a removed line where
 * it stood. The change is that of the line with its calls.
 */
struct diffsrc {
	struct change change;
	uint64_t old_self, new_self;
	const char *function, *file; /* the function as shown */
	uint64_t old_line, new_line;
	enum pairing pairing;
	const char *text, *old_text; /* with their indentation; old_text only if it was edited */
};

/* A sample can weigh nothing, and the later pieces of a JavaScript sample count as none. */
static inline bool amount_any(struct amount amount)
{
	return amount.period || amount.count;
}

static inline void amount_add(struct amount *sum, struct amount more)
{
	sum->period += more.period;
	sum->count += more.count;
}

static inline void add_short_of_none(uint64_t *sum, uint64_t more)
{
	*sum += MIN(more, NONE - 1 - *sum);
}

static inline double percent(uint64_t part, uint64_t whole)
{
	return whole ? 100 * (double)part / (double)whole : 0;
}

static inline bool total_is_partial(const struct total *total)
{
	return total->selected.period != total->all.period ||
	       total->selected.count != total->all.count;
}

static inline const struct loc *loc_outermost(const struct loc *loc)
{
	while (loc->outer)
		loc = loc->outer;
	return loc;
}

#include "advice.h"

#include <inttypes.h>
#include <sys/utsname.h>

#include "common/cost/facts.h"
#include "common/cost/origin.h"
#include "common/cost/runtimes.h"
#include "common/io/path.h"
#include "doubts.h"
#include "packages.h"

/* A system-wide recording from another machine lacks hundreds of binaries. */
enum { WARNINGS_SHOWN = 10 };

static void set(struct bin *bin, enum reason reason, const char *advice)
{
	bin->reason = reason;
	bin->advice = intern_text(advice);
}

static void judge_missing(struct job *job)
{
	const struct dso *dso = job->image.dso;
	const struct found *files = &job->image.files;
	const char *id = dso->build_id ? intern_printf(" (build id %s)", dso->build_id) : "";

	if (files->debug)
		set(&job->bin, REASON_NO_BINARY,
		    intern_printf("%s holds only debug information; put the binary itself below a "
				  "--sym-dir too",
				  files->debug->path));
	else if (files->other_build)
		set(&job->bin, REASON_OTHER_BUILD,
		    intern_printf("%s has another %s than the recording; give the folder of the "
				  "recorded build%s with --sym-dir, or record again",
				  files->other_build, dso->build_id ? "build id" : "architecture",
				  id));
	else if (!dso->build_id && str_ends(str_of(dso->path), DELETED_MARK))
		set(&job->bin, REASON_NO_BINARY,
		    "the file was replaced or removed as it ran; give the folder of the old build, "
		    "under the same name, with --sym-dir");
	else if (dso_is_kernel(dso))
		set(&job->bin, REASON_NO_BINARY,
		    "for lines, install the recorded kernel's debug package or give its vmlinux's "
		    "folder with --sym-dir");
	else if (text_is(dso->path, OWN_VDSO))
		set(&job->bin, REASON_NO_BINARY,
		    "the vdso is another kernel's; run symbatch on the recorded machine");
	else
		set(&job->bin, REASON_NO_BINARY,
		    intern_printf("the binary was not found; give the folder that holds %s%s with "
				  "--sym-dir, or the recorded machine's root with --symfs",
				  path_file_name(dso->path), id));
}

/* Every binary is at hand where the recording was made, and a stream needs none of them. */
static void advise_if_moved(const struct batch *batch, struct job *job)
{
	const char *host = profile_meta(&batch->profile, "host");
	struct utsname here;

	if (host && *host && uname(&here) == 0 && strcmp(host, here.nodename) != 0)
		set(&job->bin, job->bin.reason,
		    intern_printf("recorded on %s: run hotlines --format tsv >saved.tsv there, and "
				  "report on saved.tsv; otherwise, %s",
				  host, job->bin.advice));
}

static void judge_without_lines(struct job *job)
{
	const struct binary *code = job->image.files.code;
	const char *path = job->image.dso->path;

	if (text_is(path, OWN_VDSO) || dso_is_kernel(job->image.dso))
		set(&job->bin, REASON_NO_LINE_TABLE, "install the recorded kernel's debug package");
	else if (runtime_of_program(path))
		set(&job->bin, REASON_NO_LINE_TABLE, runtime_of_program(path)->advice);
	else if (code && code->debug_link)
		set(&job->bin, REASON_NO_LINE_TABLE,
		    intern_printf(
			    "its debug information is in a separate file; install the debug "
			    "package (Debian: PACKAGE-dbgsym or PACKAGE-dbg, where dpkg -S %s "
			    "names PACKAGE), give that file's folder with --sym-dir, or use "
			    "--debuginfod",
			    path_file_name(path)));
	else if (dso_is_system(job->image.dso) || dso_is_runtime(job->image.dso))
		set(&job->bin, REASON_NO_LINE_TABLE,
		    intern_printf("%s came without debug information; for its lines, use a build "
				  "with -g, or --debuginfod",
				  path_file_name(path)));
	else
		set(&job->bin, REASON_NO_LINE_TABLE,
		    "compile it with -g (Cargo.toml: debug = true under [profile.release]) and do "
		    "not strip it, or give the folder of an unstripped copy with --sym-dir");
}

static const char *advice_for_jit(const struct batch *batch)
{
	vec_each_ptr(dso, &batch->profile.dsos)
		if (dso_is_runtime(dso) && runtime_of_program(dso->path))
			return intern_printf(
				"JIT code has names only, from perf-PID.map (--perf-map FILE); %s",
				runtime_of_program(dso->path)->advice);
	return "JIT code has names only, from perf-PID.map (node --perf-basic-prof; "
	       "--perf-map FILE); for lines, record with -k 1 and run perf inject --jit";
}

void advice_judge(const struct batch *batch, struct job *job)
{
	const struct dso *dso = job->image.dso;
	const struct found *files = &job->image.files;
	const struct binary *lines = image_lines(&job->image);

	if (dso_names_time(dso))
		return;
	if (dso->addresses == ADDRESS_JIT)
		set(&job->bin, REASON_NO_LINE_TABLE, advice_for_jit(batch));
	else if (text_is(dso->path, FOLDED_NAME))
		set(&job->bin, REASON_NO_LINE_TABLE,
		    "these folded stacks name only the function; for lines, give the recording "
		    "that they were made from, or have the profiler write lines");
	else if (dso_is_unnamed(dso))
		set(&job->bin, REASON_NO_LINE_TABLE,
		    "the profile names only the function here; native and generated code has no "
		    "lines in it, nor has code compiled without them");
	else if (!dso_has_file(dso))
		set(&job->bin, REASON_NO_MAPPING,
		    "these addresses are in no recorded mapping; if they are callers, record with "
		    "--call-graph dwarf; if the kernel's, record as root");
	else if (!files->code && (!files->debug || dso->addresses == ADDRESS_OFFSET))
		judge_missing(job);
	else if (!lines)
		judge_without_lines(job);
	else if (batch->max_size && (uint64_t)lines->info.st_size > batch->max_size)
		set(&job->bin, REASON_TOO_LARGE,
		    intern_printf("%s has %" PRIu64
				  " bytes, more than --max-size allows; raise that limit",
				  lines->path, (uint64_t)lines->info.st_size));
	if ((job->bin.reason == REASON_NO_BINARY && !dso_is_kernel(dso)) ||
	    job->bin.reason == REASON_OTHER_BUILD)
		advise_if_moved(batch, job);
}

void advice_name_package(struct batch *batch, struct job *job)
{
	const struct dso *dso = job->image.dso;
	const char *package;

	if (job->bin.reason != REASON_NO_LINE_TABLE || !job->bin.binary || job->keeps_old_bin ||
	    !(dso_is_system(dso) || dso_is_packaged(dso)) ||
	    !weights_matter(&batch->weights, job, REASON_NONE) ||
	    !(package = debug_package_of(job->bin.binary)))
		return;
	job->bin.advice = intern_printf("apt install %s, or use --debuginfod", package);
	row_write(&batch->out, ROW_BIN, &job->bin);
}

/* Without offsets, the binary would add nothing to perf script's text. */
static bool has_offsets(const struct job *job)
{
	return vec_any(keyed, &job->keyed, keyed->syms.at[0]->offset != NONE);
}

static void warn_of_doubt(struct batch *batch, const struct job *job, enum reason reason)
{
	const char *warning = doubts_warning(job, reason);

	if (warning && weights_matter(&batch->weights, job, reason))
		msg_warn("%s: %s", job->image.dso->path, warning);
}

void advice_warn(struct batch *batch, const struct job *job)
{
	const struct dso *dso = job->image.dso;
	const char *failure = job->answers.len ? symbolizer_failure(job->symbolizer) : NULL;
	const bool binary_would_help = job->bin.reason != REASON_NO_BINARY ||
				       dso->addresses != ADDRESS_NAMED || has_offsets(job);

	if (failure)
		msg_warn("%s: %s, so its cost has no lines; try another --symbolizer or a longer "
			 "--timeout",
			 dso->path, failure);
	else if (job->answers.len && job->symbolizer->gnu &&
		 binary_section(job->image.files.debug, ".debug_addr", &(GElf_Shdr){ 0 }))
		msg_warn("%s: addr2line can miss inlined calls in split DWARF and in clang's DWARF "
			 "5; use llvm-symbolizer, or compile with -gdwarf-4",
			 dso->path);
	else if (job->other_build)
		msg_warn("%s: its symbols do not fit the text, so it is another build; give the "
			 "recorded one's folder with --sym-dir",
			 job->bin.debug);
	else if (job_lacks_binary(job) && binary_would_help && !job->unchanged &&
		 weights_matter(&batch->weights, job, REASON_NONE) &&
		 ++batch->warnings <= WARNINGS_SHOWN)
		msg_warn("%s: %s", dso->path, job->bin.advice);
	warn_of_doubt(batch, job, REASON_FOLDED);
	warn_of_doubt(batch, job, REASON_NO_DWO);
}

void advice_finish(const struct batch *batch)
{
	if (batch->warnings > WARNINGS_SHOWN)
		msg_warn("%zu more binaries could not be used; grep ^bin lists them all",
			 batch->warnings - WARNINGS_SHOWN);
}

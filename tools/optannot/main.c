/* optannot: add what the compiler said of the sampled code. */
#include <sys/stat.h>

#include "common/binary/filetree.h"
#include "common/cost/load.h"
#include "common/io/cli.h"
#include "join.h"
#include "reader.h"
#include "stages.h"

/* False after a warning. */
static bool read_file(struct join *join, const char *path, bool is_named)
{
	struct input in;
	struct stat info = { 0 };
	bool is_sound;

	join->listener.seen = 0;
	if (input_open(&in, path) < 0)
		return false;
	if (fstat(in.fd, &info) < 0 || !S_ISREG(info.st_mode))
		info.st_mtim = (struct timespec){ 0 };
	join_begin_file(join, path);
	is_sound = read_remarks(&in, is_named, &join->listener);
	join_end_file(join, info.st_mtim);
	input_close(&in);
	return is_sound;
}

static bool read_folder(struct join *join, const char *path)
{
	struct filetree tree = { 0 };
	bool is_sound = true, has_remarks = false;

	filetree_walk(&tree, &(struct strings){ &path, 1 });
	vec_each(file, &tree.files) {
		is_sound &= read_file(join, file->path, false);
		has_remarks |= join->listener.seen > 0;
	}
	filetree_release(&tree);
	if (!has_remarks)
		msg_warn("%s: no file below it holds remarks; " HOW_TO_GET_REMARKS, path);
	return is_sound && has_remarks;
}

static void add_remarks(const struct profile *profile, struct strings remarks, struct out *out)
{
	struct join join = { 0 };
	bool is_sound = true;
	struct stat info;

	join_prepare(&join, profile);
	vec_each(path, &remarks) {
		if (stat(*path, &info) == 0 && S_ISDIR(info.st_mode))
			is_sound &= read_folder(&join, *path);
		else
			is_sound &= read_file(&join, *path, true);
	}
	stages_settle(&join.kept, &join.sampled, &join.linked);
	if (is_sound && !join.kept.len)
		msg_warn("no remark is about a loop or a hot call of the sampled code; check that "
			 "they come from this build, made with -g and -O2 or above (for rustc, "
			 "-Ccodegen-units=1 too)");
	kept_write(&join.kept, profile, out);
}

static int annotate(struct strings paths, struct strings remarks, struct out *out)
{
	const struct load load = { STAGE_OPTANNOT, out, .unused = BREAKDOWNS & ~KIND(ROW_BYCALL),
				   .activity = "reading remarks" };
	struct profile profile = { 0 };

	if (profile_load(&profile, paths, &load) < 0)
		return -1;
	add_remarks(&profile, remarks, out);
	return stream_finish(out);
}

int main(int argc, char **argv)
{
	struct strings remarks = { 0 };
	const struct option_spec options[] = {
		{ "remarks", "PATH", "a build log, YAML records, or a folder; may be repeated",
		  OPTION_LIST, &remarks },
		{ 0 },
	};
	const struct tool tool = {
		"optannot",
		"[STREAM]",
		"Add the compiler's remarks on the sampled loops and calls.",
		"periodagg run.tsv | srcannot | optannot --remarks build.log | grep ^remark",
		schema_describe(STAGE_OPTANNOT),
		options
	};
	struct strings paths = cli_parse(&tool, argc, argv);
	struct out out = out_to_stdout();

	if (!remarks.len)
		cli_usage_error("--remarks PATH is needed");
	vec_each(path, &remarks)
		if (text_is(*path, "-"))
			cli_usage_error(
				"--remarks: standard input is for the stream, so name a file");
	return cli_status(annotate(paths, remarks, &out));
}

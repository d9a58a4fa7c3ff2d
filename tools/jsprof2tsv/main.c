/* jsprof2tsv: a JavaScript profile to sample rows. */
#include "common/io/cli.h"
#include "common/io/progress.h"
#include "common/stream/profile_file.h"
#include "layouts.h"
#include "rows.h"

static int check_format(const struct profile_file *file)
{
	const char *name = file->input.name;

	if (file->format == FORMAT_EMPTY)
		return msg_error(
			"%s: the input is empty; profile again, and let the program exit normally",
			name);
	if (file->format == FORMAT_UTF16)
		return msg_error("%s: " UTF16_FAULT, name);
	if (file->format != FORMAT_JSON && file->format != FORMAT_TEXT)
		return msg_error(
			"%s: not a JavaScript profile; give a native recording to perf-dump2tsv",
			name);
	return 0;
}

static int convert(struct profile_file *file, struct out *out)
{
	struct trees trees = { 0 };

	progress_begin("reading", NULL);
	if (check_format(file) < 0 || trees_parse(&trees, file) < 0)
		return -1;
	vec_each_ptr(tree, &trees)
		tree_write(tree, file, out);
	return 0;
}

int main(int argc, char **argv)
{
	const struct option_spec options[] = { { 0 } };
	const struct tool tool = {
		"jsprof2tsv",
		"[PROFILE]...",
		"Turn a JavaScript profile (.cpuprofile, .heapprofile, trace, JavaScriptCore) into "
		"sample "
		"rows.",
		"jsprof2tsv app.cpuprofile | addrcollect | symbatch | periodagg | srcannot | "
		"totext",
		schema_describe(STAGE_READER),
		options
	};

	return cli_status(profile_files_convert(cli_parse(&tool, argc, argv), convert));
}

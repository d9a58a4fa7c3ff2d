/* The reader of folded stacks, whatever the input looks like. */
#include "tools/prof2tsv/folded.h"

#include "harness.h"

static int folded_main(int argc, char **argv)
{
	struct out out = out_to_stdout();
	struct profile_file file;
	int rc = profile_file_open(&file, argv[argc - 1]) < 0 ? -1 : folded_convert(&file, &out);

	profile_file_close(&file);
	return rc;
}

void fuzz(struct str input)
{
	run_tool(folded_main, NULL, input);
}

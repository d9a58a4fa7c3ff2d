/* The parsers of what jfr prints: its metadata, JSON and text, with a form feed between them. */
#include "harness.h"
#include "tools/prof2tsv/jfr_rows.h"

static struct str printed;

static int jfr_main(int argc, char **argv)
{
	int (*const passes[])(struct jfr *, struct input *) = { jfr_read_metadata, jfr_read_values,
								jfr_read_stacks };
	struct jfr jfr = { argv[argc - 1] };
	struct out out = out_to_stdout();

	for (size_t i = 0; i < COUNT_OF(passes); i++) {
		struct input part = input_borrow(-1, jfr.name);

		buf_str(&part.buf, str_cut(&printed, '\f'));
		part.at_end = true;
		if (passes[i](&jfr, &part) < 0)
			return 1;
	}
	jfr_write(&jfr, &out);
	return 0;
}

void fuzz(struct str input)
{
	printed = input;
	run_tool(jfr_main, NULL, input);
}

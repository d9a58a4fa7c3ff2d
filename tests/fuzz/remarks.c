/* Build logs and YAML records, joined to a profile of one function and a library's loop in it. */
#include "harness.h"
#include "tools/optannot/join.h"
#include "tools/optannot/reader.h"

static long read_input(void *context, char *to, size_t room)
{
	struct str *rest = context, piece = str_first(*rest, room);

	if (piece.len)
		memcpy(to, piece.at, piece.len);
	*rest = str_from(*rest, piece.len);
	return (long)piece.len;
}

static void fill(struct profile *profile)
{
	const char *file = intern_text("/app/remarks.c"),
		   *header = intern_text("/usr/include/sum.h");
	struct func *outer =
		profile_put(profile, ROW_FUNC,
			    &(struct func){ .name = intern_text("walk"), .file = file, .line = 1 });
	struct func *inner = profile_put(
		profile, ROW_FUNC,
		&(struct func){ .name = intern_text("step"), .file = header, .line = 1 });
	struct loc *caller =
		arena_copy(&profile->arena,
			   &(struct loc){ .file = file, .line = 99, .func = outer, .own = true },
			   sizeof(*caller));
	struct loc *callee = arena_copy(
		&profile->arena,
		&(struct loc){ .file = header, .line = 99, .func = inner, .outer = caller },
		sizeof(*callee));

	vec_add(&profile->locs, caller);
	vec_add(&profile->locs, callee);
	profile_put(profile, ROW_FILE, &(struct file){ file });
	profile_put(profile, ROW_SRC,
		    &(struct src){ .file = file, .line = 9, .text = intern_text("\tfor (;;) {}") });
}

void fuzz(struct str input)
{
	struct input in = {
		.name = "input", .borrowed = true, .read = read_input, .context = &input
	};
	struct out out = out_to_stdout();
	struct profile profile = { 0 };
	struct join join = { 0 };

	fill(&profile);
	join_prepare(&join, &profile);
	join_begin_file(&join, in.name);
	read_remarks(&in, true, &join.listener);
	join_end_file(&join, (struct timespec){ 0 });
	kept_write(&join.kept, &profile, &out);
	input_close(&in);
}

#include "place.h"

#include "common/cost/own.h"

/* "do {", "for (;;) {" and declarations have no code, so a loop may start above its code. */
enum { LINES_WITHOUT_CODE = 8 };

struct spot {
	const char *file; /* NULL if there is no line */
	uint64_t line;
	const struct site *call; /* the inlined call on that line which holds the instruction */
};

NAMED_VEC(insns, const struct insn *);

struct placer placer_for(const struct profile *profile)
{
	struct placer placer = { profile };

	vec_each_ptr(src, &profile->srcs)
		group_of(&placer.texts, KEY(src->file, src->line), src->text);
	return placer;
}

static struct str line_text(const struct placer *placer, const char *file, uint64_t line)
{
	const char **text = group_find(&placer->texts, KEY(file, line));

	return str_of(text ? text_or(*text, "") : "");
}

/* The instruction's line as seen from one inlined call, or from the function if that is NULL. */
static struct spot spot_in(const struct site *frame, const struct insn *insn)
{
	struct spot spot = { insn->file, insn->line };

	for (const struct site *site = insn->site; site != frame; site = site->outer) {
		if (!site)
			return (struct spot){ 0 };
		spot = (struct spot){ site->file, site->line, site };
	}
	return spot.line == NONE ? (struct spot){ 0 } : spot;
}

/* The branches that repeat the loop or leave it. Other code may have been moved in from anywhere.
 */
static struct insns find_tests(const struct flow *flow, const struct natural_loop *loop)
{
	struct insns tests = { 0 };

	for (int any = 0; any <= 1 && !tests.len; any++)
		vec_each_ptr(block, &loop->blocks)
			vec_each_ptr(next, &block->next)
				if (block_last(flow, block)->file &&
				    block_last(flow, block)->line != NONE &&
				    (any || (block->transfer == BRANCHES && block->loop == loop &&
					     (next == loop->header || !loop_holds(loop, next)))))
					vec_add(&tests, block_last(flow, block));
	return tests;
}

/* The innermost call that holds all the tests; if that is a library's, the own code around it. */
static const struct site *find_frame(const struct profile *profile, const struct insns *tests)
{
	const struct site *common = tests->at[0]->site;

	vec_each_ptr(test, tests)
		while (common && !spot_in(common, test).file)
			common = common->outer;
	for (const struct site *frame = common;; frame = frame->outer) {
		if (file_is_own(profile, spot_in(frame, tests->at[0]).file))
			return frame;
		if (!frame)
			return common;
	}
}

static bool starts_loop(struct str text)
{
	struct str word = { text.at, 0 };

	while (word.len < text.len && is_word(text.at[word.len]))
		word.len++;
	return str_any(str_is, word, LIST("for", "while", "do", "loop"));
}

/*
 * A test may be a break, or the end of a do: go out by indentation to the statement around it, but
 * no higher than the loop's code. NONE if there is none.
 */
static uint64_t statement_around(const struct placer *placer, struct spot test, uint64_t lowest,
				 bool is_taken)
{
	size_t limit = SIZE_MAX;

	for (uint64_t line = test.line; line && line + LINES_WITHOUT_CODE >= lowest; line--) {
		struct str whole = line_text(placer, test.file, line), text = str_trim_start(whole);
		size_t indent = whole.len - text.len;

		if (!whole.len && line == test.line)
			break;
		if (!text.len || text.at[0] == '#' || str_ends(text, ":") || indent >= limit)
			continue;
		if (starts_loop(text) && !(is_taken && line == test.line))
			return line;
		if (!indent)
			break;
		limit = indent + (text.at[0] == '}' || text.at[0] == '{');
	}
	return NONE;
}

static bool nested_loop_starts_at(const struct natural_loop *loop, uint64_t line)
{
	return vec_any_ptr(block, &loop->blocks,
			   block->loop != loop && block->loop->frame == loop->frame &&
				   block->loop->row.first == line &&
				   !block->loop->row.inlined_from);
}

/* The lines of a loop's code. */
struct reach {
	uint64_t lowest, highest;
	uint64_t statement; /* the first of them that starts a loop, or NONE */
	bool all_in_call;   /* in the inlined call that holds the test */
};

static struct reach find_reach(const struct placer *placer, const struct flow *flow,
			       const struct natural_loop *loop, struct spot test)
{
	struct reach reach = { test.line, test.line, NONE, test.call != NULL };

	vec_each_ptr(block, &loop->blocks) {
		for (uint32_t i = block->first; i < block->end; i++) {
			struct spot spot = spot_in(loop->frame, flow->code.at[i]);

			if (spot.file != test.file)
				continue;
			reach.lowest = MIN(reach.lowest, spot.line);
			reach.highest = MAX(reach.highest, spot.line);
			reach.all_in_call &= spot.call == test.call;
			if (block->loop == loop && spot.line < MIN(test.line, reach.statement) &&
			    starts_loop(str_trim_start(line_text(placer, spot.file, spot.line))))
				reach.statement = spot.line;
		}
	}
	return reach;
}

static uint64_t first_line(const struct placer *placer, const struct natural_loop *loop,
			   struct spot test, struct reach reach)
{
	uint64_t line = statement_around(placer, test, reach.lowest, false);

	if (line == NONE)
		return MIN(reach.statement, test.line);
	/* The test may be a nested loop's, which skips it or ends both. */
	while (nested_loop_starts_at(loop, line)) {
		uint64_t around = statement_around(placer, (struct spot){ test.file, line },
						   reach.lowest, true);

		if (around == NONE)
			break;
		line = around;
	}
	return line;
}

static void find_lines(const struct placer *placer, const struct flow *flow,
		       struct natural_loop *loop, struct spot test)
{
	struct reach reach = find_reach(placer, flow, loop, test);

	loop->row.file = test.file;
	loop->row.first = reach.all_in_call ? test.line : first_line(placer, loop, test, reach);
	loop->row.last = reach.highest;
	loop->row.inlined_from = reach.all_in_call ? test.call->function : NULL;
}

void place_loop(const struct placer *placer, const struct flow *flow, struct natural_loop *loop)
{
	struct insns tests = find_tests(flow, loop);
	struct spot first = { 0 };

	loop->row.first = loop->row.last = NONE;
	if (!tests.len)
		return;
	loop->frame = find_frame(placer->profile, &tests);
	vec_each_ptr(test, &tests) {
		struct spot spot = spot_in(loop->frame, test);

		if (!first.file || (spot.file == first.file && spot.line < first.line))
			first = spot;
	}
	if (first.file)
		find_lines(placer, flow, loop, first);
	vec_release(&tests);
}

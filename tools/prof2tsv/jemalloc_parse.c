#include "jemalloc_parse.h"

#include "common/base/group.h"
#include "common/base/msg.h"
#include "common/stream/profile_file.h"
#include "common/stream/rows.h"

#define CURE "; the file is cut or damaged, so copy or dump it again"
#define fault(in, ...) msg_error_at((in)->name, (in)->line, __VA_ARGS__)

enum { TEXT_MAX_BYTES = 1 << 30 };

struct parser {
	struct heap *heap;
	struct input *in;
	bool has_header, lacks_figures, in_mappings;
};

static bool skip_mark(struct str *text, const char *mark)
{
	*text = str_trim_start(*text);
	if (!str_skip(text, mark))
		return false;
	*text = str_trim_start(*text);
	return true;
}

static bool take_figures(struct str *text, struct heap_figures *figures)
{
	return str_take_dec(text, &figures->blocks) && skip_mark(text, ":") &&
	       str_take_dec(text, &figures->bytes);
}

/* "BLOCKS: BYTES [BLOCKS: BYTES]". Before the first stack they are sums, which have a bias. */
static int read_figures(struct parser *parser, struct str text)
{
	struct heap_figures figures[HEAP_SCOPES];

	if (!take_figures(&text, &figures[HEAP_LIVE]) || !skip_mark(&text, "[") ||
	    !take_figures(&text, &figures[HEAP_EVER]) || !skip_mark(&text, "]") || text.len)
		return fault(parser->in, "the figures are not BLOCKS: BYTES [BLOCKS: BYTES]" CURE);
	if (!parser->heap->stacks.len)
		return 0;
	if (!parser->lacks_figures)
		return fault(parser->in, "these figures have no stack" CURE);
	memcpy(vec_last(&parser->heap->stacks)->figures, figures, sizeof(figures));
	parser->lacks_figures = false;
	return 0;
}

static int read_stack(struct parser *parser, struct str text)
{
	struct heap *heap = parser->heap;
	struct heap_stack stack = { heap->addresses.len };

	for (uint64_t address; text.len; text = str_trim_start(text)) {
		if (!str_take_hex(&text, &address))
			return fault(parser->in, "'%.*s' is not an address" CURE, STR_SHOWN(text));
		if (++stack.depth > STACK_MAX_FRAMES)
			return fault(parser->in, "the stack passes the limit of %d frames" CURE,
				     STACK_MAX_FRAMES);
		vec_add(&heap->addresses, address);
	}
	vec_add(&heap->stacks, stack);
	parser->lacks_figures = true;
	return 0;
}

/* A line of /proc/PID/maps: "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
static int read_mapping(struct parser *parser, struct str line)
{
	struct str text = line, range = str_cut(&text, ' '), permissions = str_cut(&text, ' ');
	struct heap_mapping mapping;

	if (!str_to_hex(str_cut(&range, '-'), &mapping.start) || !str_to_hex(range, &mapping.end) ||
	    !str_to_hex(str_cut(&text, ' '), &mapping.offset))
		return fault(parser->in, "'%.*s' is not a mapping" CURE, STR_SHOWN(line));
	str_cut(&text, ' ');
	str_cut(&text, ' ');
	text = str_trim_start(text);
	if (!str_has(permissions, "x") || !str_starts(text, "/"))
		return 0;
	mapping.path = intern(text);
	vec_add(&parser->heap->mappings, mapping);
	return 0;
}

/* One thread's part of the figures, or the "f:" line of one live block. */
static bool is_detail(struct str line)
{
	uint64_t thread;

	return str_starts(line, "f:") ||
	       (str_skip(&line, "t") && str_take_dec(&line, &thread) && str_starts(line, ":"));
}

static int read_header(struct parser *parser, struct str interval)
{
	if (parser->has_header)
		return fault(parser->in, "a second profile starts here; give each in its own file");
	parser->has_header = true;
	if (!str_to_dec(interval, &parser->heap->interval))
		return fault(parser->in, "'%.*s' is not a number of bytes" CURE,
			     STR_SHOWN(interval));
	return 0;
}

static int read_line(struct parser *parser, struct str line)
{
	if (input_offset(parser->in) > TEXT_MAX_BYTES)
		return fault(parser->in,
			     "the text passes the limit of 1 GiB; dump it without prof_accum");
	if (str_skip(&line, JEMALLOC_MARK))
		return read_header(parser, line);
	if (!line.len || is_detail(line))
		return 0;
	if (parser->in_mappings)
		return read_mapping(parser, line);
	if (skip_mark(&line, "t*:"))
		return read_figures(parser, line);
	if (parser->lacks_figures)
		return fault(parser->in, "the stack above lacks its figures" CURE);
	if (skip_mark(&line, "@"))
		return read_stack(parser, line);
	if (!str_is(line, "MAPPED_LIBRARIES:"))
		return fault(parser->in, "'%.*s' is not of jemalloc's format" CURE,
			     STR_SHOWN(line));
	parser->in_mappings = true;
	return 0;
}

int jemalloc_parse(struct heap *heap, struct input *in)
{
	struct parser parser = { heap, in };
	struct str line;
	int rc;

	while ((rc = input_line(in, &line)) > 0)
		if (read_line(&parser, str_trim(line)) < 0)
			return -1;
	if (rc < 0)
		return -1;
	if (!parser.in_mappings)
		return fault(in,
			     "the profile ends before MAPPED_LIBRARIES; copy it again, or dump it "
			     "where the program can read /proc");
	vec_rank(mapping, &heap->mappings, mapping->start);
	return 0;
}

/* --format cpuprofile and cpuprofile-legacy. */
#include <inttypes.h>
#include <math.h>

#include "calltree.h"
#include "common/io/url.h"
#include "formats.h"

struct writer {
	struct json *json;
	const struct calltree *tree;
	struct numbering scripts;
};

/* `first` is the number of a file's first line and column: 0 today, 1 in the legacy layout. */
static void write_frame(struct writer *writer, const struct node *node, int first)
{
	struct json *json = writer->json;

	json_text(json, "functionName", text_is(node->name, ANONYMOUS_NAME) ? "" : node->name);
	json_raw(json, "scriptId", "\"%u\"",
		 node->file ? numbering_intern(&writer->scripts, (uintptr_t)node->file) + 1 : 0);
	json_text(json, "url", node->file ? path_to_url(node->file) : "");
	json_raw(json, "lineNumber", "%" PRId64, (int64_t)(node->line - 1 + (uint64_t)first));
	json_raw(json, "columnNumber", "%" PRId64, (int64_t)(node->column - 1 + (uint64_t)first));
}

static void write_hits(struct json *json, const struct node *node)
{
	json_number(json, "hitCount", node->hits);
	if (!node->ticks.len)
		return;
	json_open(json, "positionTicks", '[');
	vec_each(tick, &node->ticks)
		json_raw(json, NULL, "{\"line\":%" PRIu64 ",\"ticks\":%" PRIu64 "}", tick->line,
			 tick->count);
	json_close(json, ']');
}

static void open_node(struct json *json, uint32_t index)
{
	json_open_row(json);
	json_number(json, "id", index + 1);
}

static void write_flat(struct writer *writer)
{
	const struct node *nodes = writer->tree->nodes.at;
	const struct call_node *links = writer->tree->links.nodes.at;
	struct json *json = writer->json;

	json_open(json, "nodes", '[');
	for (uint32_t i = 0; i < writer->tree->nodes.len; i++) {
		open_node(json, i);
		json_open(json, "callFrame", '{');
		write_frame(writer, &nodes[i], 0);
		json_close(json, '}');
		write_hits(json, &nodes[i]);
		json_open(json, "children", '[');
		for (uint32_t child = links[i].first_child; child;
		     child = links[child].next_sibling)
			json_number(json, NULL, child + 1);
		json_close(json, ']');
		json_close(json, '}');
	}
	json_close(json, ']');
}

/* Without recursion, since stacks can be very deep. */
static void write_nested(struct writer *writer)
{
	const struct node *nodes = writer->tree->nodes.at;
	const struct call_node *links = writer->tree->links.nodes.at;
	struct json *json = writer->json;
	uint32_t at = 0;

	json_open(json, "head", '{');
	json_number(json, "id", 1);
	for (;;) {
		uint32_t next = links[at].first_child;

		write_frame(writer, &nodes[at], 1);
		write_hits(json, &nodes[at]);
		json_open(json, "children", '[');
		for (; !next; at = links[at].parent) {
			json_close(json, ']');
			json_close(json, '}');
			if (!at)
				return;
			next = links[at].next_sibling;
		}
		open_node(json, at = next);
	}
}

/* The legacy layout has its bounds in seconds and its samples in microseconds. Readers multiply
 * the bounds back, and speedscope refuses a sample that then falls outside by a rounding error. */
static void write_legacy_bounds(struct json *json, uint64_t first, uint64_t last)
{
	double start = (double)first / 1e6, end = (double)last / 1e6;

	while (start * 1e6 > (double)first)
		start = nextafter(start, 0);
	while (end * 1e6 < (double)last)
		end = nextafter(end, INFINITY);
	json_raw(json, "startTime", "%.17g", start);
	json_raw(json, "endTime", "%.17g", end);
}

static void write_samples(struct json *json, const struct calltree *tree, bool legacy)
{
	uint64_t start = tree->samples.len ? tree->samples.at[0].microseconds : 0, last = start;

	json_break(json);
	json_open(json, "samples", '[');
	vec_each(leaf, &tree->samples)
		json_number(json, NULL, leaf->node + 1);
	json_close(json, ']');
	json_break(json);
	json_open(json, legacy ? "timestamps" : "timeDeltas", '[');
	vec_each(leaf, &tree->samples) {
		json_number(json, NULL, leaf->microseconds - (legacy ? 0 : last));
		last = leaf->microseconds;
	}
	json_close(json, ']');
	json_break(json);
	if (legacy) {
		write_legacy_bounds(json, start, last);
	} else {
		json_number(json, "startTime", start);
		json_number(json, "endTime", last);
	}
}

int write_cpuprofile(struct json *json, const struct profile *profile, struct timeline *timeline,
		     bool legacy)
{
	struct calltree tree = { 0 };
	struct writer writer = { json, &tree };

	if (calltree_build(&tree, profile, timeline) < 0)
		return -1;
	json_open(json, NULL, '{');
	(legacy ? write_nested : write_flat)(&writer);
	write_samples(json, &tree, legacy);
	json_close(json, '}');
	return 0;
}

#include "heapprofile.h"

struct reader {
	struct tree *tree;
	struct numbering ids;
	VEC(uint64_t) samples; /* by the index of a node's id */
	double bytes, bytes_without_file;
};

bool is_heapprofile(const struct json_value *root)
{
	return json_member(json_member(root, "head"), "selfSize");
}

static uint64_t *samples_of(struct reader *reader, const struct json_value *value)
{
	int64_t id = -1;
	uint32_t index;

	read_scaled(value, 1, &id);
	index = numbering_intern(&reader->ids, (uint64_t)id);
	vec_extend(&reader->samples, index + 1);
	return &reader->samples.at[index];
}

/* V8 asks a script for its name only when the profile ends, and may have collected it by then. */
static bool lost_its_file(const struct node *node, const struct json_value *frame)
{
	int64_t script;

	return !node->url && read_scaled(json_member(frame, "scriptId"), 1, &script) && script;
}

/* JSON_NESTING_MAX bounds this recursion. */
static int read_node(struct reader *reader, const struct json_value *object, uint32_t parent)
{
	const struct json_value *children = json_member(object, "children"),
				*frame = json_member(object, "callFrame"),
				*id = json_member(object, "id");
	uint32_t node = tree_add(reader->tree, frame, parent, 0);
	int64_t bytes;

	if (!json_is(frame, JSON_OBJECT) ||
	    !read_scaled(json_member(object, "selfSize"), 1, &bytes) || bytes < 0)
		return tree_error(reader->tree, intern_printf("node %g", json_as_number(id)),
				  "it has no callFrame, or its selfSize is missing, negative or "
				  "out of range");
	if (bytes) {
		uint64_t samples = *samples_of(reader, id);

		vec_add(&reader->tree->holdings,
			(struct holding){ { (uint64_t)bytes, MAX(samples, 1) }, node });
		reader->bytes += (double)bytes;
		if (lost_its_file(&reader->tree->nodes.at[node], frame))
			reader->bytes_without_file += (double)bytes;
	}
	for (size_t i = 0; i < json_length(children); i++)
		if (read_node(reader, json_item(children, i), node) < 0)
			return -1;
	return 0;
}

/*
 * The bytes are each node's selfSize, as in DevTools. The list of samples only says how many stand
 * behind that estimate: old versions omit it, and V8 may list samples of nodes that it left out.
 */
int heapprofile_read(struct tree *tree, const struct json_value *root)
{
	const struct json_value *samples = json_member(root, "samples");
	struct reader reader = { tree };
	int rc;

	tree->format = "heapprofile";
	tree->thread = "javascript";
	for (size_t i = 0; i < json_length(samples); i++)
		++*samples_of(&reader, json_member(json_item(samples, i), "nodeId"));
	rc = read_node(&reader, json_member(root, "head"), NO_INDEX);
	tree->nodes.at[0].is_root = true;
	if (rc == 0 && reader.bytes_without_file > reader.bytes / 20)
		msg_warn("%s: V8 gave no file for the code that allocated %.0f%% of the bytes, so "
			 "it cannot count as yours; keep one of the script's functions alive, as "
			 "in globalThis.keep = main",
			 tree->name, 100 * reader.bytes_without_file / reader.bytes);
	return rc;
}

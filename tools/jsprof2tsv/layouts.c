#include "layouts.h"

#include <inttypes.h>

#include "cpuprofile.h"
#include "heapprofile.h"
#include "jsc.h"

static int read_layout(struct cpuprofile *reader, const struct json_value *root)
{
	const struct json_value *error = json_member(root, "error");
	struct tree *tree = reader->tree;

	if (json_member(root, "nodes") || (json_member(root, "head") && !is_heapprofile(root)))
		return cpuprofile_finish(reader, root);
	vec_release(&tree->stretches);
	if (is_heapprofile(root))
		return heapprofile_read(tree, root);
	if (json_member(root, "rootNodes"))
		return jsc_read(tree, root);
	if (error)
		return msg_error("%s: the profiler wrote only its error code, %g; profile again",
				 tree->name, json_as_number(error));
	return msg_error("%s: this JSON has no nodes, head or rootNodes; give a .cpuprofile or a "
			 "JavaScriptCore profile",
			 tree->name);
}

static int report_fault(const struct json_input *json, const char *name)
{
	uint64_t line = json->lines + 1, column = MAX(json->columns, 1);

	if (!json->fault)
		return -1; /* a node was at fault, and has been reported */
	if (json->too_deep)
		return msg_error("%s:%" PRIu64 ":%" PRIu64
				 ": the tree passes the limit of 1000 nested calls; save it in the "
				 "flat .cpuprofile layout",
				 name, line, column);
	return msg_error("%s:%" PRIu64 ":%" PRIu64
			 ": broken JSON: %s; give a whole .cpuprofile or JavaScriptCore profile",
			 name, line, column, json->fault);
}

static int read_json(struct json_input *json, struct profile_file *file)
{
	struct input *in = &file->input;

	do {
		struct str piece;

		/* yajl reads a string again from its start for each piece, so the pieces grow. */
		if (input_want(in, 4 + input_offset(in) / 16) < 0)
			return -1;
		piece = input_waiting(in);
		if (MAX(file->size, input_offset(in) + piece.len) > JSON_MAX_BYTES)
			return msg_error(
				"%s: the profile passes the limit of %d MiB; profile for less time",
				in->name, JSON_MAX_BYTES >> 20);
		if (!input_offset(in))
			str_skip_bom(&piece);
		if (json_input_feed(json, piece) < 0)
			return report_fault(json, in->name);
		in->next = in->buf.len;
	} while (!in->at_end);
	return json_input_finish(json) < 0 ? report_fault(json, in->name) : 0;
}

int tree_parse(struct tree *tree, struct profile_file *file)
{
	struct cpuprofile reader = { tree };
	struct json_input json = { cpuprofile_take, &reader };
	int rc = read_json(&json, file) < 0 ? -1 : read_layout(&reader, &json.root);

	json_value_release(&json.root);
	json_input_release(&json);
	if (rc == 0 && !tree->stretches.len && !tree->holdings.len)
		return msg_error("%s: the profile has no samples; profile for longer", tree->name);
	return rc;
}

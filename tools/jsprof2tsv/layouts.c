#include "layouts.h"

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

int tree_parse(struct tree *tree, struct profile_file *file)
{
	struct cpuprofile reader = { tree };
	struct json_input json = { cpuprofile_take, &reader, JSON_MAX_BYTES };
	int rc;

	if (file->size > JSON_MAX_BYTES)
		return json_too_large(tree->name, JSON_MAX_BYTES);
	rc = json_input_read(&json, &file->input,
			     "give a whole .cpuprofile or JavaScriptCore profile");
	if (rc == 0)
		rc = read_layout(&reader, &json.root);
	json_value_release(&json.root);
	json_input_release(&json);
	if (rc == 0 && !tree->stretches.len && !tree->holdings.len)
		return msg_error("%s: the profile has no samples; profile for longer", tree->name);
	return rc;
}

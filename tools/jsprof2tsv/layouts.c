#include "layouts.h"

#include "cpuprofile.h"
#include "heapprofile.h"
#include "jsc.h"
#include "trace.h"

struct readers {
	struct cpuprofile whole;
	struct trace trace;
};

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

static int take(void *context, const char *list, size_t index, const struct json_value *item)
{
	struct readers *readers = context;

	return !*list || text_is(list, "traceEvents")
		       ? trace_take(&readers->trace, item)
		       : cpuprofile_take(&readers->whole, list, index, item);
}

static int read_root(struct readers *readers, const struct json_value *root, struct trees *trees)
{
	struct tree *tree = readers->whole.tree;

	if (json_is(root, JSON_LIST) || json_member(root, "traceEvents"))
		return trace_finish(&readers->trace, trees);
	if (read_layout(&readers->whole, root) < 0)
		return -1;
	if (!tree->stretches.len && !tree->holdings.len)
		return msg_error("%s: the profile has no samples; profile for longer", tree->name);
	vec_add(trees, tree);
	return 0;
}

int trees_parse(struct trees *trees, struct profile_file *file)
{
	const char *name = file->input.name;
	struct readers readers = { { tree_new(name) }, { name } };
	struct json_input json = { take, &readers, JSON_MAX_BYTES };
	int rc;

	if (file->size > JSON_MAX_BYTES)
		return json_too_large(name, JSON_MAX_BYTES);
	rc = json_input_read(&json, &file->input,
			     "give a whole .cpuprofile or JavaScriptCore profile");
	if (rc == 0)
		rc = read_root(&readers, &json.root, trees);
	json_value_release(&json.root);
	json_input_release(&json);
	return rc;
}

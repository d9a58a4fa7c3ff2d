#include "layouts.h"

#include "cpuprofile.h"
#include "heapprofile.h"
#include "jsc.h"

static int read_layout(struct tree *tree, const json_t *root)
{
	const json_t *error = json_object_get(root, "error");

	if (is_heapprofile(root))
		return heapprofile_read(tree, root);
	if (json_object_get(root, "nodes") || json_object_get(root, "head"))
		return cpuprofile_read(tree, root);
	if (json_object_get(root, "rootNodes"))
		return jsc_read(tree, root);
	if (error)
		return msg_error("%s: the profiler wrote only its error code, %g; profile again",
				 tree->name, json_number_value(error));
	return msg_error("%s: this JSON has no nodes, head or rootNodes; give a .cpuprofile or a "
			 "JavaScriptCore profile",
			 tree->name);
}

int tree_parse(struct tree *tree, struct str text)
{
	json_error_t error;
	json_t *root;
	int rc;

	str_skip_bom(&text);
	root = json_loadb(text.at, text.len, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
	if (!root && json_error_code(&error) == json_error_stack_overflow)
		return msg_error("%s:%d:%d: the tree passes the limit of 1000 nested calls; save "
				 "it in the flat .cpuprofile layout",
				 tree->name, error.line, error.column);
	if (!root)
		return msg_error("%s:%d:%d: broken JSON: %s; give a whole .cpuprofile or "
				 "JavaScriptCore profile",
				 tree->name, error.line, error.column, error.text);
	rc = read_layout(tree, root);
	json_decref(root);
	if (rc == 0 && !tree->stretches.len && !tree->holdings.len)
		return msg_error("%s: the profile has no samples; profile for longer", tree->name);
	return rc;
}

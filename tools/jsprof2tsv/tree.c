#include "tree.h"

#include <math.h>

/* Microseconds below this still fit in 64 bits as nanoseconds, even when two are added. */
#define MAGNITUDE_MAX 4e15

bool read_scaled(const json_t *value, double scale, int64_t *result)
{
	const char *text = json_string_value(value);
	char *end = NULL;
	double number = (text ? strtod(text, &end) : json_number_value(value)) * scale;

	if (!(text ? *text && !*end : json_is_number(value)) || !(fabs(number) < MAGNITUDE_MAX))
		return false;
	*result = llround(number);
	return true;
}

static const char *read_name(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text && *text ? intern_text(text) : NULL;
}

static uint64_t read_position(const json_t *object, const char *key, int first)
{
	int64_t number;

	return read_scaled(json_object_get(object, key), 1, &number) && number >= first &&
			       number < INT32_MAX
		       ? (uint64_t)(number - first + 1)
		       : NONE;
}

uint32_t tree_add(struct tree *tree, const json_t *frame, uint32_t parent, int first)
{
	const char *name = read_name(frame, "functionName");

	if (!name || text_is(name, "(anonymous function)"))
		name = intern_text(ANONYMOUS_NAME);
	vec_add(&tree->nodes, (struct node){ name, read_name(frame, "url"),
					     read_position(frame, "lineNumber", first),
					     read_position(frame, "columnNumber", first), parent });
	return (uint32_t)tree->nodes.len - 1;
}

void tree_release(struct tree *tree)
{
	vec_each(node, &tree->nodes)
		vec_release(&node->ticks);
	vec_release(&tree->nodes);
	vec_release(&tree->stretches);
	vec_release(&tree->holdings);
}

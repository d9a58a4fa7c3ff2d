#include "tree.h"

#include <math.h>

/* Microseconds below this still fit in 64 bits as nanoseconds, even when two are added. */
#define MAGNITUDE_MAX 4e15

bool read_scaled(const struct json_value *value, double scale, int64_t *result)
{
	const char *text = json_as_text(value).at;
	char *end = NULL;
	double number = (text ? strtod(text, &end) : json_as_number(value)) * scale;

	if (!(text ? *text && !*end : json_is(value, JSON_NUMBER)) ||
	    !(fabs(number) < MAGNITUDE_MAX))
		return false;
	*result = llround(number);
	return true;
}

static const char *read_name(const struct json_value *object, const char *key)
{
	const char *text = json_as_text(json_member(object, key)).at;

	return text && *text ? intern_text(text) : NULL;
}

static uint64_t read_position(const struct json_value *object, const char *key, int first)
{
	int64_t number;

	return read_scaled(json_member(object, key), 1, &number) && number >= first &&
			       number < INT32_MAX
		       ? (uint64_t)(number - first + 1)
		       : NONE;
}

struct tree *tree_new(const char *name)
{
	struct tree *tree = allocate(1, sizeof(*tree));

	*tree = (struct tree){ name, .pid = NONE, .tid = NONE };
	return tree;
}

uint32_t tree_add(struct tree *tree, const struct json_value *frame, uint32_t parent, int first)
{
	const char *name = read_name(frame, "functionName");

	if (!name || text_is(name, "(anonymous function)"))
		name = intern_text(ANONYMOUS_NAME);
	vec_add(&tree->nodes, (struct node){ name, read_name(frame, "url"),
					     read_position(frame, "lineNumber", first),
					     read_position(frame, "columnNumber", first), parent });
	return (uint32_t)tree->nodes.len - 1;
}

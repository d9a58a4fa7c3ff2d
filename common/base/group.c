#include "common/base/group.h"

void ranking_add(struct ranking *ranking, const struct rank_key *keys, size_t count)
{
	ranking->width = count;
	for (size_t i = 0; i < count; i++)
		vec_add(&ranking->keys, keys[i]);
}

static int by_keys(const void *left, const void *right, void *context)
{
	const struct ranking *ranking = context;
	size_t first = *(const size_t *)left, second = *(const size_t *)right;
	const struct rank_key *a = ranking->keys.at + first * ranking->width,
			      *b = ranking->keys.at + second * ranking->width;
	int order = 0;

	for (size_t i = 0; i < ranking->width && !order; i++)
		order = a[i].number != b[i].number ? ORDER(a[i].number, b[i].number)
						   : text_order(a[i].text, b[i].text);
	return order ? order : ORDER(first, second);
}

void ranking_apply(struct ranking *ranking, void *at, size_t count, size_t size)
{
	size_t *order = allocate(count, sizeof(*order));
	char *ranked = allocate(count, size);

	for (size_t i = 0; i < count; i++)
		order[i] = i;
	qsort_r(order, count, sizeof(*order), by_keys, ranking);
	for (size_t i = 0; i < count; i++)
		memcpy(ranked + i * size, (char *)at + order[i] * size, size);
	if (count)
		memcpy(at, ranked, count * size);
	dispose(order);
	dispose(ranked);
	vec_release(&ranking->keys);
}

#include "common/cost/shares.h"

void shares_add(struct shares *shares, struct share_keys *keys, uint32_t list,
		const struct func *func, struct amount amount)
{
	const struct func *definition = func ? func->definition : NULL;
	uint32_t key = numbering_intern(&keys->keys,
					pair_key(list, func ? definition->key.index : NO_INDEX));

	if (key == keys->places.len) {
		vec_add(&keys->places, (uint32_t)shares->len);
		vec_add(shares, (struct share){ definition });
	}
	amount_add(&shares->at[keys->places.at[key]].amount, amount);
}

static int by_amount(const void *left, const void *right)
{
	const struct share *a = left, *b = right;

	if (a->amount.period != b->amount.period)
		return ORDER(b->amount.period, a->amount.period);
	return text_order(a->func ? a->func->name : NULL, b->func ? b->func->name : NULL);
}

void shares_sort(struct shares *shares)
{
	vec_sort(shares, by_amount);
}

void share_keys_release(struct share_keys *keys)
{
	numbering_release(&keys->keys);
	vec_release(&keys->places);
}

#include "stages.h"

#include "message.h"

static bool is_of_other_unit(const struct func *host, const char *unit)
{
	struct str name = unit_name(text_bytes(host->file));

	return name.len && !str_is(name, unit);
}

static void add_confined(struct kept_list *list, struct kept kept, const char *unit)
{
	const struct scopes scopes = source_scopes(kept.source, kept.row.line, kept.row.function);
	bool any_other = false;

	if (kept.row.kind == REMARK_VECTORIZE && !unit_name(str_of(kept.row.file)).len)
		vec_each(scope, &scopes)
			any_other |=
				scope->last >= kept.row.line && is_of_other_unit(scope->host, unit);
	if (!any_other) {
		vec_add(list, kept);
		return;
	}
	vec_each(scope, &scopes)
		if (scope->last >= kept.row.line && !is_of_other_unit(scope->host, unit)) {
			kept.row.function = scope->host->name;
			vec_add(list, kept);
		}
}

void stages_confine(struct kept_list *list, size_t first, const char *unit)
{
	struct kept_list confined = { 0 };

	for (size_t i = first; i < list->len; i++)
		add_confined(&confined, list->at[i], unit);
	list->len = first;
	vec_each(kept, &confined)
		vec_add(list, *kept);
	vec_release(&confined);
}

/* True if `earlier` says what had become of the loop that `declined` was left alone for. */
static bool explains(const struct sampled *sampled, const struct kept *earlier,
		     const struct kept *declined)
{
	const char *function = earlier->row.function, *host = declined->row.function;

	return earlier->row.kind == REMARK_VECTORIZE && !earlier->is_declined &&
	       !earlier->is_from_link &&
	       (function == host || sampled_is_inlined(sampled, function, host));
}

/* The link tries each loop again, with its calls inlined, so earlier reasons no longer hold. */
static bool is_obsolete(const struct kept *kept, const struct table *linked)
{
	return kept->row.kind == REMARK_VECTORIZE && !kept->is_from_link &&
	       table_find(linked, KEY(kept->row.function)) != NO_INDEX;
}

static void settle_place(struct kept_list *settled, const struct kept_list *place,
			 const struct sampled *sampled, const struct table *linked)
{
	vec_each(kept, place) {
		size_t before = settled->len;

		if (kept->is_inlined || is_obsolete(kept, linked))
			continue;
		if (kept->is_declined)
			vec_each(earlier, place)
				if (explains(sampled, earlier, kept)) {
					vec_add(settled, *earlier);
					vec_last(settled)->row.function = kept->row.function;
				}
		if (settled->len == before)
			vec_add(settled, *kept);
	}
}

void stages_settle(struct kept_list *list, const struct sampled *sampled,
		   const struct table *linked)
{
	struct kept_list settled = { 0 };

	vec_rank(kept, list, kept->row.file, kept->row.line, kept->row.column);
	for (size_t first = 0, end = 0; first < list->len; first = end) {
		while (end < list->len && same_place(&list->at[first].row, &list->at[end].row))
			end++;
		settle_place(&settled, &(struct kept_list){ list->at + first, end - first },
			     sampled, linked);
	}
	vec_release(list);
	*list = settled;
}

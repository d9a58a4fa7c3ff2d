#include "speller.h"

#include "common/cost/spellings.h"

/* Each id is followed by a separator. Returns the first node that was not written. */
static uint32_t write_ids(const struct stack_tree *tree, uint32_t node, size_t most, struct buf *to)
{
	for (; node != NO_INDEX && most--; node = tree->nodes.at[node].parent) {
		buf_dec(to, tree->nodes.at[node].addr + 1);
		buf_char(to, ';');
	}
	return node;
}

void speller_write(struct speller *speller, const struct stack_tree *tree, uint32_t leaf,
		   struct buf *to)
{
	uint32_t callers = write_ids(tree, leaf, LEAF_FRAMES, to), index;

	if (speller->text.len > MEMO_MAX_BYTES) {
		numbering_release(&speller->nodes);
		speller->text.len = speller->ends.len = 0;
	}
	index = numbering_intern(&speller->nodes, callers);
	if (index == speller->ends.len) {
		write_ids(tree, callers, SIZE_MAX, &speller->text);
		vec_add(&speller->ends, speller->text.len);
	}
	buf_str(to, str_from(str_first(buf_view(&speller->text), speller->ends.at[index]),
			     index ? speller->ends.at[index - 1] : 0));
	to->len--; /* the last separator */
}

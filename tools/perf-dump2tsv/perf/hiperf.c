/* What HiPerf adds to perf.data: files with their symbols, and a table of stacks. See perf.h. */
#include "perf.h"

enum { OLD_ELF_FILE = 2, NODE_BYTES = 12, INDEX_BITS = 23, ADDRESS_BITS = 40 };

#define LOW_BITS(count) ((UINT64_C(1) << (count)) - 1)

static void read_file(struct perf *perf, struct cursor *cursor)
{
	const char *path = cursor_counted_name(cursor), *build_id;
	struct file_info *file = recording_file(perf->recording, path);
	uint32_t type = cursor_u32(cursor);

	file->exec_vaddr = cursor_u64(cursor);
	file->exec_offset = cursor_u64(cursor);
	file->placed = file->exec_vaddr != NONE;
	build_id = cursor_counted_name(cursor);
	file->build_id = *build_id ? build_id : NULL;
	/* Later releases gave this number to kernel threads. */
	perf->old_hiperf |= type == OLD_ELF_FILE && str_has(text_bytes(path), ".so");
	for (uint32_t count = cursor_u32(cursor); count && !cursor->overrun; count--) {
		uint64_t start = cursor_u64(cursor), size = cursor_u32(cursor);

		symtab_add(&file->symbols, start, size, cursor_counted_name(cursor), 0);
	}
}

void hiperf_read_files(struct perf *perf, struct cursor *cursor)
{
	perf->recording->recorder = RECORDER_HIPERF;
	perf->recording->format = "hiperf perf.data";
	for (uint32_t count = cursor_u32(cursor); count && !cursor->overrun; count--)
		read_file(perf, cursor);
}

void hiperf_read_stacks(struct perf *perf, struct cursor *cursor)
{
	perf->has_stack_table = true;
	for (uint32_t tables = cursor_u32(cursor); tables && !cursor->overrun; tables--) {
		uint32_t pid = cursor_u32(cursor);
		struct str nodes;

		cursor_u32(cursor); /* the table's size in memory */
		nodes = cursor_take_array(cursor, cursor_u32(cursor), NODE_BYTES);
		for (; nodes.len; nodes = str_from(nodes, NODE_BYTES))
			if (numbering_intern(&perf->node_keys,
					     pair_key(pid, (uint32_t)number_at(nodes, 0, 4))) ==
			    perf->nodes.len)
				vec_add(&perf->nodes, number_at(nodes, 4, 8));
	}
}

struct str hiperf_expand_stack(struct perf *perf, uint64_t pid, uint64_t stack_id)
{
	uint64_t index = stack_id & LOW_BITS(INDEX_BITS);

	perf->expanded.len = 0;
	for (uint64_t left = MIN(stack_id >> INDEX_BITS, CHAIN_MAX_ENTRIES); left && index;
	     left--) {
		uint32_t at =
			numbering_find(&perf->node_keys, pair_key((uint32_t)pid, (uint32_t)index));
		uint64_t node, address;

		if (at == NO_INDEX)
			break;
		node = perf->nodes.at[at];
		address =
			node >> 63 ? node | ~LOW_BITS(ADDRESS_BITS) : node & LOW_BITS(ADDRESS_BITS);
		buf_add(&perf->expanded, &address, sizeof(address));
		index = node >> ADDRESS_BITS & LOW_BITS(INDEX_BITS);
	}
	return buf_view(&perf->expanded);
}

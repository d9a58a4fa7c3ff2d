#include "common/io/sorter.h"

#include <errno.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/io/spool.h"

/* With rounds, memory empties by itself, so it pays to wait longer before spooling. */
enum { BUDGET = 2 << 20, BUDGET_WITH_ROUNDS = 24 << 20, SMALLEST_READ = 1 << 13 };

struct spooled {
	uint64_t time, tag, len;
};

static size_t sequence_end(const struct sorter_entry *entries, size_t start, size_t count)
{
	while (start + 1 < count && entries[start].time <= entries[start + 1].time)
		start++;
	return MIN(start + 1, count);
}

/* A natural merge sort: the records arrive as a few sorted sequences, one for each CPU. */
static void sort_entries(struct sorter *sorter)
{
	size_t count = sorter->entries.len;

	while (sequence_end(sorter->entries.at, 0, count) < count) {
		const struct sorter_entry *from = sorter->entries.at;

		vec_reserve(&sorter->scratch, count);
		for (size_t to = 0; to < count;) {
			size_t middle = sequence_end(from, to, count),
			       end = sequence_end(from, middle, count);

			for (size_t a = to, b = middle; to < end; to++)
				sorter->scratch.at[to] =
					b == end || (a < middle && from[a].time <= from[b].time)
						? from[a++]
						: from[b++];
		}
		memcpy(sorter->entries.at, sorter->scratch.at, count * sizeof(*from));
	}
}

static struct str bytes_of(const struct sorter *sorter, const struct sorter_entry *entry)
{
	return (struct str){ buf_view(&sorter->bytes[entry->generation]).at + entry->at,
			     entry->len };
}

static int deliver_until(struct sorter *sorter, uint64_t time)
{
	struct sorter_entry *entries;
	size_t done = 0;

	sort_entries(sorter);
	for (entries = sorter->entries.at; done < sorter->entries.len && entries[done].time <= time;
	     done++)
		if (sorter->deliver(sorter->context, bytes_of(sorter, &entries[done]),
				    entries[done].tag) < 0)
			return -1;
	sorter->entries.len -= done;
	if (done)
		memmove(entries, entries + done, sorter->entries.len * sizeof(*entries));
	return 0;
}

static int spill(struct sorter *sorter)
{
	if (!sorter->entries.len)
		return 0;
	if (!sorter->spool.name && spool_open(&sorter->spool) < 0)
		return -1;
	sort_entries(sorter);
	if (!sorter->sequences.len || sorter->entries.at[0].time < sorter->last_spooled_time)
		vec_add(&sorter->sequences, (struct sorter_sequence){ .at = sorter->spooled });
	vec_each(entry, &sorter->entries) {
		buf_add(&sorter->spool.buf,
			&(struct spooled){ entry->time, entry->tag, entry->len },
			sizeof(struct spooled));
		buf_str(&sorter->spool.buf, bytes_of(sorter, entry));
		out_step(&sorter->spool);
		sorter->spooled += sizeof(struct spooled) + entry->len;
		sorter->last_spooled_time = entry->time;
	}
	vec_last(&sorter->sequences)->end = sorter->spooled;
	sorter->entries.len = sorter->bytes[0].len = sorter->bytes[1].len = 0;
	return 0;
}

int sorter_add(struct sorter *sorter, uint64_t time, struct str record, uint64_t tag)
{
	struct buf *bytes = &sorter->bytes[sorter->generation];
	size_t held = sorter->bytes[0].len + sorter->bytes[1].len +
		      sorter->entries.len * sizeof(struct sorter_entry);

	if (held > (sorter->has_rounds ? BUDGET_WITH_ROUNDS : BUDGET) && spill(sorter) < 0)
		return -1;
	vec_add(&sorter->entries,
		(struct sorter_entry){ time, tag, (uint32_t)bytes->len, (uint32_t)record.len,
				       sorter->generation });
	buf_str(bytes, record);
	sorter->latest = MAX(sorter->latest, time);
	return 0;
}

int sorter_end_round(struct sorter *sorter)
{
	if (sorter->sequences.len)
		return 0;
	sorter->has_rounds = true;
	if (deliver_until(sorter, sorter->safe) < 0)
		return -1;
	/* All of the previous round has now gone, so its buffer is free. */
	sorter->safe = sorter->latest;
	sorter->generation ^= 1;
	sorter->bytes[sorter->generation].len = 0;
	return 0;
}

static int sequence_want(const struct sorter *sorter, struct sorter_sequence *sequence,
			 size_t count)
{
	size_t block = MAX(BUDGET / 2 / sorter->sequences.len, SMALLEST_READ);

	while (sequence->buf.len - sequence->next < count) {
		size_t wanted = (size_t)MIN(MAX(block, count), sequence->end - sequence->at);
		ssize_t got;

		buf_drop(&sequence->buf, sequence->next);
		sequence->next = 0;
		got = pread(sorter->spool.fd, buf_room(&sequence->buf, wanted), wanted,
			    (off_t)sequence->at);
		if (got <= 0)
			return msg_error("%s: cannot read it back: %s; check that disk",
					 sorter->spool.name, strerror(errno));
		sequence->buf.len += (size_t)got;
		sequence->at += (uint64_t)got;
	}
	return 0;
}

struct head {
	struct spooled record;
	struct sorter_sequence *sequence;
};

static bool precedes(const struct head *a, const struct head *b)
{
	return a->record.time != b->record.time ? a->record.time < b->record.time
						: a->sequence < b->sequence;
}

static void sift_down(struct head *heap, size_t count, size_t at)
{
	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		struct head parent = heap[at];

		child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
		if (!precedes(&heap[child], &parent))
			break;
		heap[at] = heap[child];
		heap[child] = parent;
	}
}

static int read_head(const struct sorter *sorter, struct head *head)
{
	struct sorter_sequence *sequence = head->sequence;

	if (sequence_want(sorter, sequence, sizeof(head->record)) < 0)
		return -1;
	memcpy(&head->record, buf_view(&sequence->buf).at + sequence->next, sizeof(head->record));
	sequence->next += sizeof(head->record);
	return 0;
}

static int merge_sequences(struct sorter *sorter, struct head *heap)
{
	size_t count = sorter->sequences.len;

	for (size_t i = count; i--;) {
		heap[i].sequence = &sorter->sequences.at[i];
		if (read_head(sorter, &heap[i]) < 0)
			return -1;
		sift_down(heap, count, i);
	}
	while (count) {
		struct sorter_sequence *sequence = heap->sequence;
		size_t len = (size_t)heap->record.len;

		if (sequence_want(sorter, sequence, len) < 0 ||
		    sorter->deliver(sorter->context,
				    (struct str){ sequence->buf.at + sequence->next, len },
				    heap->record.tag) < 0)
			return -1;
		sequence->next += len;
		if (sequence->next == sequence->buf.len && sequence->at == sequence->end)
			*heap = heap[--count];
		else if (read_head(sorter, heap) < 0)
			return -1;
		sift_down(heap, count, 0);
	}
	return 0;
}

static void release_memory(struct sorter *sorter)
{
	vec_release(&sorter->entries);
	vec_release(&sorter->scratch);
	buf_release(&sorter->bytes[0]);
	buf_release(&sorter->bytes[1]);
}

int sorter_finish(struct sorter *sorter)
{
	if (!sorter->sequences.len)
		return deliver_until(sorter, UINT64_MAX);
	if (spill(sorter) < 0 || spool_rewind(&sorter->spool) < 0)
		return -1;
	release_memory(sorter);
	return merge_sequences(sorter, allocate(sorter->sequences.len, sizeof(struct head)));
}

void sorter_release(struct sorter *sorter)
{
	release_memory(sorter);
	vec_each(sequence, &sorter->sequences)
		buf_release(&sequence->buf);
	vec_release(&sorter->sequences);
	spool_release(&sorter->spool);
}

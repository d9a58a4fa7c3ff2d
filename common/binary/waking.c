#include "common/binary/waking.h"

#include <unistd.h>

#include "common/base/cursor.h"
#include "common/base/group.h"

enum { FLAG_HARD_INTERRUPT = 0x08, FLAG_SOFT_INTERRUPT = 0x10, FLAG_NMI = 0x40 };
/* The meanings that are no enum waker. Beyond an entry lies the code that was interrupted. */
enum { SIGN_ENTRY = 100, SIGN_LOOPBACK, SIGN_SENDING };

/* By the start of a function's name. */
static const struct {
	const char *name;
	unsigned meaning;
} meanings[] = {
	{ "it_real_fn", WAKER_ALARM },
	{ "posix_timer_fn", WAKER_ALARM },
	{ "hrtimer_wakeup", WAKER_TIMER },
	{ "__hrtimer_run_queues", WAKER_TIMER },
	{ "hrtimer_interrupt", WAKER_TIMER },
	{ "call_timer_fn", WAKER_TIMER },
	{ "run_timer_softirq", WAKER_TIMER },
	{ "bio_endio", WAKER_DISK },
	{ "blk_update_request", WAKER_DISK },
	{ "blk_mq_end_request", WAKER_DISK },
	{ "__blk_mq_end_request", WAKER_DISK },
	{ "blk_mq_complete_request", WAKER_DISK },
	{ "blk_complete_reqs", WAKER_DISK },
	{ "blk_done_softirq", WAKER_DISK },
	{ "folio_end_writeback", WAKER_DISK },
	{ "end_page_writeback", WAKER_DISK },
	{ "iomap_dio_complete", WAKER_DISK },
	{ "kjournald2", WAKER_DISK },
	{ "xlog_ioend_work", WAKER_DISK },
	{ "net_rx_action", WAKER_NETWORK },
	{ "net_tx_action", WAKER_NETWORK },
	{ "napi_threaded_poll", WAKER_NETWORK },
	{ "process_backlog", SIGN_LOOPBACK },
	{ "__dev_queue_xmit", SIGN_SENDING },
	{ "irq_exit", SIGN_ENTRY },
	{ "__irq_exit_rcu", SIGN_ENTRY },
	{ "asm_sysvec_", SIGN_ENTRY },
	{ "asm_common_interrupt", SIGN_ENTRY },
	{ "el1_interrupt", SIGN_ENTRY },
};

/*
 * The data is a common header, a name of 16 bytes, the id, a priority and a CPU. The longer layout
 * has either a longer header or, in older kernels, a field after the priority that is always 1.
 */
bool waking_decode(struct str raw, struct waking *waking)
{
	enum { USUAL_BYTES = 36, LONGER_BYTES = 44 };
	uint64_t flags = number_at(raw, 2, 1);
	size_t woken_at = raw.len == LONGER_BYTES && number_at(raw, 32, 4) != 1 ? 28 : 24;

	*waking = (struct waking){ (uint32_t)number_at(raw, 4, 4),
				   (uint32_t)number_at(raw, woken_at, 4),
				   flags & (FLAG_HARD_INTERRUPT | FLAG_NMI),
				   flags & FLAG_SOFT_INTERRUPT };
	return raw.len == USUAL_BYTES || raw.len == LONGER_BYTES;
}

static void add_signs(struct signs *signs, const struct kallsyms *list, const char *anchor,
		      uint64_t anchor_address)
{
	vec_each(entry, &list->entries) {
		if (!entry->name || entry == vec_last(&list->entries))
			continue;
		if (anchor && text_is(entry->name, anchor))
			signs->shift = entry->address - anchor_address;
		for (size_t i = 0; i < COUNT_OF(meanings); i++)
			if (entry->name[0] == meanings[i].name[0] &&
			    entry[1].address > entry->address && entry[1].module == entry->module &&
			    str_starts(str_of(entry->name), meanings[i].name))
				vec_add(&signs->functions,
					(struct sign){ entry->address, entry[1].address,
						       meanings[i].meaning });
	}
	vec_rank(sign, &signs->functions, sign->start);
}

void signs_load(struct signs *signs, const struct kallsyms *list, const char *anchor,
		uint64_t anchor_address)
{
	static const char path[] = "/proc/kallsyms";
	struct kallsyms own = { 0 };
	struct input in;

	if (!list && access(path, R_OK) == 0) {
		if (input_open(&in, path) == 0)
			kallsyms_read(&own, &in);
		input_close(&in);
	}
	add_signs(signs, list ? list : &own, anchor, anchor_address);
	vec_release(&own.entries);
	arena_release(&own.names);
}

/* The address is one that a call returns to. */
static unsigned meaning_at(const struct signs *signs, uint64_t address)
{
	size_t before = vec_count_leading(sign, &signs->functions, sign->start < address);

	return before && address <= signs->functions.at[before - 1].end
		       ? signs->functions.at[before - 1].meaning
		       : WAKER_UNKNOWN;
}

/* A packet to this same machine is delivered in a soft interrupt that its sender runs. */
enum waker waking_by(const struct waking *waking, const struct signs *signs, struct str chain,
		     bool is_recorded)
{
	const enum waker sender = is_recorded ? WAKER_THREAD : WAKER_OUTSIDE;
	bool is_interrupt = waking->in_hard_interrupt || waking->in_soft_interrupt,
	     is_loopback = false;

	if (is_recorded && !is_interrupt)
		return WAKER_THREAD;
	for (size_t i = 0; i < chain.len / sizeof(uint64_t); i++) {
		unsigned meaning = meaning_at(signs, word_at(chain, i) + signs->shift);

		if (meaning == SIGN_ENTRY)
			break;
		if (meaning == SIGN_SENDING && is_loopback)
			return sender;
		is_loopback |= meaning == SIGN_LOOPBACK;
		if (meaning && meaning < SIGN_ENTRY && !is_loopback)
			return (enum waker)meaning;
	}
	if (is_loopback)
		return WAKER_NETWORK;
	/* The idle task wakes others only for interrupts that it has put off. */
	return is_interrupt || !waking->current ? WAKER_INTERRUPT : WAKER_OUTSIDE;
}

#include "account.h"

#include <linux/perf_event.h>

/* A thread has a timer on each CPU, and each may be most of a period short of its next sample. */
enum { SLACK_PERIODS = 4 };
/* Threads that take turns on a CPU share its timer, so each gets its samples only on average. */
enum { SLACK_ONE_IN = 32 };
enum { SHORT_PERIODS = 2, WINDOW_NS = 100000000 };

static uint64_t less(uint64_t amount, uint64_t taken)
{
	return amount - MIN(amount, taken);
}

void account_see(struct account *account, struct thread_account *thread, struct times times)
{
	uint64_t cpu = less(times.cpu, thread->known.cpu),
		 queued = less(times.queued, thread->known.queued);

	thread->known = (struct times){ thread->known.cpu + cpu, thread->known.queued + queued,
					times.slices };
	thread->cpu += cpu;
	account->cpu += cpu;
	account->window.cpu += cpu;
	account->window.queued += queued;
	if ((cpu || queued) && thread->window != account->window.number + 1) {
		thread->window = account->window.number + 1;
		account->window.threads++;
	}
}

void account_sample(struct account *account, struct thread_account *thread, struct moment at,
		    uint64_t period, const struct chain *chain)
{
	thread->is_sampled = true;
	thread->covered += period;
	account->covered += period;
	datafile_sample(account->file, CLOCK_EVENT, at, period, chain);
}

/* A thread shorter than the period is sampled only by chance, and then stands for those that were
 * not. */
uint64_t account_weight(struct account *account, struct thread_account *thread)
{
	uint64_t owed = account_owed(thread),
		 taken = thread->covered ? 0
					 : MIN(account->spare, less(account->file->period, owed));

	account->spare -= taken;
	thread->cpu += taken;
	return owed + taken;
}

uint64_t account_trim(struct account *account, uint64_t period)
{
	uint64_t trimmed = MIN(account->surplus, period / 2);

	account->surplus -= trimmed;
	return period - trimmed;
}

static void write_gap(struct account *account, struct thread_account *thread, struct moment at,
		      uint64_t period, enum mark cause)
{
	uint64_t frames[] = { (uint64_t)PERF_CONTEXT_KERNEL, mark_address(cause) };

	if (cause == MARK_LOST)
		account->lost_time += period;
	if (period)
		account_sample(account, thread, at, period,
			       &(struct chain){ frames, COUNT_OF(frames) });
}

static enum mark cause_of(const struct account *account, const struct thread_account *thread,
			  bool has_ended)
{
	if (thread->is_hidden)
		return MARK_HIDDEN;
	if (thread->losses != account->losses)
		return MARK_LOST;
	if (has_ended && !thread->covered && thread->cpu < SHORT_PERIODS * account->file->period)
		return MARK_SHORT_THREADS;
	return account->misses_kernel ? MARK_KERNEL_TIME : MARK_UNSAMPLED;
}

/* What one thread lacks, another may have too much of. */
static uint64_t owed_by(const struct account *account, const struct thread_account *thread)
{
	return MIN(account_owed(thread), less(account->cpu, account->covered + account->spare));
}

void account_settle(struct account *account, struct thread_account *thread, struct moment at)
{
	uint64_t owed = owed_by(account, thread), slack = SLACK_PERIODS * account->file->period;

	if (!account->misses_kernel && thread->losses == account->losses)
		slack += thread->covered / SLACK_ONE_IN;
	if (owed > 2 * slack)
		write_gap(account, thread, at, owed - slack, cause_of(account, thread, false));
	else
		thread->losses = account->losses;
}

void account_close(struct account *account, struct thread_account *thread, struct moment at)
{
	uint64_t owed = owed_by(account, thread), spared = MIN(MIN(owed, account->file->period),
							       account->spare_max - account->spare);

	account->spare += spared;
	/* Each thread that ran gets a nanosecond under its last name, by which reports count it. */
	write_gap(account, thread, at, MAX(owed - spared, thread->cpu && !thread->is_sampled),
		  cause_of(account, thread, true));
}

/* Threads that wait side by side delay the program only once. */
void account_pass(struct account *account, uint64_t time, bool is_last)
{
	uint64_t length = time - account->window.start;
	double side_by_side;

	account->surplus =
		less(account->covered, account->cpu + SHORT_PERIODS * account->file->period);
	if (length < WINDOW_NS && !is_last)
		return;
	side_by_side =
		(double)(account->window.cpu + account->window.queued) / (double)MAX(length, 1);
	side_by_side = MAX(MIN(side_by_side, (double)account->window.threads), 1);
	account->delay += (uint64_t)((double)account->window.queued / side_by_side);
	account->window.number++;
	account->window.start = time;
	account->window.cpu = account->window.queued = account->window.threads = 0;
}

void account_balance(struct account *account, struct moment at, uint64_t cpu)
{
	struct thread_account nobody = { .is_hidden = account->has_hidden };

	write_gap(account, &nobody, at, less(MAX(cpu, account->cpu), account->covered),
		  cause_of(account, &nobody, false));
}

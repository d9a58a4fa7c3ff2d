#include "job.h"

void keyed_add(struct job *job, const struct sym *sym)
{
	uint32_t index = numbering_intern(&job->keys, sym->start);
	struct keyed *keyed;

	if (index == job->keyed.len)
		vec_add(&job->keyed, (struct keyed){ .vaddr = NONE });
	keyed = &job->keyed.at[index];
	if (keyed->syms.len < INLINE_MAX_DEPTH &&
	    (sym->depth == keyed->syms.len || !keyed->syms.len))
		vec_add(&keyed->syms, sym);
}

const struct keyed *keyed_find(const struct job *job, const struct addr *addr)
{
	uint32_t index = numbering_find(&job->keys, addr->address);

	return index == NO_INDEX ? NULL : &job->keyed.at[index];
}

uint64_t job_vaddr(const struct job *job, const struct addr *addr)
{
	const struct keyed *keyed = keyed_find(job, addr);

	return keyed ? keyed->vaddr : image_vaddr(&job->image, addr->address);
}

const struct answer *job_answer(const struct job *job, uint64_t vaddr)
{
	uint32_t index = numbering_find(&job->asked, vaddr);

	return index == NO_INDEX ? NULL : &job->answers.at[index];
}

bool job_lacks_binary(const struct job *job)
{
	const struct dso *dso = job->image.dso;

	/* Few people have a vmlinux, and the report says what it would add. */
	if (job->bin.reason == REASON_NO_BINARY)
		return !dso_is_kernel(dso) && dso->path[0] != '[';
	return job->bin.reason == REASON_OTHER_BUILD || job->bin.reason == REASON_TOO_LARGE;
}

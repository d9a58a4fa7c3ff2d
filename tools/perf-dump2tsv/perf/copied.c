#include "copied.h"

enum { ABI_64_BIT = 2, X86_64_MASK = 0xff0fff, ARM64_PC = 32 };

/* EM_NONE for one that cannot be unwound. */
static unsigned machine_of(const struct recording *recording, uint64_t abi, uint64_t mask)
{
	if (abi != ABI_64_BIT)
		return EM_NONE;
	if (recording->arch ? text_is(recording->arch, "x86_64") : mask == X86_64_MASK)
		return EM_X86_64;
	return recording_is_arm(recording) || (!recording->arch && mask >> ARM64_PC & 1)
		       ? EM_AARCH64
		       : EM_NONE;
}

static struct unwind_files *files_of(void *context, struct module *module)
{
	struct copied_stacks *copied = context;
	struct recording *recording = copied->machine->recording;
	struct finder *finder = &recording->options->finder;
	uint32_t index;

	if (module->dso.addresses == ADDRESS_NONE)
		return NULL;
	index = numbering_intern(&copied->modules, (uintptr_t)module);
	if (index < copied->files.len)
		return copied->files.at[index];
	recording_identify(recording, module);
	finder->arch = recording->arch;
	vec_add(&copied->files, allocate(1, sizeof(struct unwind_files)));
	unwind_files_open(copied->files.at[index], &module->dso,
			  finder_find(finder, &module->dso, module->dso.build_id));
	return copied->files.at[index];
}

static void refuse(struct copied_stacks *copied, uint64_t abi)
{
	struct recording *recording = copied->machine->recording;

	if (!copied->refused)
		recording_warn(recording,
			       "copied stacks of %s%s code cannot be unwound, so those samples "
			       "have no callers; pass the text of perf script, or record with "
			       "--call-graph fp",
			       abi == ABI_64_BIT ? "" : "32-bit ",
			       text_or(recording->arch, "this architecture's"));
	copied->refused = true;
}

static void count(struct recording *recording, enum unwind_end end)
{
	recording_count(recording, "unwound_stacks", 1);
	if (end == UNWIND_WHOLE)
		return;
	recording_count(recording, "cut_stacks", 1);
	recording_count(recording, unwind_cut_keys[end], 1);
}

void copied_unwind(struct copied_stacks *copied, const struct space *space, uint64_t abi,
		   struct thread_capture capture, bool skip_first, struct buf *frames)
{
	struct recording *recording = copied->machine->recording;

	if (!(capture.machine = machine_of(recording, abi, capture.mask))) {
		refuse(copied, abi);
		return;
	}
	copied->unwinder.files_of = files_of;
	copied->unwinder.context = copied;
	count(recording, unwind(&copied->unwinder, space, &capture));
	for (size_t i = skip_first; i < copied->unwinder.frames.len; i++) {
		uint64_t address = copied->unwinder.frames.at[i];
		const struct map *map = machine_find(copied->machine, space, MODE_USER, address);

		recording_frame(recording, frames, map ? map->module : recording_unknown(recording),
				map ? address + map->bias : address);
	}
}

void copied_release(struct copied_stacks *copied)
{
	vec_each_ptr(files, &copied->files)
		unwind_files_release(files);
}

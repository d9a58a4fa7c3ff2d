#include "jemalloc.h"

#include <math.h>

#include "common/io/path.h"
#include "common/stream/event.h"
#include "common/stream/sample.h"
#include "depths.h"
#include "jemalloc_parse.h"

/* The names that pprof's heap profiles use. */
static const struct {
	const char *bytes, *blocks;
} event_names[HEAP_SCOPES] = {
	[HEAP_LIVE] = { "inuse_space", "inuse_objects" },
	[HEAP_EVER] = { "alloc_space", "alloc_objects" },
};

struct writer {
	struct heap heap;
	const struct profile_file *file;
	struct out *out;
	double sums[HEAP_SCOPES]; /* of bytes and blocks together */
	struct numbering dsos;
	struct depths depths;
	struct buf frames;
};

/*
 * A block of Z bytes is sampled with the chance 1 - e^(-Z/interval). Each stack is scaled by its
 * mean block, before any sum. Where sizes differ, jemalloc bends its figures to make this right.
 */
static double scale_of(const struct heap *heap, struct heap_figures figures)
{
	if (!heap->interval || !figures.blocks || !figures.bytes)
		return 1;
	return -1 / expm1(-(double)figures.bytes / (double)figures.blocks / (double)heap->interval);
}

static int check_sums(struct writer *writer)
{
	const char *name = writer->file->input.name;

	vec_each(stack, &writer->heap.stacks)
		for (size_t i = 0; i < HEAP_SCOPES; i++)
			writer->sums[i] += scale_of(&writer->heap, stack->figures[i]) *
					   ((double)stack->figures[i].bytes +
					    (double)stack->figures[i].blocks);
	if (MAX(writer->sums[HEAP_LIVE], writer->sums[HEAP_EVER]) >= (double)INT64_MAX)
		return msg_error("%s: the figures add up to more than 2^63; dump the profile again",
				 name);
	if (writer->sums[HEAP_LIVE] + writer->sums[HEAP_EVER] == 0)
		return msg_error(
			"%s: the profile has no samples; dump it while the program holds "
			"memory, or set prof_accum:true or a lower lg_prof_sample in MALLOC_CONF",
			name);
	return 0;
}

static void write_events(struct writer *writer)
{
	enum event_rank rank = RANK_LEADS;

	for (size_t i = 0; i < HEAP_SCOPES; i++) {
		struct event bytes = event_described(event_names[i].bytes, "bytes"),
			     blocks = event_described(event_names[i].blocks, "count");

		if (writer->sums[i] == 0)
			continue;
		bytes.rank = rank;
		rank = blocks.rank;
		row_write(writer->out, ROW_EVENT, &bytes);
		row_write(writer->out, ROW_EVENT, &blocks);
	}
}

/* NULL if there is none. */
static const struct heap_mapping *mapping_at(const struct heap *heap, uint64_t address)
{
	size_t count = vec_count_leading(mapping, &heap->mappings, mapping->start <= address);

	return count && address < heap->mappings.at[count - 1].end ? &heap->mappings.at[count - 1]
								   : NULL;
}

static uint64_t write_dso(struct writer *writer, const struct heap_mapping *mapping)
{
	const char *path = mapping ? mapping->path : intern_text(UNKNOWN_NAME);
	uint32_t known = writer->dsos.count;
	struct dso dso = { { numbering_intern(&writer->dsos, pointer_key(path)) + 1 },
			   path,
			   .addresses = mapping ? ADDRESS_OFFSET : ADDRESS_NONE };

	if (dso.key.id <= known)
		return dso.key.id;
	row_write(writer->out, ROW_DSO, &dso);
	if (profile_file_predates(writer->file, path))
		meta_write(
			writer->out, "warning",
			intern_printf("%s is newer than the profile, which has no build id for it; "
				      "if it was built again, its names and lines are wrong, so "
				      "give the profiled build's folder with --sym-dir",
				      path));
	return dso.key.id;
}

static bool is_allocator(const struct heap_mapping *mapping)
{
	return mapping && str_starts(str_of(path_base(mapping->path)), "libjemalloc");
}

/* The allocator's own frames are left out, so that the cost is on the line that called it. */
static void spell(struct writer *writer, const struct heap_stack *stack)
{
	writer->frames.len = 0;
	for (size_t i = 0; i < stack->depth; i++) {
		/* A return address may belong to the line after the call. */
		uint64_t address = MAX(writer->heap.addresses.at[stack->first + i], 1) - 1;
		const struct heap_mapping *mapping = mapping_at(&writer->heap, address);

		if (writer->frames.len || !is_allocator(mapping) || i + 1 == stack->depth)
			frames_add(&writer->frames, write_dso(writer, mapping),
				   mapping ? address - mapping->start + mapping->offset : address);
	}
	if (!writer->frames.len)
		frames_add(&writer->frames, write_dso(writer, NULL), 0);
}

static void measure_depth(struct writer *writer, const struct heap_stack *stack)
{
	const uint32_t frames = (uint32_t)stack->depth;
	struct depth depth = {
		0, MAX(stack->figures[HEAP_LIVE].blocks, stack->figures[HEAP_EVER].blocks), frames,
		frames, frames
	};

	for (size_t i = 0; i < frames; i++) {
		depth.root = writer->heap.addresses.at[stack->first + i];
		if (i + 1 < frames)
			numbering_intern(&writer->depths.callees, depth.root);
	}
	vec_add(&writer->depths.stacks, depth);
}

static void write_sample(struct writer *writer, const char *event, double value, uint64_t count)
{
	if (value > 0)
		sample_write(writer->out,
			     &(struct sample){ str_of(event),
					       { (uint64_t)(value + 0.5), MAX(count, 1) },
					       NONE,
					       NONE,
					       NONE,
					       NONE,
					       buf_view(&writer->frames),
					       .thread = NONE });
}

static void write_stack(struct writer *writer, const struct heap_stack *stack)
{
	spell(writer, stack);
	measure_depth(writer, stack);
	for (size_t i = 0; i < HEAP_SCOPES; i++) {
		const struct heap_figures figures = stack->figures[i];
		const double scale = scale_of(&writer->heap, figures);

		write_sample(writer, event_names[i].bytes, scale * (double)figures.bytes,
			     figures.blocks);
		write_sample(writer, event_names[i].blocks, scale * (double)figures.blocks,
			     figures.blocks);
	}
}

int jemalloc_convert(struct profile_file *file, struct out *out)
{
	struct writer writer = { .file = file, .out = out };

	if (jemalloc_parse(&writer.heap, &file->input) < 0 || check_sums(&writer) < 0)
		return -1;
	stream_begin(out);
	meta_write(out, "format", "jemalloc");
	write_events(&writer);
	vec_each(stack, &writer.heap.stacks)
		write_stack(&writer, stack);
	depths_write(&writer.depths, out);
	stream_end(out);
	return 0;
}

#include "folded.h"

#include <unistd.h>

#include "common/cost/origin.h"
#include "common/stream/event.h"
#include "common/stream/folded_line.h"
#include "common/stream/sample.h"
#include "folded_frame.h"
#include "folded_text.h"
#include "named.h"

#define EVENT_NAME "samples"
#define KERNEL_OBJECT "[kernel]"

enum { CHAIN_MAX = 256 };
/* Rare stacks have few samples. Weights this large on them are sums of periods. */
enum { RARE_WEIGHT_MAX = 100000 };

struct writer {
	struct named_writer named;
	struct table chains;              /* the text of a frame, and of those inlined into it */
	VEC(struct spelled_frame) places; /* by chain */
	VEC(struct spelled_frame) stack;  /* root first */
	struct buf frames;
	const char *shortened; /* a Python file that may be an installed package's, or NULL */
};

static const char *text_or_null(struct str text)
{
	return text.len ? intern_printf("%.*s", (int)text.len, text.at) : NULL;
}

/* Takes the next frame and those inlined into it. */
static struct str cut_chain(struct str *frames)
{
	struct str chain = folded_cut_frame(frames);

	for (size_t depth = 1; depth < CHAIN_MAX; depth++) {
		struct str rest = *frames, next = folded_cut_frame(&rest);

		if (!folded_frame_is_inlined(str_trim(next)))
			break;
		chain.len += 1 + next.len;
		*frames = rest;
	}
	return str_trim(chain);
}

static struct dso write_object(struct writer *writer, const struct folded_frame *frame)
{
	const char *path = frame->is_kernel    ? intern_text(KERNEL_OBJECT)
			   : frame->object.len ? text_or_null(frame->object)
					       : intern_text(FOLDED_NAME);
	struct dso dso = { .path = path, .addresses = ADDRESS_NAMED };

	named_write_dso(&writer->named, &dso);
	return dso;
}

static void note_shortened(struct writer *writer, const char *file)
{
	if (file && !writer->shortened && file[0] != '/' && str_ends(str_of(file), ".py") &&
	    !file_is_system(file) && access(file, F_OK) != 0)
		writer->shortened = file;
}

/* A key made from the content is the same in every stream, so streams merge. */
static struct spelled_frame write_chain(struct writer *writer, struct str chain)
{
	struct folded_frame frames[CHAIN_MAX];
	uint64_t key = hash_bytes(chain.at, chain.len) >> 1;
	size_t count = 0;
	struct dso dso;

	do
		frames[count++] = folded_frame_parse(str_trim(folded_cut_frame(&chain)));
	while (chain.len);
	dso = write_object(writer, &frames[0]);
	for (size_t depth = 0; depth < count; depth++) {
		const struct folded_frame *frame = &frames[count - 1 - depth];
		struct sym sym = {
			&dso,  key,  NONE, text_or_null(frame->name), NONE, NONE, frame->line,
			depth, NONE, NONE, text_or_null(frame->file)
		};

		note_shortened(writer, sym.file);
		row_write(writer->named.out, ROW_SYM, &sym);
	}
	return (struct spelled_frame){ dso.key.id, key };
}

static void push(struct writer *writer, struct str chain)
{
	uint32_t index = table_intern(&writer->chains, chain.at, chain.len);

	if (index == writer->places.len)
		vec_add(&writer->places, write_chain(writer, chain));
	vec_add(&writer->stack, writer->places.at[index]);
}

static void write_stack(struct writer *writer, const struct folded_stack *stack,
			bool counts_samples)
{
	struct amount amount = { stack->weight, counts_samples ? stack->weight : 1 };

	writer->stack.len = writer->frames.len = 0;
	for (struct str rest = stack->frames; rest.len;) {
		struct str chain = cut_chain(&rest);

		if (chain.len)
			push(writer, chain);
	}
	/* py-spy writes a bare count for the samples that caught no Python code. */
	if (!writer->stack.len)
		push(writer, str_of("[no stack]"));
	for (size_t i = writer->stack.len; i--;)
		frames_add(&writer->frames, writer->stack.at[i].dso, writer->stack.at[i].address);
	sample_write(writer->named.out,
		     &(struct sample){ str_of(EVENT_NAME), amount, NONE, NONE, NONE, NONE,
				       buf_view(&writer->frames), .thread = NONE });
}

/*
 * Weights count samples, but some tools sum periods instead, and the text does not say so. A diff
 * that took nanoseconds for samples would be sure of every change.
 */
static bool weights_are_samples(const struct folded_text *text)
{
	VEC(uint64_t) weights = { 0 };

	vec_each(stack, &text->stacks)
		vec_add(&weights, stack->weight);
	vec_sort(&weights, by_leading_number);
	return weights.at[weights.len / 4] < RARE_WEIGHT_MAX;
}

static void write_stream(const struct folded_text *text, const char *name, struct out *out)
{
	struct writer writer = { { out } };
	struct event event = event_described(EVENT_NAME, NULL);

	event.counts = weights_are_samples(text) ? COUNTS_SAMPLED : COUNTS_UNKNOWN;
	stream_begin(out);
	meta_write(out, "format", "folded");
	row_write(out, ROW_EVENT, &event);
	vec_each(stack, &text->stacks)
		write_stack(&writer, stack, event.counts == COUNTS_SAMPLED);
	stream_end(out);
	if (writer.shortened)
		msg_warn("%s: %s is not in this folder, and counts as your code even if it is an "
			 "installed package's; record with py-spy --full-filenames, or name your "
			 "code with --own",
			 name, writer.shortened);
}

int folded_convert(struct profile_file *file, struct out *out)
{
	struct folded_text text = { 0 };

	if (folded_text_read(&text, &file->input) < 0)
		return -1;
	write_stream(&text, file->input.name, out);
	return 0;
}

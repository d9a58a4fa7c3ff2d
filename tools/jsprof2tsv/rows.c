#include "rows.h"

#include <inttypes.h>

#include "common/io/url.h"
#include "common/stream/event.h"
#include "common/stream/sample.h"

#define NO_SCRIPT "[builtin]"

/* How far a node's time has been dealt to its lines. */
struct dealer {
	uint64_t whole, dealt; /* nanoseconds */
	uint64_t all_ticks, ticks_passed;
	size_t tick;
	struct str as_caller; /* its frame, spelled */
};

struct writer {
	const struct tree *tree;
	const struct profile_file *file;
	struct out *out;
	struct event event;
	struct numbering scripts, keys;
	struct dealer *dealers;
	struct buf frames, scratch;
	struct arena arena;
};

/* A script has no build id, so only its age can tell that it is not the one that ran. */
static void write_script(const struct writer *writer, const struct dso *dso)
{
	row_write(writer->out, ROW_DSO, dso);
	if (profile_file_predates(writer->file, path_of_url(dso->path)))
		meta_write(writer->out, "edited", dso->path);
}

static void add_frame(struct writer *writer, struct buf *frames, const struct node *node,
		      uint64_t running_line)
{
	uint32_t scripts = writer->scripts.count, keys = writer->keys.count;
	struct dso dso = { { numbering_intern(&writer->scripts, (uintptr_t)node->url) + 1 },
			   node->url ? node->url : intern_text(NO_SCRIPT),
			   .addresses = ADDRESS_SCRIPT };
	struct sym sym = { &dso,         0,    NONE, node->name, node->line, node->column,
			   running_line, NONE, NONE, NONE };

	/* A key made from the content is the same in every stream, so streams merge. */
	writer->scratch.len = 0;
	buf_printf(&writer->scratch, "%" PRIx64 ":%" PRIx64 ":%" PRIx64 ":%s\n%s", node->line,
		   node->column, running_line, node->name, dso.path);
	sym.start = hash_bytes(writer->scratch.at, writer->scratch.len) >> 1;
	if (dso.key.id > scripts)
		write_script(writer, &dso);
	if (numbering_intern(&writer->keys, sym.start) == keys)
		row_write(writer->out, ROW_SYM, &sym);
	frames_add(frames, dso.key.id, sym.start);
}

/* The formats do not record a caller's line. */
static struct str caller_frame(struct writer *writer, uint32_t node)
{
	struct str *spelled = &writer->dealers[node].as_caller;
	struct buf frame = { 0 };

	if (!spelled->len) {
		add_frame(writer, &frame, &writer->tree->nodes.at[node], NONE);
		*spelled =
			(struct str){ arena_copy(&writer->arena, frame.at, frame.len), frame.len };
		buf_release(&frame);
	}
	return *spelled;
}

static void write_piece(struct writer *writer, uint32_t leaf, uint64_t running_line, uint64_t time,
			struct amount amount)
{
	const struct node *nodes = writer->tree->nodes.at;
	const struct node idle = { intern_text(IDLE_NAME), NULL, NONE, NONE, NO_INDEX },
			  *node = leaf == NO_INDEX ? &idle : &nodes[leaf];

	writer->frames.len = 0;
	add_frame(writer, &writer->frames, node, running_line);
	for (uint32_t at = node->parent; at != NO_INDEX && !nodes[at].is_root;
	     at = nodes[at].parent) {
		buf_char(&writer->frames, ';');
		buf_str(&writer->frames, caller_frame(writer, at));
	}
	sample_write(writer->out, &(struct sample){ str_of(writer->event.name), amount,
						    writer->tree->pid, writer->tree->tid, time,
						    NONE, buf_view(&writer->frames), .thread = 1 });
}

/* Where the current line's share of the node's time ends. */
static uint64_t share_end(const struct dealer *dealer, const struct node *node)
{
	uint64_t ticks = dealer->ticks_passed + node->ticks.at[dealer->tick].count;

	return ticks == dealer->all_ticks
		       ? dealer->whole
		       : (uint64_t)((long double)dealer->whole * (long double)ticks /
				    (long double)dealer->all_ticks);
}

/* A sample that straddles two lines' shares is cut. Only its first piece counts as a sample. */
static void deal(struct writer *writer, uint32_t leaf, uint64_t time, struct amount left)
{
	const struct node *node = &writer->tree->nodes.at[leaf];
	struct dealer *dealer = &writer->dealers[leaf];

	do {
		uint64_t length;

		while (dealer->tick + 1 < node->ticks.len &&
		       share_end(dealer, node) <= dealer->dealt)
			dealer->ticks_passed += node->ticks.at[dealer->tick++].count;
		length = dealer->tick + 1 == node->ticks.len
				 ? left.period
				 : MIN(left.period, share_end(dealer, node) - dealer->dealt);
		write_piece(writer, leaf, node->ticks.at[dealer->tick].line, time,
			    (struct amount){ length, left.count });
		dealer->dealt += length;
		time += length;
		left = (struct amount){ left.period - length, 0 };
	} while (left.period);
}

static uint64_t nanoseconds_of(const struct stretch *stretch)
{
	return (stretch[1].start - stretch->start) * 1000;
}

static void write_stretch(struct writer *writer, const struct stretch *stretch)
{
	struct amount amount = { nanoseconds_of(stretch), 1 };

	if (stretch->node != NO_INDEX && writer->tree->nodes.at[stretch->node].ticks.len)
		deal(writer, stretch->node, stretch->start * 1000, amount);
	else
		write_piece(writer, stretch->node, NONE, stretch->start * 1000, amount);
}

static struct event event_of(const struct tree *tree)
{
	return tree->holdings.len ? event_described("inuse_space", "bytes")
				  : event_described("time", "ns");
}

static void write_head(const struct tree *tree, const struct event *event, struct out *out)
{
	stream_begin(out);
	meta_write(out, "format", tree->format);
	if (tree->stretches.len)
		meta_write(out, "timing", "exact");
	row_write(out, ROW_EVENT, event);
	row_write(out, ROW_THREAD,
		  &(struct thread){ { 1 }, tree->pid, tree->tid, intern_text(tree->thread) });
}

void tree_write(const struct tree *tree, const struct profile_file *file, struct out *out)
{
	struct writer writer = { tree, file, out, event_of(tree),
				 .dealers = allocate(tree->nodes.len, sizeof(struct dealer)) };

	for (size_t i = 0; i < tree->nodes.len; i++)
		vec_each(tick, &tree->nodes.at[i].ticks)
			writer.dealers[i].all_ticks += tick->count;
	vec_each(stretch, &tree->stretches)
		if (stretch->node < tree->nodes.len)
			writer.dealers[stretch->node].whole += nanoseconds_of(stretch);
	write_head(tree, &writer.event, out);
	vec_each(holding, &tree->holdings)
		write_piece(&writer, holding->node, NONE, NONE, holding->amount);
	vec_each(stretch, &tree->stretches)
		if (stretch->node != NOTHING_RAN)
			write_stretch(&writer, stretch);
	stream_end(out);
}

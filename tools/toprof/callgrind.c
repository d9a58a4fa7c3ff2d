/* --format callgrind: self cost by line and total cost by call, with inlined code as calls. */
#include <inttypes.h>

#include "formats.h"
#include "levels.h"

struct writer {
	struct out *out;
	const struct profile *profile;
	struct numbering objects, files, functions;
	const struct func *func;
	const char *file;
	bool inner;
};

/* Every name has an id, so that none can be mistaken for one. */
static void put_name(struct writer *writer, const char *key, struct numbering *ids,
		     const char *name)
{
	uint32_t count = ids->count, id = numbering_intern(ids, (uintptr_t)name);

	buf_printf(&writer->out->buf, "%s=(%u)%s%s\n", key, id + 1, id == count ? " " : "",
		   id == count ? plain_text(text_or(name, "???"), "", 0) : "");
}

static void put_function(struct writer *writer, const struct func *func, bool inner, bool called)
{
	put_name(writer, called ? "cob" : "ob", &writer->objects, func->dso->path);
	put_name(writer, called ? "cfl" : "fl", &writer->files, func->file);
	put_name(writer, called ? "cfn" : "fn", &writer->functions,
		 inner ? intern_printf("%s'2", func->name) : func->name);
}

static uint64_t line_or_zero(uint64_t line)
{
	return line == NONE ? 0 : line;
}

static void put_item(struct writer *writer, const struct item *item)
{
	const char *file = item->file && item->line != NONE ? item->file : item->func->file;
	struct buf *to = &writer->out->buf;
	bool continues = item->func == writer->func && item->inner == writer->inner;

	if (!continues) {
		buf_char(to, '\n');
		put_function(writer, item->func, item->inner, false);
	}
	if (file != (continues ? writer->file : item->func->file))
		put_name(writer, file == item->func->file ? "fe" : "fi", &writer->files, file);
	writer->func = item->func;
	writer->inner = item->inner;
	writer->file = file;
	if (item->callee) {
		put_function(writer, item->callee, item->inner_callee, true);
		buf_printf(to, "calls=%" PRIu64 " %" PRIu64 "\n", MAX(item->count, 1),
			   line_or_zero(item->callee->line));
	}
	buf_dec(to, line_or_zero(item->line));
	vec_each_ptr(total, &writer->profile->totals)
		buf_printf(to, " %" PRIu64, total->event == item->event ? item->period : 0);
	buf_char(to, '\n');
	out_step(writer->out);
}

/* An event's short name is a word, and unlike any other's. */
static const char *short_name(struct table *taken, const char *event)
{
	struct buf word = { 0 };

	for (const char *c = event; *c; c++)
		buf_add(&word, is_word(*c) && !(*c & 0x80) && *c != '$' ? c : "_", 1);
	while (!word.len || !table_add(taken, word.at, word.len))
		buf_char(&word, '_');
	return intern_buf(&word);
}

static void put_header(const struct profile *profile, struct buf *to)
{
	struct table taken = { 0 };

	buf_text(to, "# callgrind format\nversion: 1\ncreator: hotlines " HOTLINES_VERSION
		     "\npositions: line\n");
	vec_each_ptr(total, &profile->totals)
		buf_printf(to, "event: %s : %s\n", short_name(&taken, total->event->name),
			   plain_text(total->event->name, "", 0));
	buf_text(to, "events:");
	vec_each(name, &taken.keys)
		buf_printf(to, " %s", *name);
	buf_text(to, "\nsummary:");
	vec_each_ptr(total, &profile->totals)
		buf_printf(to, " %" PRIu64, total->selected.period);
	buf_char(to, '\n');
}

/* Without recursion the stream's sums are enough, and without its samples they are all there is. */
static void gather_sums(const struct callpath *path, struct items *items)
{
	const struct profile *profile = path->profile;

	if (!profile->weights.len)
		msg_warn("the stream has no samples, so a viewer will count recursive calls twice; "
			 "export from a stream that has them");
	vec_each_ptr(row, &profile->byspot)
		if (row->cost.self.period)
			vec_add(items, (struct item){ row->func ? row->func : &path->other.func,
						      NULL, row->file, row->line,
						      row->cost.self.period, 0, row->cost.event });
	/* Samples give no count of calls; their own number stands in for it. */
	vec_each_ptr(row, &profile->bycall)
		vec_add(items, (struct item){ row->caller, row->callee, row->file, row->line,
					      row->cost.total.period, row->cost.total.count,
					      row->cost.event });
}

void write_callgrind(struct out *out, const struct profile *profile)
{
	struct writer writer = { out, profile };
	struct items items = { 0 };
	struct callpath path;

	callpath_open(&path, profile);
	if (!levels_gather(&path, &items))
		gather_sums(&path, &items);
	vec_rank(item, &items, item->func->key.index, item->inner, item->line);
	put_header(profile, &out->buf);
	vec_each(item, &items)
		put_item(&writer, item);
}

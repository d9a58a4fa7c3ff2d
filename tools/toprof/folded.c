/* --format folded: a line for each distinct stack of names, with its self period. */
#include "common/report/notes.h"
#include "formats.h"

struct line {
	const char *stack;
	uint64_t period;
};

/* flamegraph.pl would take a name's closing " 12" for a second count. */
static const char *folded_name(const char *function)
{
	const char *name = plain_text(function, ";", ':'), *space = strrchr(name, ' ');

	if (!space || space[1 + strspn(space + 1, "0123456789.")])
		return name;
	return intern_printf("%.*s_%s", (int)(space - name), name, space + 1);
}

static void spell(const struct callpath *path, const char **names, struct buf *text)
{
	text->len = 0;
	vec_each_ptr(loc, &path->frames) {
		const char **name = &names[loc->func->key.index];

		if (!*name)
			*name = folded_name(loc->func->name);
		if (text->len)
			buf_char(text, ';');
		buf_str(text, text_bytes(*name));
	}
}

void write_folded(struct out *out, const struct profile *profile)
{
	const struct event *event = export_event(profile, "folded");
	const char **names = allocate(profile->funcs.len + 1, sizeof(*names));
	VEC(struct line) lines = { 0 };
	struct table stacks = { 0 };
	struct buf text = { 0 };
	struct callpath path;

	callpath_open(&path, profile);
	weight_each(weight, profile, event) {
		uint32_t index;

		if (!weight->amount.period)
			continue;
		callpath_expand(&path, weight->stack);
		spell(&path, names, &text);
		index = table_intern(&stacks, text.at, text.len);
		if (index == lines.len)
			vec_add(&lines, (struct line){ stacks.keys.at[index] });
		lines.at[index].period += weight->amount.period;
	}
	vec_rank(line, &lines, line->stack);
	vec_each(line, &lines) {
		buf_text(&out->buf, line->stack);
		buf_char(&out->buf, ' ');
		buf_dec(&out->buf, line->period);
		buf_char(&out->buf, '\n');
		out_step(out);
	}
}

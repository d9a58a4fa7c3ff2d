/* One function's .asm file. Declared in files.h. */
#include <inttypes.h>

#include "files.h"

/* One figure is self; where calls add to it, both are spelled out. */
static const char *comment_for(const struct files *files, const struct total *total,
			       const struct cost *cost)
{
	if (!cost->total.count)
		return "";
	return intern_printf("/* %s */", cost->self.count == cost->total.count
						 ? figure(files, total, cost->self.period)
						 : figures(files, total, cost));
}

void render_assembly(const struct files *files, const struct output *output, struct buf *to)
{
	buf_text(to, ASSEMBLY_MARK);
	buf_printable(to, text_bytes(output->code.at[0]->function));
	buf_text(to, " */");
	vec_each_ptr(insn, &output->code) {
		buf_printf(to, "\n%-50s %8" PRIx64 ":      ",
			   comment_for(files, output->total, &insn->cost), insn->vaddr);
		for (struct str rest = text_bytes(insn->text); rest.len;) {
			buf_char(to, '\t');
			buf_printable(to, str_cut(&rest, '\t'));
		}
	}
}

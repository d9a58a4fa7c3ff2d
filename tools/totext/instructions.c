#include "instructions.h"

#include "common/report/notes.h"

enum { LOOPS_OPENED = 3 };

NAMED_GROUPS(bodies, struct body);

static struct bodies gather_bodies(const struct listing *listing)
{
	GROUPS(size_t) places = { 0 }; /* of each instruction in its body */
	struct bodies bodies = { 0 };

	vec_each_ptr(insn, &listing->report->profile->insns) {
		struct body *body = group_of(&bodies, KEY(insn->func), insn->func);
		size_t place = *group_of(&places, KEY(insn->func, insn->vaddr), body->code.len),
		       column = listing_column(listing, insn->cost.event);

		if (place == body->code.len)
			vec_add(&body->code, instruction_of(insn));
		if (column == EVENT_COLUMNS_MAX)
			continue;
		body->code.at[place].costs.at[column] = &insn->cost;
		body->heat += percent(insn->cost.self.period, listing->scales[column].whole);
	}
	vec_rank(body, &bodies, MOST(body->heat), body->func->name);
	return bodies;
}

/* Under --loops many functions were disassembled, only to find the few that hold those. */
static bool holds_hot_loop(const struct listing *listing, const struct func *func)
{
	uint64_t top = listing->report->top;

	for (size_t i = 0; i < MIN(listing->loops.listed, top ? top : LOOPS_OPENED); i++)
		if (listing->loops.at[i].row->func == func)
			return true;
	return false;
}

void write_instructions(struct screen *screen, const struct listing *listing, bool of_loops,
			bool interleave)
{
	struct bodies bodies = gather_bodies(listing);
	bool lists_callers =
		of_loops || listing->report->whole || listing->report->profile->foci.len;
	size_t callers = 0;

	end_line(screen);
	put_heading(screen, "Instructions", listing_scale_name(listing));
	put_paragraph(screen, DIM, notes_skid(listing->report->profile));
	vec_each(body, &bodies) {
		if (of_loops && !holds_hot_loop(listing, body->func))
			continue;
		if (!lists_callers && body->heat == 0 && bodies.at->heat > 0) {
			callers++;
			continue;
		}
		body_sort(body);
		body_write(screen, listing, body, interleave);
	}
	if (!callers)
		return;
	end_line(screen);
	put_paragraph(screen, DIM,
		      intern_printf("--whole also lists %s without self cost",
				    units_count(callers, "function")));
}

/* The instructions of the hot functions. Declared in report.h. */
#include <inttypes.h>

#include "report.h"

struct instruction {
	const struct insn *insn;
	const struct cost *costs[EVENT_COLUMNS_MAX];
};

struct body {
	const struct func *func;
	double heat;
	VEC(struct instruction) code;
};

struct bodies {
	struct body *at;
	size_t len, cap;
};

static int by_address(const void *left, const void *right)
{
	return ORDER(((const struct instruction *)left)->insn->vaddr,
		     ((const struct instruction *)right)->insn->vaddr);
}

static int by_heat(const void *left, const void *right)
{
	const struct body *a = left, *b = right;

	if (!a->func || !b->func)
		return !a->func - !b->func;
	return a->heat != b->heat ? ORDER(b->heat, a->heat) : strcmp(a->func->name, b->func->name);
}

static struct bodies gather_bodies(const struct report *report)
{
	struct bodies bodies = { 0 };
	VEC(uint32_t) places = { 0 };
	struct table keys = { 0 };

	vec_extend(&bodies, report->profile->funcs.len);
	vec_each_ptr(insn, &report->profile->insns) {
		const uint64_t key[] = { (uintptr_t)insn->func, insn->vaddr };
		uint32_t index = table_intern(&keys, key, sizeof(key));
		size_t column = report_column(report, insn->cost.event);
		struct body *body = &bodies.at[insn->func->key.index];

		if (index == places.len) {
			vec_add(&places, (uint32_t)body->code.len);
			vec_add(&body->code, (struct instruction){ insn });
		}
		body->func = insn->func;
		if (column == EVENT_COLUMNS_MAX)
			continue;
		body->code.at[places.at[index]].costs[column] = &insn->cost;
		body->heat += percent(insn->cost.self.period, report->wholes[column]);
	}
	table_release(&keys);
	vec_release(&places);
	vec_sort(&bodies, by_heat);
	return bodies;
}

static void write_body(struct report *report, struct body *body)
{
	struct screen *screen = &report->screen;
	const struct insn *before = NULL;

	vec_sort(&body->code, by_address);
	put_function_heading(report, body->func, NULL);
	put_cost_titles(report);
	end_line(screen);
	vec_each(instruction, &body->code) {
		const struct insn *insn = instruction->insn;
		const struct text_line *line = report_line(report, insn->file, insn->line);

		if (insn->file &&
		    (!before || before->file != insn->file || before->line != insn->line)) {
			move_to(screen, 2 * report->columns * SHARE_WIDTH + 2);
			put_format(screen, DIM, "%s  ",
				   report_place(report, insn->file, insn->line));
			put_within(screen, BOLD, str_trim(name_bytes(line ? line->text : NULL)),
				   SIZE_MAX);
			end_line(screen);
		}
		put_costs(report, instruction->costs);
		put_format(screen, PLAIN, "    %" PRIx64 "  %s", insn->vaddr, insn->text);
		end_line(screen);
		before = insn;
	}
}

void write_assembly(struct report *report)
{
	struct bodies bodies = gather_bodies(report);

	put_heading(report, "Instructions of the hottest functions", report_shares(report));
	vec_each(body, &bodies) {
		if (body->func)
			write_body(report, body);
		vec_release(&body->code);
	}
	vec_release(&bodies);
}

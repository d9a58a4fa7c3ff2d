#include "common/binary/sequences.h"

#include <dwarf.h>

#include "common/base/cursor.h"

struct machine {
	struct cursor rest;
	struct line_row row;
	bool in_sequence;
};

static uint64_t take_signed(struct cursor *cursor)
{
	const struct str before = cursor->left;
	const uint64_t value = cursor_varint(cursor), bits = 7 * (before.len - cursor->left.len);

	return bits && bits < 64 && value >> (bits - 1) ? value | (UINT64_MAX << bits) : value;
}

/* A row reaches to the next one, and one that covers nothing is dropped. */
static void end_row(struct machine *machine, struct line_rows *rows)
{
	if (machine->in_sequence &&
	    (vec_last(rows)->end = machine->row.start) <= vec_last(rows)->start)
		rows->len--;
}

static void add_row(struct machine *machine, struct line_rows *rows)
{
	end_row(machine, rows);
	if (!machine->in_sequence) {
		machine->row.sequence_start = machine->row.start;
		machine->row.sequence_line = machine->row.line;
	}
	machine->in_sequence = true;
	vec_add(rows, machine->row);
}

static void run_extended(struct machine *machine, struct line_rows *rows)
{
	const struct str operands = cursor_take(&machine->rest, cursor_varint(&machine->rest));
	const uint64_t opcode = number_at(operands, 0, 1);

	if (opcode == DW_LNE_set_address) {
		machine->row.start =
			number_at(operands, 1, MIN(operands.len - 1, sizeof(uint64_t)));
	} else if (opcode == DW_LNE_end_sequence) {
		end_row(machine, rows);
		machine->in_sequence = false;
		machine->row = (struct line_row){ .file = 1, .line = 1 };
	}
}

static void run(struct machine *machine, uint32_t opcode, struct line_rows *rows)
{
	const struct line_table *table = &rows->table;
	struct line_row *row = &machine->row;
	struct cursor *rest = &machine->rest;

	if (opcode >= table->opcode_base) {
		opcode -= table->opcode_base;
		row->start += opcode / table->line_range * table->step;
		row->line += (uint32_t)(table->line_base + (int)(opcode % table->line_range));
		add_row(machine, rows);
	} else if (!opcode) {
		run_extended(machine, rows);
	} else if (opcode == DW_LNS_copy) {
		add_row(machine, rows);
	} else if (opcode == DW_LNS_advance_pc) {
		row->start += cursor_varint(rest) * table->step;
	} else if (opcode == DW_LNS_advance_line) {
		row->line += (uint32_t)take_signed(rest);
	} else if (opcode == DW_LNS_set_file) {
		row->file = (uint32_t)cursor_varint(rest);
	} else if (opcode == DW_LNS_set_column) {
		row->column = (uint32_t)cursor_varint(rest);
	} else if (opcode == DW_LNS_const_add_pc) {
		row->start += (255 - table->opcode_base) / table->line_range * table->step;
	} else if (opcode == DW_LNS_fixed_advance_pc) {
		row->start += number_at(cursor_take(rest, 2), 0, 2);
	} else {
		for (uint64_t left = number_at(table->operand_counts, opcode - 1, 1); left; left--)
			cursor_varint(rest);
	}
}

static int by_start(const void *left, const void *right)
{
	const struct line_row *a = left, *b = right;

	return a->start != b->start ? ORDER(a->start, b->start)
				    : ORDER(a->sequence_line, b->sequence_line);
}

void sequences_read(struct line_rows *rows, const struct binary *debug, Dwarf_Die *unit)
{
	struct machine machine = { .row = { .file = 1, .line = 1 } };
	Dwarf_Attribute attribute;
	const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	struct str tables = str_of("");
	Dwarf_Word offset;

	if (dwarf_formudata(dwarf_attr(unit, DW_AT_stmt_list, &attribute), &offset) == 0)
		tables = str_from(linetable_section(debug), offset);
	linetable_take(&rows->table, &tables, debug, str_of(text_or(folder, "")));
	rows->len = 0;
	for (machine.rest = cursor_over(rows->table.program); machine.rest.left.len;)
		run(&machine, (uint32_t)number_at(cursor_take(&machine.rest, 1), 0, 1), rows);
	vec_sort(rows, by_start);
}

void sequences_release(struct line_rows *rows)
{
	vec_release(&rows->table.files);
	vec_release(rows);
}

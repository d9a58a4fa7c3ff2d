/* The parts of the page's data, each in the file of its name. */
#pragma once

#include "activity.h"
#include "common/view/view.h"
#include "data.h"

NAMED_VEC(code, const struct insn *); /* sorted by DSO and address */

/* The instructions in the page's order. */
struct code code_gather(const struct profile *profile);
/* The last instruction of the DSO that starts at or before the address, or NO_INDEX. */
uint32_t code_find(const struct code *code, const struct dso *dso, uint64_t vaddr);

void summary_write(struct data *data);
void stacks_write(struct data *data);
void tracks_write(struct data *data, const struct activity_grid *grid);
void sources_write(struct data *data);
void code_write(struct data *data, const struct code *code);
void loops_write(struct data *data, const struct code *code);
void heap_write(struct data *data);
void waits_write(struct data *data);
void document_write(struct json *json, const char *key, const struct document *document);
void diff_write(struct data *data);
/* What the command took, and the notes: a profile and a diff both have these. */
void preamble_write(struct data *data);

/* The kernel's own list of its symbols, as in /proc/kallsyms. */
#pragma once

#include "common/binary/symtab.h"
#include "common/io/input.h"
#include "common/stream/rows.h"

struct kallsyms_entry {
	uint64_t address;
	const char *name;   /* NULL for data, which only ends the function before it */
	const char *module; /* interned, such as "[ext4]", or NULL */
};

/* Zeroed, it is empty. */
struct kallsyms {
	VEC(struct kallsyms_entry) entries;
	struct arena names;
};

void kallsyms_add_line(struct kallsyms *kallsyms, struct str line);
/* Returns 0, or -1 after a message. */
int kallsyms_read(struct kallsyms *kallsyms, struct input *in);
/* The same for a file that the user named, which must hold symbols. */
int kallsyms_load(struct kallsyms *kallsyms, const char *path);
/* Adds the symbols of the kernel or of one module, at the DSO's own addresses. */
void kallsyms_symbols(const struct kallsyms *kallsyms, const struct dso *dso,
		      struct symtab *symtab);

/* The build id of the running kernel, or of its module "[name]"; NULL if it is not known. */
const char *kernel_build_id(const char *module);

static inline bool dso_is_kernel(const struct dso *dso)
{
	return dso->addresses == ADDRESS_MODULE || str_starts(str_of(dso->path), "[kernel");
}

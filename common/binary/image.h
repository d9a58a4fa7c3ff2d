/* A DSO together with its files: its functions, and the way from its addresses to theirs. */
#pragma once

#include "common/binary/finder.h"
#include "common/binary/symtab.h"

struct image {
	const struct dso *dso;
	struct found files;
	struct symtab symbols;   /* of the files, by virtual address */
	struct symtab recorded;  /* of the sym rows, by the DSO's own addresses */
	struct binary *embedded; /* holds names of `symbols`, or is NULL */
	uint64_t anchor; /* for the kernel: the address in the file of its address 0, or NONE */
};

void image_open(struct image *image, const struct dso *dso, struct found files);
/* Call it for each sym row of the DSO, and then symtab_finish on `recorded`. */
void image_add_recorded(struct image *image, const struct sym *sym);
/* The address in the file for one of the DSO's addresses, or NONE. */
uint64_t image_vaddr(const struct image *image, uint64_t address);
/*
 * The function at one of the DSO's addresses, with its bounds as virtual addresses if it can.
 * One that only the unwinding tables know is named [unknown].
 */
bool image_symbol(const struct image *image, uint64_t address, uint64_t vaddr,
		  struct symbol *symbol);
void image_release(struct image *image);

/* True for a kernel that was recorded at its run-time addresses, which are not the file's. */
static inline bool kernel_needs_aligning(const struct dso *dso)
{
	return dso->addresses == ADDRESS_VADDR && str_starts(str_of(dso->path), "[kernel");
}

/* The file to symbolize, or NULL. */
static inline const struct binary *image_lines(const struct image *image)
{
	return image->files.debug && image->files.debug->has_lines ? image->files.debug : NULL;
}

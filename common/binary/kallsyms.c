#include "common/binary/kallsyms.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/base/msg.h"
#include "common/binary/binary.h"

enum { PAGE_BYTES = 4096 };

/* ffffffffc0a01000 t ext4_readdir	[ext4] */
void kallsyms_add_line(struct kallsyms *kallsyms, struct str line)
{
	struct kallsyms_entry entry = { 0 };
	struct str name;
	bool is_code;

	/* Addresses of 0 are what an unprivileged reader is shown. */
	if (!str_take_hex(&line, &entry.address) || !entry.address || line.len < 4 ||
	    line.at[0] != ' ' || line.at[2] != ' ')
		return;
	is_code = (line.at[1] | 0x20) == 't' || (line.at[1] | 0x20) == 'w';
	line = str_from(line, 3);
	name = str_cut(&line, memchr(line.at, '\t', line.len) ? '\t' : ' ');
	line = str_trim(line);
	entry.module = line.len ? intern(line) : NULL;
	if (is_code && !str_starts(name, "$"))
		entry.name = memcpy(arena_alloc(&kallsyms->names, name.len + 1), name.at, name.len);
	if (entry.name || (!is_code && kallsyms->entries.len && vec_last(&kallsyms->entries)->name))
		vec_add(&kallsyms->entries, entry);
}

int kallsyms_read(struct kallsyms *kallsyms, struct input *in)
{
	struct str line;
	int rc;

	while ((rc = input_line(in, &line)) > 0)
		kallsyms_add_line(kallsyms, line);
	return rc;
}

int kallsyms_load(struct kallsyms *kallsyms, const char *path)
{
	struct input in;
	int rc = input_open(&in, path) < 0 ? -1 : kallsyms_read(kallsyms, &in);

	input_close(&in);
	if (rc == 0 && !kallsyms->entries.len)
		return msg_error("%s: no symbols with addresses; copy /proc/kallsyms as root on "
				 "the recorded machine",
				 path);
	return rc;
}

/* The address in the list of the DSO's address 0, or NONE. */
static uint64_t origin(const struct kallsyms *kallsyms, const struct dso *dso, const char *module)
{
	uint64_t lowest = NONE;

	if (dso->addresses == ADDRESS_VADDR)
		return 0;
	vec_each(entry, &kallsyms->entries) {
		if (!entry->name || entry->module != module)
			continue;
		if (!module && dso->anchor && text_is(entry->name, dso->anchor))
			return entry->address;
		lowest = MIN(lowest, entry->address);
	}
	/* A module's code starts a page. */
	return module && lowest != NONE ? lowest - lowest % PAGE_BYTES : NONE;
}

void kallsyms_symbols(const struct kallsyms *kallsyms, const struct dso *dso, struct symtab *symtab)
{
	const char *module = dso->addresses != ADDRESS_MODULE ? NULL
			     : dso->path[0] == '['            ? dso->path
							      : intern_printf("[%s]", dso->path);
	uint64_t zero = origin(kallsyms, dso, module);

	vec_each(entry, &kallsyms->entries) {
		const struct kallsyms_entry *next = entry + 1;
		bool ends_code = entry != vec_last(&kallsyms->entries) && !next->name &&
				 next->module == module && next->address > entry->address;

		if (zero != NONE && entry->name && entry->module == module &&
		    !text_is(entry->name, "_etext")) {
			symtab_add(symtab, entry->address - zero, 0, entry->name, 0);
			if (ends_code)
				vec_last(&symtab->symbols)->size = next->address - entry->address;
		}
	}
}

/* These files are bare ELF notes, without the file around them that libelf would need. */
static const char *build_id_in_notes(const char *notes, size_t len)
{
	for (Elf32_Nhdr note; len >= sizeof(note);) {
		size_t id_at, size;

		memcpy(&note, notes, sizeof(note));
		id_at = sizeof(note) + ((size_t)note.n_namesz + 3) / 4 * 4;
		size = id_at + ((size_t)note.n_descsz + 3) / 4 * 4;
		if (size > len)
			break;
		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 &&
		    memcmp(notes + sizeof(note), "GNU", 4) == 0)
			return build_id_hex(notes + id_at, note.n_descsz);
		notes += size;
		len -= size;
	}
	return NULL;
}

const char *kernel_build_id(const char *module)
{
	struct str name = str_of(text_or(module, ""));
	char notes[PAGE_BYTES];
	ssize_t len;
	int fd;

	if (module && (!str_skip(&name, "[") || !str_chop(&name, "]") || str_has(name, "/")))
		return NULL;
	fd = open(module ? intern_printf("/sys/module/%s/notes/.note.gnu.build-id", intern(name))
			 : "/sys/kernel/notes",
		  O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	len = read(fd, notes, sizeof(notes));
	close(fd);
	return build_id_in_notes(notes, (size_t)MAX(len, 0));
}

#include "callgrind_builds.h"

#include "common/binary/elfsyms.h"
#include "common/io/regular_file.h"

/* A jump into the middle of a function passes for a call, so a few may fail in the right build. */
enum { MISFITS_ONE_IN = 10 };

/* In the build that ran, a call of each function goes to the start of a symbol. */
static bool calls_fit(const struct callgrind *profile, const char *object,
		      const struct binary *binary)
{
	struct numbering called = { 0 }, fitting = { 0 };
	struct symtab symbols = { 0 };
	bool fits;

	elfsyms_add(&symbols, binary);
	symtab_finish(&symbols);
	vec_each(call, &profile->calls) {
		const struct symbol *symbol;

		/* Callgrind names code without a symbol by its address. */
		if (call->object != object || str_starts(text_bytes(call->function), "0x"))
			continue;
		symbol = symtab_find(&symbols, call->address);
		if (symbol || binary->has_symtab)
			numbering_intern(&called, pointer_key(call->function));
		if (symbol && symbol->start == call->address)
			numbering_intern(&fitting, pointer_key(call->function));
	}
	fits = (called.count - fitting.count) * MISFITS_ONE_IN <= called.count &&
	       (called.count || profile->has_file_addresses);
	numbering_release(&called);
	numbering_release(&fitting);
	symtab_release(&symbols);
	return fits;
}

struct build callgrind_build(const struct callgrind *profile, const struct profile_file *file,
			     const char *object)
{
	struct binary *binary = binary_open(object);
	struct build build = { BUILD_UNKNOWN };

	/* With no allowance for copying: a rebuild may follow at once, and names still give lines.
	 */
	if (binary && !is_later_by(0, binary->info.st_mtim, file->written) &&
	    calls_fit(profile, object, binary))
		build = (struct build){ BUILD_FITS, binary->build_id };
	else if (binary && profile->has_file_addresses)
		build.fit = BUILD_OTHER;
	binary_close(binary);
	return build;
}

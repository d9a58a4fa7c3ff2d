#include "common/cost/libcname.h"

static bool starts_with_processor(struct str rest)
{
	static const char *const processors[] = { "sse",      "ssse",    "avx",     "evex",
						  "erms",     "fma",     "ia32",    "generic",
						  "simd",     "asimd",   "sve",     "neon",
						  "mops",     "a64fx",   "aarch64", "falkor",
						  "thunderx", "kunpeng", "emag" };

	for (size_t i = 0; i < COUNT_OF(processors); i++)
		if (str_starts(rest, processors[i]))
			return true;
	return false;
}

const char *libc_variant_of(const char *symbol)
{
	struct str rest = str_of(symbol), name;

	if (!str_skip(&rest, "__") || str_has(rest, ":") || str_has(rest, "@"))
		return NULL;
	str_skip(&rest, "ieee754_");
	name = str_cut(&rest, '_');
	str_skip(&rest, "chk_");
	return name.len && starts_with_processor(rest) ? intern(name) : NULL;
}

/* Most names that start with __libc_, such as __libc_start_main, have no other. */
static bool has_libc_alias(struct str name)
{
	static const char *const names[] = {
		"malloc", "calloc",   "realloc", "free",    "memalign", "valloc", "pvalloc",
		"read",   "write",    "pread",   "pwrite",  "open",     "close",  "lseek",
		"fcntl",  "fork",     "accept",  "connect", "send",     "sendto", "sendmsg",
		"recv",   "recvfrom", "recvmsg", "system"
	};

	str_chop(&name, "64");
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (str_is(name, names[i]))
			return true;
	return false;
}

const char *libc_public_name(const char *symbol)
{
	struct str name = str_of(symbol), rest;
	bool is_internal = str_skip(&name, "__GI_") && name.len;

	rest = name;
	if (str_skip(&rest, "__libc_")) {
		if (has_libc_alias(rest))
			return intern(rest);
	} else if (is_internal && name.len > 2) {
		str_skip(&name, "__");
	}
	return is_internal ? intern(name) : libc_variant_of(symbol);
}

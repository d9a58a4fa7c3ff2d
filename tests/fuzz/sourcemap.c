/* Source maps, and lookups in what was read. */
#include "tools/symbatch/sourcemap.h"

#include "harness.h"

void fuzz(struct str input)
{
	struct sourcemap map = { 0 };
	bool minified;

	if (sourcemap_parse(&map, input, "/app") == 0)
		for (uint64_t line = 0; line < 4; line++) {
			const struct map_segment *found =
				sourcemap_find(&map, line, input.len % 64);

			if (found && (found->source >= map.sources.len ||
				      (found->name != NO_INDEX && found->name >= map.names.len)))
				abort();
			sourcemap_line(&map, line, &minified);
		}
	sourcemap_release(&map);
}

#include "harness.h"

#include <fcntl.h>
#include <getopt.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/binary/demangle.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

bool run_tool(tool_main *tool, const char *option, struct str input)
{
	char path[32], *argv[] = { "fuzz", path, option && !*option ? path : (char *)option, NULL };
	int file = memfd_create("input", MFD_CLOEXEC), sink = open("/dev/null", O_WRONLY), status;

	if (write(file, input.at, input.len) != (ssize_t)input.len || dup2(sink, STDOUT_FILENO) < 0)
		abort();
	snprintf(path, sizeof(path), "/proc/self/fd/%d", file);
	optind = 0;
	status = tool(option ? 3 : 2, argv);
	/* A tool that finishes closes its output; the next file must not take that number. */
	dup2(sink, STDOUT_FILENO);
	close(sink);
	close(file);
	return status == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct region memory = { 0 };

	region_enter(&memory);
	fuzz((struct str){ (const char *)data, size });
	demangle_release();
	intern_release_all();
	region_enter(NULL);
	region_release(&memory);
	return 0;
}

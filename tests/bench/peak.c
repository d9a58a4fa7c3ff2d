/*
 * Preloaded into a pipeline, this appends "NAME KILOBYTES" to the file $PEAK_LOG as each process
 * exits. The figure is the process's own peak: getrusage() and time(1) would report a helper's,
 * such as llvm-symbolizer's, where that is larger.
 */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned long peak_kilobytes(void)
{
	static const char key[] = "VmHWM:";
	FILE *status = fopen("/proc/self/status", "r");
	unsigned long peak = 0;
	char line[256];

	if (!status)
		return 0;
	while (fgets(line, sizeof(line), status))
		if (strncmp(line, key, strlen(key)) == 0)
			peak = strtoul(line + strlen(key), NULL, 10);
	fclose(status);
	return peak;
}

__attribute__((destructor)) static void log_peak(void)
{
	const char *path = getenv("PEAK_LOG");
	FILE *log = path ? fopen(path, "a") : NULL;

	if (!log)
		return;
	fprintf(log, "%s %lu\n", program_invocation_short_name, peak_kilobytes());
	fclose(log);
}

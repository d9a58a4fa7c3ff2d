#include "common/cost/runtimes.h"

#include <fnmatch.h>
#include <inttypes.h>

#include "common/io/path.h"

const struct runtime runtimes[] = {
	{ "node", "V8's profiler", LIST("node", "nodejs", "libnode.so*"),
	  .has_mode = { true, true, true },
	  .no_attach = "V8's profiler cannot be attached without opening a port",
	  .advice = "for JavaScript's lines, start it with: hotlines -- node ..." },
	{ "python", "py-spy", LIST("python", "python[23]", "python[23].[0-9]*", "libpython[23]*"),
	  .needs = "py-spy", .install = "pip install py-spy", .has_mode = { true, true },
	  .advice = "for Python's lines, have py-spy on PATH and run: hotlines -- python3 ..." },
	{ "java", "Flight Recorder", LIST("java", "libjvm.so"),
	  LIST("mvn", "mvnw", "kotlin", "scala", "groovy", "clojure"), .needs = "jfr",
	  .install = "it comes with a JDK: apt install default-jdk-headless",
	  .has_mode = { true, false, true },
	  .advice = "for the JVM's lines, have a JDK's jfr on PATH and run: hotlines -- java ..." },
	{ 0 },
};

const struct runtime *runtime_named(const char *name)
{
	for (const struct runtime *runtime = runtimes; runtime->name; runtime++)
		if (text_is(name, runtime->name))
			return runtime;
	return NULL;
}

static bool matches(struct str name, const char *pattern)
{
	return fnmatch(pattern, name.at, 0) == 0;
}

const struct runtime *runtime_of_program(const char *path)
{
	struct str name = str_of(path_file_name(path));

	for (const struct runtime *runtime = runtimes; runtime->name; runtime++)
		if (str_any(matches, name, runtime->programs) ||
		    str_any(matches, name, runtime->launchers))
			return runtime;
	return NULL;
}

const struct runtime *runtime_of_process(uint64_t pid)
{
	const char *path = path_real(intern_printf("/proc/%" PRIu64 "/exe", pid));

	return path ? runtime_of_program(path) : NULL;
}

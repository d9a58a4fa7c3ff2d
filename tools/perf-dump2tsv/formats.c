#include "formats.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "builds.h"
#include "common/io/gzip.h"
#include "common/io/path.h"
#include "common/io/progress.h"
#include "dump/dump.h"
#include "jit.h"
#include "passing.h"
#include "perf/perf.h"
#include "script/script.h"
#include "symbols.h"

static int refuse(const struct profile_file *file)
{
	static const char *const reasons[] = {
		[FORMAT_UNKNOWN] = "not a recording that we know; " FORMATS_READ,
		[FORMAT_EMPTY] =
			"the input is empty; record again, and check that the recorder ran",
		[FORMAT_PERF_SWAPPED] = "this perf.data is big-endian, a byte order that we do not "
					"decode; run perf script -i on it and pass that text",
		[FORMAT_PERF_FIRST] = "this is the first perf format (PERFFILE), which we do not "
				      "decode; run perf script -i on it and pass that text",
		[FORMAT_STREAM] = "this is already a hotlines stream; give it to addrcollect or a "
				  "later stage",
		[FORMAT_JSON] = "this is JSON, not a native recording; give a JavaScript profile "
				"to jsprof2tsv",
		[FORMAT_UTF16] = UTF16_FAULT,
	};

	if (format_is_for_prof2tsv(file->format))
		return msg_error("%s: this is another profiler's file, not a native "
				 "recording; give it to prof2tsv",
				 file->input.name);
	return msg_error("%s: %s", file->input.name, reasons[file->format]);
}

static int read_recording(struct recording *recording, struct profile_file *file)
{
	bool is_empty;
	int rc;

	if (recording->options->wall &&
	    (file->format == FORMAT_DUMP || file->format == FORMAT_TEXT))
		return msg_error("%s: --wall does not read a recording's text; give the perf.data "
				 "that it was printed from",
				 recording->name);
	progress_begin("reading", "samples");
	if (file->format == FORMAT_PERF)
		rc = perf_read(recording, file);
	else if (file->format == FORMAT_DUMP)
		rc = dump_read(recording, file);
	else if (file->format == FORMAT_TEXT)
		rc = script_read(recording, file);
	else
		rc = refuse(file);
	if (rc < 0)
		return -1;
	is_empty = !recording->samples && !recording->options->may_be_empty;
	if (is_empty && recording->options->wall)
		return msg_error("%s: no thread ran or woke during the recording, so it shows no "
				 "wait; record while the program works, or see where it hangs with "
				 "eu-stack -p PID",
				 recording->name);
	if (is_empty)
		return msg_error(
			"%s: the recording has no samples; record for longer, at a higher "
			"rate (hotlines --freq, perf record -F), or with an event that occurs",
			recording->name);
	builds_warn(recording);
	jit_warn_of_unused_maps(recording);
	symbols_write(recording);
	recording_end(recording);
	return 0;
}

/* perf record --threads makes a directory, whose header is the file "data". */
static const char *file_to_open(const char *path)
{
	const char *header = path_join(path, "data");
	struct stat info;

	return !text_is(path, "-") && stat(header, &info) == 0 ? header : path;
}

/* The tool that reads the file, if this one does not. */
static const char *other_reader(const struct profile_file *file)
{
	if (format_is_for_prof2tsv(file->format))
		return "prof2tsv";
	return file->format == FORMAT_JSON ? "jsprof2tsv" : NULL;
}

/* We have already read some of the pipe, so the other reader gets a spooled copy. */
static int become_other_reader(struct profile_file *file, struct out *out)
{
	const char *self = path_real("/proc/self/exe"),
		   *reader = path_join(path_folder(text_or(self, ".")), other_reader(file));

	if (profile_file_make_seekable(file) < 0)
		return -1;
	out_flush(out);
	lseek(file->input.fd, 0, SEEK_SET);
	dup2(file->input.fd, STDIN_FILENO);
	fcntl(STDIN_FILENO, F_SETFD, 0);
	execl(reader, reader, (char *)NULL);
	return msg_error("%s: cannot run it: %s; install hotlines again", reader, strerror(errno));
}

int formats_convert(const char *path, struct reader_options *options, bool any, struct out *out)
{
	struct recording recording = { .out = out,
				       .path = text_is(path, "-") ? NULL : path,
				       .options = options };
	struct profile_file file;
	int rc = profile_file_open(&file, file_to_open(path));

	recording.name = file.input.name;
	if (path_is_under(path, "/dev/fd"))
		recording.path = recording.name;
	recording.file = &file;
	if (rc == 0 && any && options->wall &&
	    (other_reader(&file) || file.format == FORMAT_STREAM))
		msg_warn("%s: --wall adds no waits to what is not a native recording; if it has "
			 "none, record again with hotlines --wall",
			 recording.name);
	if (rc == 0 && any && other_reader(&file))
		rc = become_other_reader(&file, out);
	else if (rc == 0)
		rc = any && file.format == FORMAT_STREAM
			     ? pass_stream(&file.input, out, options->text_path)
			     : read_recording(&recording, &file);
	finder_release(&options->finder);
	profile_file_close(&file);
	return rc;
}

static const char *kind_of(const struct profile_file *file)
{
	if (file->format == FORMAT_STREAM)
		return input_is_gzipped(&file->input) ? "gzipped-stream" : "stream";
	if (format_is_for_prof2tsv(file->format))
		return format_of_prof2tsv(file->format);
	return file->format == FORMAT_JSON ? "javascript" : "native";
}

int formats_identify(const char *path, struct out *out)
{
	struct profile_file file;
	int rc = profile_file_open(&file, file_to_open(path));

	if (rc == 0)
		buf_printf(&out->buf, "%s\n", kind_of(&file));
	profile_file_close(&file);
	return rc;
}

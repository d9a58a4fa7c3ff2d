#include "common/io/gzip.h"

#include <zlib.h>

#include "common/base/msg.h"

enum { GZIP_WINDOW = 15 + 16 };

struct gzip {
	struct input packed;
	z_stream inflater;
	bool member_ended;
};

static long read_inflated(void *context, char *to, size_t room)
{
	struct gzip *gzip = context;
	z_stream *inflater = &gzip->inflater;

	inflater->next_out = (Bytef *)to;
	inflater->avail_out = (uInt)room;
	while (inflater->avail_out == room) {
		struct str packed;
		int rc;

		if (input_want(&gzip->packed, 2) < 0)
			return -1;
		packed = input_waiting(&gzip->packed);
		if (gzip->member_ended && !str_is_gzip(packed))
			break;
		if (gzip->member_ended)
			inflateReset(inflater);
		inflater->next_in = (Bytef *)packed.at;
		inflater->avail_in = (uInt)packed.len;
		rc = inflate(inflater, Z_NO_FLUSH);
		gzip->packed.next += packed.len - inflater->avail_in;
		gzip->member_ended = rc == Z_STREAM_END;
		if (rc != Z_OK && rc != Z_STREAM_END)
			return msg_error("%s: byte %llu: the gzip data is %s; copy the file again",
					 gzip->packed.name,
					 (unsigned long long)input_offset(&gzip->packed),
					 packed.len ? "damaged" : "cut short");
	}
	return (long)(room - inflater->avail_out);
}

static void close_gzip(void *context)
{
	struct gzip *gzip = context;

	inflateEnd(&gzip->inflater);
	input_close(&gzip->packed);
	dispose(gzip);
}

int input_gunzip(struct input *in)
{
	struct gzip *gzip;

	if (input_want(in, 2) < 0)
		return -1;
	if (!str_is_gzip(input_waiting(in)))
		return 0;
	gzip = allocate(1, sizeof(*gzip));
	gzip->packed = *in;
	*in = input_borrow(-1, in->name);
	in->read = read_inflated;
	in->close = close_gzip;
	in->context = gzip;
	if (inflateInit2(&gzip->inflater, GZIP_WINDOW) != Z_OK)
		return msg_error("%s: zlib cannot start; unpack the file with gunzip", in->name);
	return 0;
}

bool input_is_gzipped(const struct input *in)
{
	return in->read == read_inflated;
}

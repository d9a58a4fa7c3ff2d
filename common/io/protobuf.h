/* Splits a protobuf message into its fields, so that a large one can be decoded piece by piece. */
#pragma once

#include "common/base/str.h"

struct protobuf_field {
	uint64_t number;
	bool has_bytes;
	uint64_t value; /* of a number; for bytes, their length */
	struct str bytes;
};

enum protobuf_status { PROTOBUF_TAKEN, PROTOBUF_CUT, PROTOBUF_DAMAGED };

/* Takes a varint or a string of bytes, the only types that pprof uses, off the front. */
enum protobuf_status protobuf_take(struct str *message, struct protobuf_field *field);

#include "common/io/protobuf.h"

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, WIRE_BITS = 3, VARINT_MAX_BYTES = 10 };

static enum protobuf_status take_varint(struct str *from, uint64_t *value)
{
	*value = 0;
	for (size_t i = 0; i < VARINT_MAX_BYTES; i++) {
		if (i == from->len)
			return PROTOBUF_CUT;
		*value |= (uint64_t)(from->at[i] & 0x7f) << (7 * i);
		if (!(from->at[i] & 0x80)) {
			*from = str_from(*from, i + 1);
			return PROTOBUF_TAKEN;
		}
	}
	return PROTOBUF_DAMAGED;
}

enum protobuf_status protobuf_take(struct str *message, struct protobuf_field *field)
{
	uint64_t key, type;
	enum protobuf_status status = take_varint(message, &key);

	if (status != PROTOBUF_TAKEN)
		return status;
	type = key % (1 << WIRE_BITS);
	*field = (struct protobuf_field){ key >> WIRE_BITS, type == WIRE_BYTES };
	if (!field->number || (type != WIRE_VARINT && type != WIRE_BYTES))
		return PROTOBUF_DAMAGED;
	status = take_varint(message, &field->value);
	if (status != PROTOBUF_TAKEN || !field->has_bytes)
		return status;
	if (field->value > message->len)
		return PROTOBUF_CUT;
	field->bytes = str_first(*message, (size_t)field->value);
	*message = str_from(*message, field->bytes.len);
	return PROTOBUF_TAKEN;
}

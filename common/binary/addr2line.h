/* Mends the answers that addr2line gives with the wrong file. */
#pragma once

#include "common/binary/binary.h"
#include "common/binary/symbolizer_state.h"

void addr2line_correct(struct symbolizer *symbolizer, const struct binary *debug);

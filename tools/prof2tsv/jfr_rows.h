/* The stream of a Flight Recorder file that has been read. */
#pragma once

#include "common/io/out.h"
#include "jfr_print.h"

void jfr_write(struct jfr *jfr, struct out *out);

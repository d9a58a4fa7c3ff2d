/* The layouts that tojson writes. Each writes one whole JSON value. */
#pragma once

#include "common/json.h"
#include "common/profile.h"

enum { DEFAULT_TOP = 50 };

void write_annotate(struct json *json, const struct profile *profile, uint64_t top);
void write_report(struct json *json, const struct profile *profile);
/* The member "coverage": what the figures leave out, and why. */
void write_coverage(struct json *json, const struct profile *profile);

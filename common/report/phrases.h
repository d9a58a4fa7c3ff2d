/* The words of the stream's columns, as reports say them. */
#pragma once

#include "common/stream/schema.h"

/* What a diff on this basis assumes. */
const char *basis_phrase(enum basis by);
/* Why a file may not be the one that was compiled, or NULL. */
const char *file_doubt(enum file_state state);
/* A reason in a few plain words. */
const char *reason_phrase(enum reason reason);

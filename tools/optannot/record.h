/* One of LLVM's YAML records, as clang and rustc save them. */
#pragma once

#include "message.h"

/* Parses the document and delivers its remark. Returns NULL, or what is wrong with it. */
const char *record_parse(struct str document, struct listener *listener);

/* Takes a demangled function name apart. The names returned are interned. */
#pragma once

#include "common/base/intern.h"

/* Without return type, template arguments and parameters: "std::vector::push_back". */
const char *funcname_plain(const char *function);
/* The same, but Rust's "<Type as Trait>::f" keeps its trait, which may be all that differs. */
const char *funcname_label(const char *function);
/* The last part of that: "push_back". */
const char *funcname_last(const char *function);
/* The whole name up to its parameter list. */
const char *funcname_without_parameters(const char *function);

/* funcname_plain and funcname_last without interning, for names that come by the million. */
void funcname_add_plain(struct buf *to, const char *function);
struct str funcname_last_of_plain(struct str plain);

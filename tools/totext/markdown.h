/* The first screen as tables, for a comment on a pull request. */
#pragma once

#include "report.h"

void write_markdown(struct report *report);

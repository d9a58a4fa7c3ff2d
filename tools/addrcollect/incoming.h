/* The stream being read, and what each of its rows became, by index. */
#pragma once

#include "common/cost/profile.h"

struct incoming {
	struct profile rows;
	struct row_list merged[ROW_KINDS];
	VEC(uint32_t) stack_ids;      /* in the output, by index; they have no struct there */
	struct table spelled;         /* stacks as the reader spelled them */
	VEC(uint32_t) spelled_stacks; /* the id of each */
	bool any_sample;
};

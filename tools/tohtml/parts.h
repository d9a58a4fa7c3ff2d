/* The parts of the page's data, each in the file of its name. */
#pragma once

#include "activity.h"
#include "data.h"

void summary_write(struct data *data);
void stacks_write(struct data *data);
void tracks_write(struct data *data, const struct activity_grid *grid);
void sources_write(struct data *data);
void code_write(struct data *data);
void diff_write(struct data *data);

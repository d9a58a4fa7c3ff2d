/* Lays out any view as lines for a terminal, which totext prints and totui lets the user move
 * through. */
#pragma once

#include "common/text/screen.h"

void layout_view(struct screen *screen, const struct view *view);
/* Leaves out the empty views. */
void layout_document(struct screen *screen, const struct document *document);
/* The titles of a view's figures, from the current column on. */
void layout_titles(struct screen *screen, const struct view *view);
/* A share in SHARE_WIDTH columns, coloured by its size. */
void layout_share(struct screen *screen, struct view_cell share);

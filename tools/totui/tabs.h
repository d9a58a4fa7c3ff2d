/* The tables of the overview. */
#pragma once

#include "browser.h"

const char *tab_name(enum tab tab);
bool tab_exists(const struct browser *browser, enum tab tab);
/* The one with which the text report begins. */
enum tab tab_first(const struct browser *browser);
void tab_write(struct browser *browser, enum tab tab);

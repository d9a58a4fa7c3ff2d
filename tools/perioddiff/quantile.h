/* How many standard errors a difference must pass, for chance to pass them only so often. */
#pragma once

#include <stddef.h>

/* `chance` counts both directions. With 0 degrees of freedom, the variance is known: it is normal.
 */
double quantile(double chance, size_t freedom);

/* The other places where a build keeps a file of one version of a package. */
#pragma once

/*
 * Where the compiled file would be in a vendor folder or a module cache at `root`, relative to it.
 * NULL if it is no package's, or if the vendor folder has another version.
 */
const char *vendored_path(const char *root, const char *name);

/* Finds the package with a binary's debug information, in the database that dpkg keeps. */
#pragma once

/* "NAME=VERSION" of the debug package; NULL unless dpkg installed the file at `path`. */
const char *debug_package_of(const char *path);

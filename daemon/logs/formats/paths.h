/* What the name and the place of a log tell about it. */
#ifndef LOGS_FORMATS_PATHS_H
#define LOGS_FORMATS_PATHS_H
#include <glib.h>
#include <stdbool.h>

#include "daemon/logs/reading/format.h"

/* The name of a file without .gz or .zst (up = 0), or of a directory above it; "" when there is
 * none or path is NULL. The caller frees it. */
char *path_name(const char *path, int up);
bool path_name_is(const char *path, int up, const char *const *names);

/* The name of the file with another ending, or NULL unless it has this one. The caller frees it. */
char *path_name_swapped(const char *path, const char *ending, const char *other);

/* Whether a file, or its .gz or .zst, is there, relative to the source's directory. */
bool path_has_sibling(const struct source_start *start, const char *relative);

/* The names that match a glob in a directory given relative to the source's, sorted, and without
 * .gz or .zst. The caller frees the list. */
GPtrArray *path_siblings(const struct source_start *start, const char *relative, const char *glob);

/* Whether a name out of a log stays inside the directory that it is joined to. */
bool is_plain_name(const char *name);
#endif

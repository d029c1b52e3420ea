/* File-system operations that GLib lacks. */
#ifndef BASE_FILES_H
#define BASE_FILES_H
#include <stddef.h>
#include <stdint.h>

#include "daemon/base/error.h"

/* Removes what it can of a tree, following no link. */
void files_remove_tree(const char *path);

/* A descriptor of a new file with no name in TMPDIR, or -1. */
int files_open_temporary(struct error *err);
/* Writes all the bytes to such a file, and leaves its position at the start. */
bool files_write_temporary(int fd, uint64_t offset, const char *bytes, size_t size,
                           struct error *err) MUST_CHECK;

/* Raises the limit on open descriptors as far as the system lets it. */
void files_allow_many_open(void);
#endif

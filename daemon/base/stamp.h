/* What shows that a file has changed, without reading it: its size, and the times of its last write
 * and of its last change. No program can set the second of those. */
#ifndef BASE_STAMP_H
#define BASE_STAMP_H
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

struct stamp {
    char text[72]; /* empty when there is no such file */
    uint64_t inode, size;
    struct timespec changed_at;
};

struct stamp stamp_from(const struct stat *status);
/* Empty unless it is a regular file. */
struct stamp stamp_of(const char *path);

/* Whether the file changed so lately that its times may not show the next change. */
bool stamp_is_recent(const struct stamp *stamp);
#endif

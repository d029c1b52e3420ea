/* The files of schema/migrations, sql/ and web/, compiled into the program. Code that wants one
 * known file includes the generated "embedded.h" and names its symbol instead. */
#ifndef BASE_ASSET_H
#define BASE_ASSET_H
#include <stddef.h>

struct asset {
    const char *path; /* from the project's root */
    const char *text; /* ends with a NUL that size does not count */
    size_t size;
};

/* Sorted by path; the last entry has a NULL path. */
extern const struct asset assets[];
#endif

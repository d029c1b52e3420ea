/* The regular files of a directory tree, in name order, without those that are hidden. */
#ifndef LOGS_WALK_H
#define LOGS_WALK_H
#include <stddef.h>

#include "daemon/base/error.h"
#include "daemon/base/stamp.h"

struct walk_entry {
    char *path;
    int error; /* the errno of an entry that could not be looked into; 0 for a file */
    struct stamp stamp;
    bool follows_link; /* the walk has met a link to a directory */
};

/* Gets some entries at a time, at least one, which live for the call alone. */
typedef bool walk_visit(const struct walk_entry *entries, size_t count, void *context,
                        struct error *err);

/* Fails when visit does, or when the root cannot be opened. */
bool walk_tree(const char *root, walk_visit *visit, void *context, struct error *err) MUST_CHECK;
#endif

/* The files under the watched directories, and which of them have changed. Scans find everything;
 * inotify only makes it sooner. It belongs to the watcher's thread. */
#ifndef SERVER_WATCH_TREE_H
#define SERVER_WATCH_TREE_H
#include <stdint.h>

#include "daemon/base/stamp.h"
#include "daemon/server/server_config.h"

/* Times are monotonic. */
struct watched_file {
    char *path;
    const struct watch_root *root;
    struct stamp stamp;
    gint64 changed_at;
    gint64 waiting_since; /* its first change since it was last read */
    gint64 not_before;
    gint64 retry_at; /* the same, but a change ends it */
    bool grows;      /* its new lines are read without waiting for it to settle */
    bool failed;     /* at its last reading */
    unsigned scan;
};

struct tree;

/* Takes roots, an array of struct watch_root. Directories in `ignored`, NULL-ended, are left out.
 */
struct tree *tree_new(GPtrArray *roots, const char *const *ignored);
void tree_free(struct tree *tree);

/* Both may free any file. Events are ready when the descriptor, which may be -1, has input. */
void tree_scan(struct tree *tree);
void tree_take_events(struct tree *tree);
int tree_descriptor(const struct tree *tree);

/* Whether the path lies under a watched directory. */
bool tree_covers(const struct tree *tree, const char *path);
size_t tree_size(const struct tree *tree);
/* The set of files that have changed; remove each when it has been read. */
GHashTable *tree_waiting(const struct tree *tree);
/* Looks at the file again. False if it has changed since the last look. */
bool tree_is_steady(struct tree *tree, struct watched_file *file);
/* The file is to be read again whenever the one at `path` appears or changes. */
void tree_add_dependency(struct tree *tree, const struct watched_file *file, const char *path);
#endif

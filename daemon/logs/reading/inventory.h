/* The files that a reading rests on, each stamped before it is read. While none of them changes,
 * reading again would give the same. Any thread may add to an inventory, and adding to NULL does
 * nothing. */
#ifndef LOGS_READING_INVENTORY_H
#define LOGS_READING_INVENTORY_H
#include <glib.h>
#include <pthread.h>

#include "daemon/base/digest.h"
#include "daemon/base/stamp.h"

struct inventory {
    struct digest listed; /* of the files that were named, or met in a walk, in their order */
    /* The other files that readers looked for, as {path: stamp}. The paths are percent-encoded,
     * because they need not be UTF-8. */
    json_t *siblings;
    bool is_doubtful; /* the reading rests on more than this shows */

    const char *root; /* of the walk under way, while its list covers all files below */
    pthread_mutex_t lock;
};

struct inventory inventory_new(void);
void inventory_clear(struct inventory *inventory);
typedef struct inventory Inventory; /* for g_auto */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Inventory, inventory_clear)

void inventory_add_listed(struct inventory *inventory, const char *path, const struct stamp *stamp);
/* A reader is about to look for this file. */
void inventory_add_sibling(struct inventory *inventory, const char *path);
/* A reader is about to list this directory. */
void inventory_add_directory(struct inventory *inventory, const char *path);
/* For a pipe, or a failure that may pass. */
void inventory_doubt(struct inventory *inventory);

/* Whether the siblings of an earlier inventory are as they were. */
bool inventory_siblings_are_unchanged(const json_t *siblings);
#endif

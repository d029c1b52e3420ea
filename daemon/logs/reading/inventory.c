#include "daemon/logs/reading/inventory.h"

#include <inttypes.h>
#include <string.h>

struct inventory inventory_new(void)
{
    return (struct inventory){.siblings = json_object(), .lock = PTHREAD_MUTEX_INITIALIZER};
}

void inventory_clear(struct inventory *inventory)
{
    json_decref(inventory->siblings);
}

void inventory_add_listed(struct inventory *inventory, const char *path, const struct stamp *stamp)
{
    if (!inventory)
        return;
    g_autofree char *line = g_strdup_printf("%" PRIx64 " %s %s", stamp->inode, stamp->text, path);

    pthread_mutex_lock(&inventory->lock);
    struct digest chain[] = {inventory->listed, digest_of(line, strlen(line))};
    inventory->listed = digest_of(chain, sizeof chain);
    inventory->is_doubtful |= stamp_is_recent(stamp);
    pthread_mutex_unlock(&inventory->lock);
}

static struct stamp stamp_of_any(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? stamp_from(&status) : (struct stamp){0};
}

/* The first stamp stays, so that a change during the reading shows. */
static void add_stamp(struct inventory *inventory, const char *path)
{
    g_autofree char *key = g_uri_escape_string(path, "/", TRUE);
    struct stamp stamp = stamp_of_any(path);

    pthread_mutex_lock(&inventory->lock);
    if (!json_object_get(inventory->siblings, key))
        json_object_set_new(inventory->siblings, key, json_string(stamp.text));
    inventory->is_doubtful |= stamp_is_recent(&stamp);
    pthread_mutex_unlock(&inventory->lock);
}

/* A walk leaves out what is hidden. */
static bool is_covered_by_walk(const char *root, const char *path)
{
    g_autofree char *plain = g_canonicalize_filename(path, NULL);
    size_t length = strlen(root);

    return strncmp(plain, root, length) == 0 && plain[length] == '/' &&
           !strstr(plain + length, "/.");
}

void inventory_add_sibling(struct inventory *inventory, const char *path)
{
    if (inventory && !(inventory->root && is_covered_by_walk(inventory->root, path)))
        add_stamp(inventory, path);
}

void inventory_add_directory(struct inventory *inventory, const char *path)
{
    if (inventory)
        add_stamp(inventory, path);
}

void inventory_doubt(struct inventory *inventory)
{
    if (!inventory)
        return;
    pthread_mutex_lock(&inventory->lock);
    inventory->is_doubtful = true;
    pthread_mutex_unlock(&inventory->lock);
}

bool inventory_siblings_are_unchanged(const json_t *siblings)
{
    const char *key;
    json_t *stamp;

    json_object_foreach ((json_t *)siblings, key, stamp) {
        g_autofree char *path = g_uri_unescape_string(key, NULL);
        if (g_strcmp0(json_string_value(stamp), stamp_of_any(path).text) != 0)
            return false;
    }
    return true;
}

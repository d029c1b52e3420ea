#include "daemon/logs/walk.h"

#include <dirent.h>
#include <errno.h>
#include <glib.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { ENTRIES_AT_ONCE = 1024 };

struct walk {
    walk_visit *visit;
    void *context;
    struct error *err;
    GHashTable *visited;
    struct walk_entry found[ENTRIES_AT_ONCE];
    size_t count;
    bool has_met_link;
};

static bool hand_over(struct walk *walk)
{
    bool go_on = !walk->count || walk->visit(walk->found, walk->count, walk->context, walk->err);
    while (walk->count)
        g_free(walk->found[--walk->count].path);
    return go_on;
}

static bool add_entry(struct walk *walk, const char *path, int error, struct stamp stamp)
{
    walk->found[walk->count++] =
        (struct walk_entry){g_strdup(path), error, stamp, walk->has_met_link};
    return walk->count < ENTRIES_AT_ONCE || hand_over(walk);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Links can lead in a circle. */
static bool is_first_visit(GHashTable *visited, const struct stat *directory)
{
    return g_hash_table_add(visited, g_strdup_printf("%ju:%ju", (uintmax_t)directory->st_dev,
                                                     (uintmax_t)directory->st_ino));
}

/* One entry that cannot be opened must not cost the rest of a tree. */
static bool note_failure(struct walk *walk, const char *path, bool is_root)
{
    return is_root ? error_errno(walk->err, "cannot open %s", path)
                   : add_entry(walk, path, errno, (struct stamp){0});
}

static bool walk_path(struct walk *walk, const char *path, bool is_root);

static bool walk_directory(struct walk *walk, const char *path, bool is_root)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, by_name);
    bool go_on = true;

    if (count < 0)
        return note_failure(walk, path, is_root);
    for (int i = 0; i < count; i++) {
        g_autofree char *inner = g_build_filename(path, entries[i]->d_name, NULL);
        go_on = go_on && walk_path(walk, inner, false);
        free(entries[i]);
    }
    free(entries);
    return go_on;
}

static bool walk_path(struct walk *walk, const char *path, bool is_root)
{
    struct stat status;

    if (lstat(path, &status) != 0)
        return note_failure(walk, path, is_root);
    bool is_link = S_ISLNK(status.st_mode);
    if (is_link && stat(path, &status) != 0)
        return note_failure(walk, path, is_root);
    walk->has_met_link |= is_link && S_ISDIR(status.st_mode) && !is_root;
    if (S_ISDIR(status.st_mode) && is_first_visit(walk->visited, &status))
        return walk_directory(walk, path, is_root);
    return !S_ISREG(status.st_mode) || add_entry(walk, path, 0, stamp_from(&status));
}

bool walk_tree(const char *root, walk_visit *visit, void *context, struct error *err)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct walk walk = {visit, context, err, visited};
    return walk_path(&walk, root, true) && hand_over(&walk);
}

#include "daemon/server/watch/tree.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/server/log.h"

enum { EVENT_BUFFER_BYTES = 64 * 1024, MOST_EVENT_READS = 64 };
static const uint32_t EVENTS = IN_CREATE | IN_MODIFY | IN_ATTRIB | IN_MOVED_TO | IN_ONLYDIR;

struct directory {
    char *path;
    const struct watch_root *root;
};

struct tree {
    GPtrArray *roots;
    char **ignored;
    int inotify;
    unsigned scan;
    GHashTable *files;      /* path to struct watched_file */
    GHashTable *waiting;    /* a set of those */
    GHashTable *dependents; /* path to a set of paths */
    GHashTable *watches;    /* inotify's number to struct directory */
    GHashTable *visited;    /* "device:inode" to the path that this scan knows it by */
    GHashTable *complaints; /* a set of the warnings given, so that each is given once */
};

static void log_failure(struct tree *tree, const char *what, const char *place)
{
    struct error err;
    error_errno(&err, "%s %s", what, place);
    if (g_hash_table_add(tree->complaints, g_strdup(err.message)))
        LOG(LOG_WARNING, "watch_failed", "{ss}", "message", err.message);
}

static void mark_changed(struct tree *tree, struct watched_file *file)
{
    file->changed_at = g_get_monotonic_time();
    file->retry_at = 0;
    if (g_hash_table_add(tree->waiting, file))
        file->waiting_since = file->changed_at;
}

static void mark_dependents(struct tree *tree, const char *path)
{
    GHashTable *dependents = g_hash_table_lookup(tree->dependents, path);
    g_autoptr(GList) paths = dependents ? g_hash_table_get_keys(dependents) : NULL;

    for (const GList *link = paths; link; link = link->next) {
        struct watched_file *file = g_hash_table_lookup(tree->files, link->data);
        if (file)
            mark_changed(tree, file);
    }
}

static bool restamp(struct tree *tree, struct watched_file *file, struct stamp stamp)
{
    if (strcmp(stamp.text, file->stamp.text) == 0 && stamp.inode == file->stamp.inode)
        return false;
    file->stamp = stamp;
    mark_changed(tree, file);
    mark_dependents(tree, file->path);
    return true;
}

bool tree_is_steady(struct tree *tree, struct watched_file *file)
{
    return !restamp(tree, file, stamp_of(file->path));
}

static void visit_file(struct tree *tree, const struct watch_root *root, const char *path,
                       const struct stat *status)
{
    struct watched_file *file = g_hash_table_lookup(tree->files, path);
    if (!file) {
        file = g_new(struct watched_file, 1);
        *file = (struct watched_file){g_strdup(path), root,
                                      .grows = g_str_has_suffix(path, ".jsonl") ||
                                               g_str_has_suffix(path, ".ndjson")};
        g_hash_table_insert(tree->files, file->path, file);
    }
    file->scan = tree->scan;
    restamp(tree, file, stamp_from(status));
}

static bool leads_to(const char *path, const struct stat *directory)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == directory->st_dev &&
           status.st_ino == directory->st_ino;
}

/* A directory that is watched in its own right is read with its own options. Links can lead to a
 * directory twice, or in a circle. */
static bool may_enter(struct tree *tree, const char *path, const struct watch_root *root,
                      const struct stat *status)
{
    for (char **ignored = tree->ignored; *ignored; ignored++) {
        if (leads_to(*ignored, status))
            return false;
    }
    for (size_t i = 0; strcmp(path, root->path) != 0 && i < tree->roots->len; i++) {
        if (leads_to(((struct watch_root *)tree->roots->pdata[i])->path, status))
            return false;
    }
    g_autofree char *identity =
        g_strdup_printf("%jx:%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino);
    const char *known_as = g_hash_table_lookup(tree->visited, identity);
    if (known_as && strcmp(known_as, path) != 0 && leads_to(known_as, status))
        return false;
    g_hash_table_insert(tree->visited, g_steal_pointer(&identity), g_strdup(path));
    return true;
}

static void add_watch(struct tree *tree, const struct watch_root *root, const char *path)
{
    int number = tree->inotify < 0 ? -1 : inotify_add_watch(tree->inotify, path, EVENTS);
    if (number >= 0) {
        struct directory directory = {g_strdup(path), root};
        g_hash_table_insert(tree->watches, GINT_TO_POINTER(number),
                            g_memdup2(&directory, sizeof directory));
    } else if (tree->inotify >= 0 && errno == ENOSPC) {
        log_failure(tree, "fs.inotify.max_user_watches is too low, so only scans see changes in",
                    root->path);
    }
}

static void visit(struct tree *tree, const struct watch_root *root, const char *path);

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* The watch comes before the listing, so that no file falls between them. */
static void visit_directory(struct tree *tree, const struct watch_root *root, const char *path)
{
    struct dirent **entries = NULL;

    add_watch(tree, root, path);
    int count = scandir(path, &entries, is_visible, alphasort);
    if (count < 0 && errno != ENOENT)
        log_failure(tree, "cannot list", path);
    for (int i = 0; i < count; i++) {
        g_autofree char *inner = g_build_filename(path, entries[i]->d_name, NULL);
        visit(tree, root, inner);
        free(entries[i]);
    }
    free(entries);
}

static void visit(struct tree *tree, const struct watch_root *root, const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0) {
        if (errno != ENOENT || strcmp(path, root->path) == 0)
            log_failure(tree, "cannot look at", path);
    } else if (S_ISREG(status.st_mode)) {
        visit_file(tree, root, path, &status);
    } else if (S_ISDIR(status.st_mode) && may_enter(tree, path, root, &status)) {
        visit_directory(tree, root, path);
    }
}

static gboolean drop_if_gone(void *path, void *item, void *context)
{
    struct tree *tree = context;
    struct watched_file *file = item;
    (void)path;

    if (file->scan != tree->scan)
        g_hash_table_remove(tree->waiting, file);
    return file->scan != tree->scan;
}

static gboolean is_unknown(void *path, void *unused, void *files)
{
    (void)unused;
    return !g_hash_table_contains(files, path);
}

static gboolean drop_if_unneeded(void *path, void *dependents, void *files)
{
    (void)path;
    g_hash_table_foreach_remove(dependents, is_unknown, files);
    return g_hash_table_size(dependents) == 0;
}

void tree_scan(struct tree *tree)
{
    tree->scan++;
    g_hash_table_remove_all(tree->visited);
    for (size_t i = 0; i < tree->roots->len; i++) {
        const struct watch_root *root = tree->roots->pdata[i];
        visit(tree, root, root->path);
    }
    if (g_hash_table_foreach_remove(tree->files, drop_if_gone, tree) > 0)
        g_hash_table_foreach_remove(tree->dependents, drop_if_unneeded, tree->files);
}

static void take_event(struct tree *tree, const struct inotify_event *event)
{
    const struct directory *directory =
        g_hash_table_lookup(tree->watches, GINT_TO_POINTER(event->wd));

    if (event->mask & IN_Q_OVERFLOW) {
        tree_scan(tree);
    } else if (event->mask & IN_IGNORED) {
        g_hash_table_remove(tree->watches, GINT_TO_POINTER(event->wd));
    } else if (directory && event->len > 0 && event->name[0] != '.') {
        g_autofree char *path = g_build_filename(directory->path, event->name, NULL);
        visit(tree, directory->root, path);
    }
}

/* Bounded, so that a busy writer cannot keep the watcher from reading. */
void tree_take_events(struct tree *tree)
{
    g_autofree char *buffer = g_malloc(EVENT_BUFFER_BYTES);
    ssize_t size = 1;

    for (int reads = 0; tree->inotify >= 0 && size > 0 && reads < MOST_EVENT_READS; reads++) {
        size = read(tree->inotify, buffer, EVENT_BUFFER_BYTES);
        for (ssize_t at = 0; at < size;) {
            const struct inotify_event *event = (const struct inotify_event *)(buffer + at);
            take_event(tree, event);
            at += (ssize_t)(sizeof *event + event->len);
        }
    }
}

static GHashTable *text_table(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

void tree_add_dependency(struct tree *tree, const struct watched_file *file, const char *path)
{
    GHashTable *dependents = g_hash_table_lookup(tree->dependents, path);
    if (!dependents) {
        dependents = text_table(NULL);
        g_hash_table_insert(tree->dependents, g_strdup(path), dependents);
    }
    g_hash_table_add(dependents, g_strdup(file->path));
}

static void free_directory(void *item)
{
    g_free(((struct directory *)item)->path);
    g_free(item);
}

struct tree *tree_new(GPtrArray *roots, const char *const *ignored)
{
    struct tree *tree = g_new(struct tree, 1);
    *tree = (struct tree){
        .roots = roots,
        .ignored = g_strdupv((char **)ignored),
        .files = text_table(g_free),
        .waiting = g_hash_table_new(NULL, NULL),
        .dependents = text_table((GDestroyNotify)g_hash_table_unref),
        .watches = g_hash_table_new_full(NULL, NULL, NULL, free_directory),
        .visited = text_table(g_free),
        .complaints = text_table(NULL),
    };
    tree->inotify = roots->len > 0 ? inotify_init1(IN_CLOEXEC | IN_NONBLOCK) : -1;
    if (roots->len > 0 && tree->inotify < 0)
        log_failure(tree, "only scans will see changes, for want of", "inotify");
    return tree;
}

void tree_free(struct tree *tree)
{
    if (tree->inotify >= 0)
        close(tree->inotify);
    g_hash_table_unref(tree->waiting);
    g_hash_table_unref(tree->files);
    g_hash_table_unref(tree->dependents);
    g_hash_table_unref(tree->watches);
    g_hash_table_unref(tree->visited);
    g_hash_table_unref(tree->complaints);
    g_ptr_array_unref(tree->roots);
    g_strfreev(tree->ignored);
    g_free(tree);
}

int tree_descriptor(const struct tree *tree)
{
    return tree->inotify;
}

bool tree_covers(const struct tree *tree, const char *path)
{
    for (size_t i = 0; i < tree->roots->len; i++) {
        const struct watch_root *root = tree->roots->pdata[i];
        g_autofree char *inside = g_build_filename(root->path, "/", NULL);
        if (g_str_has_prefix(path, inside))
            return true;
    }
    return false;
}

size_t tree_size(const struct tree *tree)
{
    return g_hash_table_size(tree->files);
}

GHashTable *tree_waiting(const struct tree *tree)
{
    return tree->waiting;
}

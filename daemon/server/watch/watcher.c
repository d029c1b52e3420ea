#include "daemon/server/watch/watcher.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "daemon/server/log.h"
#include "daemon/server/watch/deleted_logs.h"
#include "daemon/server/watch/watch_reader.h"

enum {
    GROUP_FILES = 64,       /* share a commit; each holds a lock in PostgreSQL */
    GROUP_BYTES = 64 << 20, /* so that other daemons get some of the large ones */
    /* In units of watch_settle: */
    LINE_PATIENCE = 10, /* for a file that never stops changing, or a table that ends in mid-row */
    DOCUMENT_PATIENCE = 30, /* before a cut document is a reject, or a failure is tried again */
    /* Going over a changing file's old bytes takes at most one part in this many of the time. */
    DUTY_SHARE = 10,
};

struct watcher {
    struct watch_reader reader;
    struct store *store;
    struct server_config *config;
    gint64 settle, next_scan;
    json_t *missing_trials;
    char *trouble;
};

static bool ends_a_line(const struct watched_file *file)
{
    int fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char last = '\n';

    if (fd >= 0 && file->stamp.size > 0 && pread(fd, &last, 1, (off_t)file->stamp.size - 1) != 1)
        last = '\n';
    if (fd >= 0)
        close(fd);
    return last == '\n' || last == '\r';
}

/* Half a row can pass for a whole one. Half a JSON value cannot. */
static bool may_end_in_mid_row(const struct watched_file *file)
{
    g_autofree char *name = g_ascii_strdown(file->path, -1);
    return (g_str_has_suffix(name, ".csv") || g_str_has_suffix(name, ".tsv")) && !ends_a_line(file);
}

static bool is_due(const struct watcher *watcher, const struct watched_file *file)
{
    gint64 now = g_get_monotonic_time(), quiet = now - file->changed_at;
    gint64 patience = LINE_PATIENCE * watcher->settle;

    if (now < MAX(file->not_before, file->retry_at))
        return false;
    if (file->grows || quiet >= patience)
        return true;
    if (quiet >= watcher->settle)
        return !may_end_in_mid_row(file);
    return now - file->waiting_since >= patience && ends_a_line(file);
}

static int by_root_and_path(const void *one, const void *other)
{
    const struct watched_file *a = one, *b = other;
    int order = strcmp(a->root->path, b->root->path);
    return order ? order : strcmp(a->path, b->path);
}

/* In name order, as `relix ingest` reads a directory. */
static GList *due_files(const struct watcher *watcher)
{
    GList *due = NULL;
    GHashTableIter each;
    void *file;

    g_hash_table_iter_init(&each, tree_waiting(watcher->reader.tree));
    while (g_hash_table_iter_next(&each, &file, NULL)) {
        if (is_due(watcher, file))
            due = g_list_prepend(due, file);
    }
    return g_list_sort(due, by_root_and_path);
}

/* A change on NFS makes no event, so each file gets a last look. */
static bool is_still_due(const struct watcher *watcher, struct watched_file *file)
{
    bool due = tree_is_steady(watcher->reader.tree, file) || is_due(watcher, file);
    if (!*file->stamp.text)
        g_hash_table_remove(tree_waiting(watcher->reader.tree), file);
    return due && *file->stamp.text;
}

/* Moves *next past the files that it takes. One that failed goes alone, to spare its neighbours. */
static size_t take_group(const struct watcher *watcher, const GList **next,
                         struct watch_item *items)
{
    size_t count = 0;
    for (uint64_t bytes = 0; *next && count < GROUP_FILES && bytes < GROUP_BYTES;
         *next = (*next)->next) {
        struct watched_file *file = (*next)->data;
        if (count > 0 && (file->root != items->file->root || file->failed || items->file->failed))
            break;
        if (!is_still_due(watcher, file))
            continue;
        gint64 quiet = g_get_monotonic_time() - file->changed_at;
        items[count++] = (struct watch_item){file, quiet < DOCUMENT_PATIENCE * watcher->settle};
        bytes += file->stamp.size;
    }
    return count;
}

static void schedule_next_read(const struct watcher *watcher, const struct watch_item *item)
{
    struct watched_file *file = item->file;
    gint64 now = g_get_monotonic_time(), patience = DOCUMENT_PATIENCE * watcher->settle;

    file->failed = item->result == WATCH_FAILED;
    file->waiting_since = now;
    file->not_before = now + MAX(watcher->settle, (DUTY_SHARE - 1) * item->overhead);
    file->retry_at = item->result == WATCH_UNFINISHED ? file->changed_at + patience
                     : file->failed                   ? now + patience
                                                      : 0;
    if (item->result == WATCH_DONE)
        g_hash_table_remove(tree_waiting(watcher->reader.tree), file);
}

/* False when the database is out of reach. */
static bool read_group(struct watcher *watcher, struct watch_item *items, size_t count)
{
    struct error err;
    bool read = store_reconnect(watcher->store, &watcher->reader.db, &err) &&
                watch_reader_read(&watcher->reader, items, count, &err);
    bool unavailable = !read && (err.kind == ERR_UNAVAILABLE || !watcher->reader.db);

    if (!read)
        watcher->reader.stats->store_failed = true;
    if (!read && count == 1)
        error_wrap(&err, "%s", items->file->path);
    if (!background_is_stopping(watcher->reader.background))
        log_trouble(&watcher->trouble, "watch_failed", read ? NULL : err.message);
    for (size_t i = 0; i < count; i++) {
        if (read)
            schedule_next_read(watcher, &items[i]);
        else if (!unavailable && count == 1)
            schedule_next_read(watcher, &(struct watch_item){items->file, .result = WATCH_FAILED});
        else if (!unavailable)
            items[i].file->failed = true;
        else
            items[i].file->not_before = g_get_monotonic_time() + watcher->settle;
    }
    return !unavailable;
}

static void read_due_files(struct watcher *watcher)
{
    const struct watch_reader *reader = &watcher->reader;
    g_autoptr(GList) due = server_stats_database_is_up(reader->stats) ? due_files(watcher) : NULL;
    struct watch_item items[GROUP_FILES];

    for (const GList *next = due; next && !background_is_stopping(reader->background);) {
        size_t count = take_group(watcher, &next, items);
        if (count > 0 && !read_group(watcher, items, count))
            break;
        reader->stats->waiting_files = g_hash_table_size(tree_waiting(reader->tree));
    }
}

static void make_tree(struct watcher *watcher)
{
    const char *own[] = {watcher->config->site, store_socket_directory(watcher->store), NULL};

    g_clear_pointer(&watcher->reader.tree, tree_free);
    watcher->reader.tree = tree_new(g_ptr_array_ref(watcher->config->watch_roots), own);
    watcher->settle = watcher->config->watch_settle;
    watcher->next_scan = 0;
}

static void review_trials(struct watcher *watcher)
{
    struct watch_reader *reader = &watcher->reader;
    struct error err;

    if (tree_size(reader->tree) == 0 || !server_stats_database_is_up(reader->stats))
        return;
    if (!store_reconnect(watcher->store, &reader->db, &err) ||
        !deleted_logs_review(reader, &watcher->missing_trials, &err))
        log_trouble(&watcher->trouble, "watch_failed", err.message);
}

static void find_changes(struct watcher *watcher)
{
    struct tree *tree = watcher->reader.tree;

    tree_take_events(tree);
    if (g_get_monotonic_time() >= watcher->next_scan) {
        tree_scan(tree);
        review_trials(watcher);
        watcher->next_scan = g_get_monotonic_time() + watcher->config->watch_scan_interval;
    }
    watcher->reader.stats->waiting_files = g_hash_table_size(tree_waiting(tree));
    watcher->reader.stats->watched_files = (long long)tree_size(tree);
}

/* While files wait, events are left to gather between short pauses. */
static bool wait_for_changes(const struct watcher *watcher)
{
    const struct watch_reader *reader = &watcher->reader;
    gint64 pause = MIN(watcher->settle / 2, G_TIME_SPAN_SECOND / 10);

    if (g_hash_table_size(tree_waiting(reader->tree)) > 0)
        return background_wait(reader->background, g_get_monotonic_time() + pause, -1);
    return background_wait(reader->background, watcher->next_scan, tree_descriptor(reader->tree));
}

void watch_directories(struct background *background, struct store *store,
                       struct server_stats *stats)
{
    struct watcher watcher = {
        {background, stats, .committer = committer_start(store), .notices = json_object()}, store};

    do {
        if (background_take_config(background, &watcher.config))
            make_tree(&watcher);
        find_changes(&watcher);
        read_due_files(&watcher);
    } while (wait_for_changes(&watcher));

    committer_stop(watcher.reader.committer);
    tree_free(watcher.reader.tree);
    PQfinish(watcher.reader.db);
    json_decref(watcher.reader.notices);
    server_config_unref(watcher.config);
    json_decref(watcher.missing_trials);
    g_free(watcher.trouble);
}

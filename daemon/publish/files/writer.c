#include "daemon/publish/files/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "daemon/base/files.h"

/* A file that waits in the stage. */
struct move {
    char *from, *to;
    bool is_new;
};

struct writer {
    char *directory, *stage;
    int turn; /* the lock that keeps other writers out */
    json_t *before;
    pthread_mutex_t mutex; /* guards the rest while files are added */
    json_t *after, *part;
    GArray *moves;
    GPtrArray *removed_edits;
};

static void move_clear(void *pointer)
{
    struct move *move = pointer;
    g_free(move->from);
    g_free(move->to);
}

/* A descriptor that holds the lock until it is closed, or -1. */
static int take_lock(const char *directory, const char *name, struct error *err)
{
    g_autofree char *file = g_build_filename(directory, MANIFEST_FOLDER, name, NULL);
    int fd = open(file, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (fd >= 0 && TEMP_FAILURE_RETRY(flock(fd, LOCK_EX)) == 0)
        return fd;
    error_errno(err, "cannot lock %s", file);
    if (fd >= 0)
        close(fd);
    return -1;
}

static bool prepare(struct writer *writer, struct error *err)
{
    g_autofree char *folder = g_path_get_dirname(writer->stage);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_errno(err, "cannot write to %s", writer->directory);
    writer->turn = take_lock(writer->directory, "lock", err);
    if (writer->turn < 0)
        return false;
    files_remove_tree(writer->stage);
    if (g_mkdir_with_parents(writer->stage, 0777) != 0)
        return error_errno(err, "cannot write to %s", folder);
    writer->before = manifest_load(writer->directory, err);
    return writer->before != NULL;
}

struct writer *writer_open(const char *directory, int64_t read_at, struct error *err)
{
    if (!*directory) {
        error_set(err, ERR_USAGE, "the site's directory has an empty name");
        return NULL;
    }
    struct writer *writer = g_new(struct writer, 1);
    *writer = (struct writer){
        .directory = g_strdup(directory),
        .stage = g_build_filename(directory, MANIFEST_FOLDER, "stage", NULL),
        .turn = -1,
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .after = json_pack("{sI s{} s{}}", "read_at", (json_int_t)read_at, "files", "parts"),
        .moves = g_array_new(FALSE, FALSE, sizeof(struct move)),
        .removed_edits = g_ptr_array_new_null_terminated(1, g_free, TRUE),
    };
    g_array_set_clear_func(writer->moves, move_clear);
    if (!prepare(writer, err))
        g_clear_pointer(&writer, writer_close);
    return writer;
}

void writer_close(struct writer *writer)
{
    if (!writer)
        return;
    if (writer->turn >= 0) {
        files_remove_tree(writer->stage);
        close(writer->turn);
    }
    g_array_unref(writer->moves);
    g_ptr_array_unref(writer->removed_edits);
    json_decref(writer->before);
    json_decref(writer->after);
    g_free(writer->stage);
    g_free(writer->directory);
    g_free(writer);
}

bool writer_is_overtaken(const struct writer *writer)
{
    /* A time in the future comes of a clock that was set back, and must not stop publishing. */
    double theirs = json_number_at(writer->before, "read_at");
    return theirs > json_number_at(writer->after, "read_at") && theirs <= (double)g_get_real_time();
}

struct site_settings writer_take_settings(struct writer *writer, struct site_settings settings)
{
    json_t *recorded = json_object_get(writer->before, "daemon_settings");
    struct site_settings daemons = site_settings_read(recorded);

    json_object_set_new(writer->after, "by_daemon", json_boolean(settings.of_daemon));
    if (settings.of_daemon) {
        json_object_set_new(writer->after, "daemon_settings",
                            json_pack("{ss* ss* ss*}", "title", settings.title, "description",
                                      settings.description, "url", settings.url));
        return settings;
    }
    json_object_set(writer->after, "daemon_settings", recorded);
    return (struct site_settings){settings.title ?: daemons.title,
                                  settings.description ?: daemons.description,
                                  settings.url ?: daemons.url};
}

bool writer_keep_part(struct writer *writer, const char *name, const char *version)
{
    json_t *part = json_object_get(json_object_get(writer->before, "parts"), name);
    if (!version || !json_says(part, "version", version))
        return false;

    json_t *paths = json_object_get(part, "paths"), *path;
    size_t i;
    json_array_foreach (paths, i, path) {
        if (!manifest_file_stands(writer->before, writer->directory, json_string_value(path)))
            return false;
    }
    json_t *marks = json_object_get(writer->before, "files");
    json_array_foreach (paths, i, path) {
        const char *key = json_string_value(path);
        json_object_set(json_object_get(writer->after, "files"), key, json_object_get(marks, key));
    }
    json_object_set(json_object_get(writer->after, "parts"), name, part);
    return true;
}

void writer_begin_part(struct writer *writer, const char *name, const char *version)
{
    writer->part = json_pack("{ss? s[]}", "version", version, "paths");
    json_object_set_new(json_object_get(writer->after, "parts"), name, writer->part);
}

static bool write_file(const char *file, const char *text, size_t size)
{
    FILE *stream = fopen(file, "wxe");
    if (!stream)
        return false;
    bool written = fwrite(text, 1, size, stream) == size;
    return fclose(stream) == 0 && written;
}

static bool record(struct writer *writer, const char *path, const char *mark)
{
    json_t *files = json_object_get(writer->after, "files");
    pthread_mutex_lock(&writer->mutex);
    bool is_first = !json_object_get(files, path);
    json_object_set_new(files, path, json_string(mark));
    json_array_append_new(json_object_get(writer->part, "paths"), json_string(path));
    pthread_mutex_unlock(&writer->mutex);
    return is_first;
}

/* Returns the file's place in the stage, which the writer owns. */
static const char *plan_move(struct writer *writer, const char *file, bool is_new)
{
    pthread_mutex_lock(&writer->mutex);
    struct move move = {g_strdup_printf("%s/%u", writer->stage, writer->moves->len), g_strdup(file),
                        is_new};
    g_array_append_val(writer->moves, move);
    pthread_mutex_unlock(&writer->mutex);
    return move.from;
}

bool writer_add(struct writer *writer, const char *path, const char *text, size_t size,
                struct error *err)
{
    g_autofree char *file = g_build_filename(writer->directory, path, NULL);
    g_autofree char *mark = manifest_mark(text, size);
    if (!record(writer, path, mark))
        return error_set(err, ERR_INPUT, "two names share the address %s; give one an alias", path);

    enum holding holding = manifest_inspect(writer->before, writer->directory, path, mark);
    if (holding == HOLDS_FOREIGN)
        return error_set(err, ERR_USAGE,
                         "%s is not as relix wrote it, so it is left alone; move it away, or "
                         "publish to another directory",
                         file);
    return holding == HOLDS_WANTED ||
           write_file(plan_move(writer, file, holding == HOLDS_NOTHING), text, size) ||
           error_errno(err, "cannot write %s", file);
}

/* Also removes the folders that this leaves empty, short of the site's own. */
static void remove_file(const struct writer *writer, const char *file)
{
    g_autofree char *top = g_build_filename(writer->directory, "x", NULL);
    g_autofree char *rest = g_strdup(file);
    unlink(file);
    for (char *slash; (slash = strrchr(rest + strlen(top) - 1, '/'));) {
        *slash = '\0';
        if (rmdir(rest) != 0)
            break;
    }
}

static bool move_in(const struct move *move, struct error *err)
{
    if (rename(move->from, move->to) == 0)
        return true;
    g_autofree char *folder = g_path_get_dirname(move->to);
    return (errno == ENOENT && g_mkdir_with_parents(folder, 0777) == 0 &&
            rename(move->from, move->to) == 0) ||
           error_errno(err, "cannot write %s", move->to);
}

static const struct move *move_at(const struct writer *writer, size_t i)
{
    return &g_array_index(writer->moves, struct move, i);
}

/* A new name can need space, so this step alone must be able to go back. */
static bool add_new_files(const struct writer *writer, struct error *err)
{
    for (size_t i = 0; i < writer->moves->len; i++) {
        if (!move_at(writer, i)->is_new || move_in(move_at(writer, i), err))
            continue;
        while (i-- > 0) {
            if (move_at(writer, i)->is_new)
                remove_file(writer, move_at(writer, i)->to);
        }
        return false;
    }
    return true;
}

/* An exchange leaves the old file's removal until after the switch, which keeps that short. Not
 * every file system has it. */
static bool replace_files(const struct writer *writer, struct error *err)
{
    for (size_t i = 0; i < writer->moves->len; i++) {
        const struct move *move = move_at(writer, i);
        if (!move->is_new &&
            renameat2(AT_FDCWD, move->from, AT_FDCWD, move->to, RENAME_EXCHANGE) != 0 &&
            !move_in(move, err))
            return false;
    }
    return true;
}

/* Finds a folder that refuses changes before any is made. */
static bool check_folders(const struct writer *writer, struct error *err)
{
    for (size_t i = 0; i < writer->moves->len; i++) {
        g_autofree char *folder = g_path_get_dirname(move_at(writer, i)->to);
        if (!move_at(writer, i)->is_new && eaccess(folder, W_OK) != 0)
            return error_errno(err, "cannot write to %s", folder);
    }
    return true;
}

/* A page of a hidden or withdrawn result must go, whatever was done to it. */
static bool shows_results(const char *path)
{
    return g_str_has_prefix(path, "benchmarks/") || g_str_has_prefix(path, "agents/");
}

static void remove_stale_files(const struct writer *writer)
{
    const char *path;
    json_t *mark;
    json_object_foreach (json_object_get(writer->before, "files"), path, mark) {
        if (json_object_get(json_object_get(writer->after, "files"), path))
            continue;
        enum holding holding = manifest_inspect(writer->before, writer->directory, path, NULL);
        g_autofree char *file = g_build_filename(writer->directory, path, NULL);
        bool is_edited = holding == HOLDS_FOREIGN && shows_results(path) &&
                         g_file_test(file, G_FILE_TEST_IS_REGULAR);
        if (holding == HOLDS_OURS || is_edited)
            remove_file(writer, file);
        if (is_edited)
            g_ptr_array_add(writer->removed_edits, g_steal_pointer(&file));
    }
}

const char *const *writer_removed_edits(const struct writer *writer)
{
    return (const char *const *)writer->removed_edits->pdata;
}

bool writer_commit(struct writer *writer, struct error *err)
{
    if (!check_folders(writer, err) || !manifest_propose(writer->after, writer->directory, err))
        return false;
    int lock = take_lock(writer->directory, "switch", err);
    if (lock < 0)
        return false;
    bool ok = add_new_files(writer, err) && replace_files(writer, err);
    if (ok)
        remove_stale_files(writer);
    close(lock);
    return ok && manifest_confirm(writer->directory, err);
}

#include "daemon/server/watch/progress.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

#include "daemon/base/digest.h"

enum { CHUNK_BYTES = 256 * 1024 };

char *progress_key(const struct watched_file *file)
{
    return digest_to_text(digest_of(file->path, strlen(file->path)));
}

static uint64_t count_at(const json_t *row, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(row, key));
}

static struct resume_point resume_point_of(const json_t *row)
{
    return (struct resume_point){count_at(row, "resume_offset"), count_at(row, "resume_line")};
}

static void set_resume_point(json_t *row, struct resume_point resume)
{
    json_object_set_new(row, "resume_offset", json_integer((json_int_t)resume.offset));
    json_object_set_new(row, "resume_line", json_integer((json_int_t)resume.line));
}

bool progress_can_resume(const json_t *row)
{
    return resume_point_of(row).offset > 0;
}

void progress_update_tree(const json_t *row, struct tree *tree, struct watched_file *file)
{
    const char *key;
    json_t *stamp;

    file->grows |= progress_can_resume(row);
    json_object_foreach (json_object_get(row, "siblings"), key, stamp) {
        g_autofree char *path = g_uri_unescape_string(key, NULL);
        g_autofree char *plain = g_canonicalize_filename(path, NULL);
        tree_add_dependency(tree, file, plain);
    }
}

/* Hashes the next `size` bytes, or as many as are left, and gives the digest of all so far. */
static char *digest_more(int fd, uint64_t size, XXH3_state_t *hash)
{
    g_autofree char *chunk = g_malloc(MIN(size, CHUNK_BYTES));
    ssize_t got = 1;

    for (; size > 0 && (got = read(fd, chunk, MIN(size, CHUNK_BYTES))) > 0; size -= (uint64_t)got)
        XXH3_64bits_update(hash, chunk, (size_t)got);
    return got < 0 ? NULL : g_strdup_printf("%016" PRIx64, (uint64_t)XXH3_64bits_digest(hash));
}

/* Makes `row` vouch for the file's first `size` bytes, and says whether they begin with those that
 * `known` vouches for. Only all the old bytes prove that: a regrade can change one digit. */
static bool compare_bytes(const char *path, uint64_t size, const json_t *known, bool *begins_alike,
                          json_t *row, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_errno(err, "cannot open");

    uint64_t old_size = MIN(count_at(known, "size"), size);
    XXH3_state_t *hash = XXH3_createState();
    XXH3_64bits_reset(hash);
    g_autofree char *old = digest_more(fd, old_size, hash);
    g_autofree char *whole = old ? digest_more(fd, size - old_size, hash) : NULL;
    bool read = whole || error_errno(err, "cannot read");

    XXH3_freeState(hash);
    close(fd);
    *begins_alike = read && json_says(known, "digest", old);
    json_object_update_new(row, json_pack("{ss?, sI}", "digest", whole, "size", (json_int_t)size));
    return read;
}

/* A row with no digest vouches for nothing, so a failure here only costs a second reading. */
void progress_note_start(json_t *row, const struct watched_file *file)
{
    struct error unused;
    bool alike;
    if (!json_text_at(row, "digest"))
        compare_bytes(file->path, file->stamp.size, NULL, &alike, row, &unused);
}

void progress_note_end(json_t *row, const struct watched_file *file, struct resume_point resume,
                       const struct inventory *inventory)
{
    struct error unused;
    bool alike = true;

    /* The file grew while it was read. */
    if (resume.offset > count_at(row, "size") &&
        (!compare_bytes(file->path, resume.offset, row, &alike, row, &unused) || !alike))
        json_object_del(row, "digest");
    set_resume_point(row, resume);
    if (json_object_size(inventory->siblings) > 0)
        json_object_update(json_object_at(row, "siblings"), inventory->siblings);
}

static json_t *new_row(const struct watched_file *file)
{
    g_autofree char *key = progress_key(file);
    return json_pack("{ss, so, ss, ss, sI}", "path_digest", key, "inode",
                     json_sprintf("%" PRIu64, file->stamp.inode), "options",
                     file->root->options_digest, "stamp", file->stamp.text, "size",
                     (json_int_t)file->stamp.size);
}

bool progress_judge(const struct watched_file *file, const json_t *known, struct progress *progress,
                    struct error *err)
{
    bool applies = json_says(known, "options", file->root->options_digest) &&
                   inventory_siblings_are_unchanged(json_object_get(known, "siblings"));
    bool begins_alike = false;

    *progress = (struct progress){FILE_UNCHANGED, .row = new_row(file)};
    if (!applies || !json_says(known, "stamp", file->stamp.text)) {
        if (applies && json_text_at(known, "digest") &&
            !compare_bytes(file->path, file->stamp.size, known, &begins_alike, progress->row, err))
            return false;
        applies = applies && begins_alike && resume_point_of(known).offset <= file->stamp.size;
        bool same_size = count_at(known, "size") == file->stamp.size;
        progress->change = applies && same_size ? FILE_TOUCHED : FILE_TO_READ;
    }
    if (applies) {
        progress->from = resume_point_of(known);
        json_object_set_new(progress->row, "siblings",
                            json_deep_copy(json_object_get(known, "siblings")));
    }
    set_resume_point(progress->row, progress->from);
    return true;
}

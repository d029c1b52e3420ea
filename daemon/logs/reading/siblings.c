/* Files that a reader looks up beside its source. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/logs/limits.h"
#include "daemon/logs/reading/reading.h"

/* -1 with ERR_NONE when there is no such regular file. */
static int open_file(struct inventory *inventory, const char *path, struct error *err)
{
    static const char *const endings[] = {"", ".gz", ".zst"};
    struct stat status;

    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *name = g_strconcat(path, endings[i], NULL);
        inventory_add_sibling(inventory, name);
        if (stat(name, &status) != 0 || !S_ISREG(status.st_mode))
            continue;
        int fd = open(name, O_RDONLY | O_CLOEXEC);
        if (fd < 0) {
            error_errno(err, "cannot open");
            inventory_doubt(inventory);
        }
        return fd;
    }
    return -1;
}

/* An array of the first `most` top-level objects. */
static json_t *scan_objects(struct reading *reading, struct stream *stream,
                            const struct shape *shape, size_t most, struct error *err)
{
    struct scanner *scanner = scanner_new(stream, &(struct scan_settings){.shape = shape});
    json_auto_t *objects = json_array();
    enum scan_step step = SCAN_RECORD;
    struct record record;

    while (json_array_size(objects) < most &&
           (step = scanner_next(scanner, &record, err)) == SCAN_RECORD)
        json_array_append(objects, record.value);
    reading_notice_dropped(reading, scanner);
    scanner_free(scanner);
    return step == SCAN_RECORD || step == SCAN_END ? json_incref(objects) : NULL;
}

struct sibling {
    int fd;
    struct input *input;
    struct stream *stream;
};

/* False with ERR_NONE when there is no such file. */
static bool sibling_open(struct sibling *sibling, const struct reading *reading,
                         const char *relative_path, struct error *err)
{
    err->kind = ERR_NONE;
    if (!reading->path)
        return false;
    g_autofree char *directory = g_path_get_dirname(reading->path);
    g_autofree char *path = g_build_filename(directory, relative_path, NULL);

    sibling->fd = open_file(reading->sink->inventory, path, err);
    if (sibling->fd < 0)
        return err->kind && error_wrap(err, "%s", relative_path);
    sibling->input = input_from_fd(sibling->fd);
    sibling->stream = input_open(sibling->input, 0, reading->options->max_expanded_bytes);
    return true;
}

static void sibling_close(struct sibling *sibling, const struct reading *reading)
{
    if (input_has_failed(sibling->input))
        inventory_doubt(reading->sink->inventory);
    stream_free(sibling->stream);
    input_free(sibling->input);
    close(sibling->fd);
}

static json_t *read_objects(struct reading *reading, const char *relative_path,
                            const struct shape *shape, size_t most, struct error *err)
{
    struct sibling sibling;

    if (!sibling_open(&sibling, reading, relative_path, err))
        return NULL;
    json_t *objects = scan_objects(reading, sibling.stream, shape, most, err);
    sibling_close(&sibling, reading);
    if (!objects)
        error_wrap(err, "%s", relative_path);
    return objects;
}

char *reading_sibling_text(struct reading *reading, const char *relative_path, struct error *err)
{
    const size_t half = LIMIT_SIBLING_TEXT / 2;
    struct sibling sibling;
    size_t got = half;
    bool read = true;

    if (!sibling_open(&sibling, reading, relative_path, err))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *chunk = g_malloc(half);
    while (read && got == half) {
        read = sibling.stream->read(sibling.stream, chunk, half, &got, err) ||
               error_wrap(err, "%s", relative_path);
        g_string_append_len(text, chunk, (gssize)got);
        if (text->len > LIMIT_SIBLING_TEXT)
            g_string_erase(text, (gssize)half, (gssize)(text->len - LIMIT_SIBLING_TEXT));
    }
    sibling_close(&sibling, reading);
    return read ? g_utf8_make_valid(text->str, (gssize)text->len) : NULL;
}

json_t *reading_sibling(struct reading *reading, const char *relative_path,
                        const struct shape *shape, struct error *err)
{
    json_auto_t *objects = read_objects(reading, relative_path, shape, 1, err);

    if (objects && !json_array_size(objects))
        error_set(err, ERR_INPUT, "%s: the file is empty", relative_path);
    return json_incref(json_array_get(objects, 0));
}

json_t *reading_sibling_lines(struct reading *reading, const char *relative_path,
                              const struct shape *shape, struct error *err)
{
    json_auto_t *objects = read_objects(reading, relative_path, shape, LIMIT_ACTIONS + 1, err);

    if (json_array_size(objects) <= LIMIT_ACTIONS)
        return json_incref(objects);
    error_set(err, ERR_LIMIT, "%s: more than %d records", relative_path, LIMIT_ACTIONS);
    return NULL;
}

/* Sources, one by one: files, directory trees, standard input and uploads. */
#include "daemon/logs/read.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/logs/pattern.h"
#include "daemon/logs/recognise.h"
#include "daemon/logs/validate.h"

typedef struct request {
    const struct read_options *options;
    struct sink *sink;
    struct error *err;
    const char *root; /* of the tree it was met in, where not every file is meant for us */
    bool growing;
    struct bookmark from;
    GHashTable *remembered;
} request_t;

static void request_clear(struct request *request)
{
    g_clear_pointer(&request->remembered, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request_t, request_clear)

static bool is_meant_as_log(struct request *request, const struct recognition *seen)
{
    static struct pattern data_name = {"(?i)\\.(?:jsonl?|ndjson|csv|tsv|eval)(?:\\.gz|\\.zst)?$"};
    return !request->root || seen->is_json || pattern_matches(&data_name, seen->glimpse.path);
}

/* For a source that no format knows, the options may say how to read it. */
static void assume_format(struct request *request, struct recognition *seen)
{
    const struct read_options *options = request->options;

    if (seen->verdict != SEEN_UNKNOWN || !seen->glimpse.head_size ||
        !is_meant_as_log(request, seen))
        return;
    seen->format = format_named(options->format);
    if (!seen->format && g_hash_table_size(options->fields))
        seen->format = seen->is_json ? &format_runs : &format_csv;
    if (seen->format)
        seen->verdict = SEEN_LOG;
}

static void pass_over(struct reading *reading, struct request *request,
                      const struct recognition *seen)
{
    bool is_empty = seen->verdict == SEEN_NOTHING;
    struct error cause;

    reading->source.cut_short = seen->cut_short || (is_empty && request->growing);
    if (is_empty && (request->root || seen->glimpse.in_array)) {
        reading->source.companion = !request->growing;
    } else if (!is_meant_as_log(request, seen)) {
        reading->source.companion = true;
        reading_notice(reading, "skipped %s: it is in no format that relix reads",
                       reading->source.name);
    } else if (!request->growing || !seen->cut_short || strchr(seen->glimpse.head, '\n')) {
        recognition_explain(seen, &cause);
        reading_reject(reading, 0, NULL, &cause);
    }
}

static void name_fields_not_found(struct reading *reading)
{
    GHashTableIter each;
    char *name, *path;

    g_hash_table_iter_init(&each, reading->options->fields);
    while (g_hash_table_iter_next(&each, (void **)&name, (void **)&path)) {
        if (*path && !g_hash_table_contains(reading->fields_found, name))
            reading_notice(reading, "--field %s=%s matched no record of a log", name, path);
    }
}

static void read_log(struct reading *reading, struct bookmark from)
{
    uint64_t size;

    if (reading->format->resumable && !reading->glimpse->in_array &&
        input_is_plain(reading->input, &size) && from.offset <= size)
        reading->from = from;
    reading->validator = validator_new(reading);
    reading->fields_found = g_hash_table_new(g_str_hash, g_str_equal);
    reading->format->read(reading);
    if (!reading->stopped && !reading->from.offset)
        name_fields_not_found(reading);
    g_hash_table_unref(reading->fields_found);
    validator_free(reading->validator);
}

/* Takes over the input. */
static bool read_source(struct request *request, const char *name, const char *path,
                        struct input *input)
{
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    struct sink *sink = request->sink;
    struct recognition seen;

    recognise(&seen, input, path, request->root, request->options);
    assume_format(request, &seen);
    struct reading reading = {
        .options = request->options,
        .path = path,
        .glimpse = &seen.glimpse,
        .format = seen.format,
        .source = {valid_name, seen.format ? seen.format->name : NULL,
                   .companion = seen.verdict == SEEN_COMPANION},
        .input = input,
        .remembered = &request->remembered,
        .growing = request->growing,
        .sink = sink,
        .sink_error = request->err,
    };
    bool begun = sink->begin(sink, &reading.source, request->err);
    if (begun && seen.verdict == SEEN_LOG)
        read_log(&reading, request->from);
    else if (begun && seen.verdict != SEEN_COMPANION)
        pass_over(&reading, request, &seen);

    input_describe(input, &reading.source);
    recognition_clear(&seen);
    input_free(input);
    return begun && !reading.sink_failed && sink->end(sink, &reading.source, request->err);
}

/* The path must be absolute. Sets *opened unless the failure is that of opening it. */
static bool read_file(struct request *request, const char *path, bool *opened)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | (request->root ? O_NONBLOCK : 0));
    struct stat status;

    *opened = fd >= 0;
    if (!*opened)
        return error_errno(request->err, "cannot open %s", path);
    bool is_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    bool read = (request->root && !is_file) ||
                read_source(request, path, is_file ? path : NULL, input_from_fd(fd));
    close(fd);
    return read;
}

/* One entry that cannot be opened must not cost the rest of a tree. */
static bool reject_entry(struct request *request, const char *path)
{
    g_autofree char *name = g_utf8_make_valid(path, -1);
    struct source source = {name};
    struct error cause = *request->err;
    struct sink *sink = request->sink;
    struct input *nothing = input_from_memory(NULL, 0);

    input_describe(nothing, &source);
    input_free(nothing);
    return sink->begin(sink, &source, request->err) &&
           sink->reject(sink, &(struct reject){.message = cause.message}, request->err) &&
           sink->end(sink, &source, request->err);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool read_entry(struct request *request, const char *path, GHashTable *visited);

static bool read_directory(struct request *request, const char *path, GHashTable *visited,
                           bool *opened)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, by_name);
    bool read = true;

    *opened = count >= 0;
    if (!*opened)
        return error_errno(request->err, "cannot open %s", path);
    for (int i = 0; i < count; i++) {
        g_autofree char *inner = g_build_filename(path, entries[i]->d_name, NULL);
        read = read && read_entry(request, inner, visited);
        free(entries[i]);
    }
    free(entries);
    return read;
}

/* Links can lead in a circle. */
static bool is_first_visit(GHashTable *visited, const struct stat *directory)
{
    return g_hash_table_add(visited, g_strdup_printf("%ju:%ju", (uintmax_t)directory->st_dev,
                                                     (uintmax_t)directory->st_ino));
}

static bool read_entry(struct request *request, const char *path, GHashTable *visited)
{
    struct stat status;
    bool opened = false, read = true;

    if (stat(path, &status) != 0)
        read = error_errno(request->err, "cannot open %s", path);
    else if (S_ISREG(status.st_mode))
        read = read_file(request, path, &opened);
    else if (S_ISDIR(status.st_mode) && is_first_visit(visited, &status))
        read = read_directory(request, path, visited, &opened);
    return read || (!opened && reject_entry(request, path));
}

bool logs_read_path(const char *path, const struct read_options *options, struct sink *sink,
                    struct error *err)
{
    g_auto(request_t) request = {options, sink, err};
    struct stat status;
    bool opened;

    if (g_str_equal(path, "-"))
        return read_source(&request, "standard input", NULL, input_from_fd(STDIN_FILENO));
    if (stat(path, &status) != 0)
        return error_errno(err, "cannot open %s", path);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!S_ISDIR(status.st_mode))
        return read_file(&request, absolute, &opened);

    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    is_first_visit(visited, &status);
    request.root = absolute;
    return read_directory(&request, absolute, visited, &opened);
}

bool logs_read_growing(const char *path, struct bookmark from, const struct read_options *options,
                       struct sink *sink, struct error *err)
{
    g_auto(request_t) request = {options, sink, err, .root = "/", .growing = true, .from = from};
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    bool opened;

    return read_file(&request, absolute, &opened);
}

bool logs_read_buffer(const char *name, const void *data, size_t size,
                      const struct read_options *options, struct sink *sink, struct error *err)
{
    g_auto(request_t) request = {options, sink, err};
    return read_source(&request, name, NULL, input_from_memory(data, size));
}

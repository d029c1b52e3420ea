/* Sources, one by one: files, directory trees, standard input and uploads. */
#include "daemon/logs/read.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "daemon/logs/formats/table.h"
#include "daemon/logs/read_order.h"
#include "daemon/logs/recognise.h"
#include "daemon/logs/record/pattern.h"
#include "daemon/logs/record/record_kind.h"
#include "daemon/logs/walk.h"

struct request {
    const struct read_options *options;
    struct sink *sink;
    struct error *err;
    struct reading_memory *memory;
    const char *root; /* of the tree it was met in, where not every file is meant for us */
    bool growing;
    struct resume_point from;
};

static bool is_meant_as_log(struct request *request, const struct recognition *seen)
{
    static struct pattern data_name = {"(?i)\\.(?:jsonl?|ndjson|csv|tsv|eval)(?:\\.gz|\\.zst)?$"};
    return !request->root || seen->is_json || pattern_matches(&data_name, seen->start.path);
}

/* For a source that no format knows, the options may say how to read it. */
static void assume_format(struct request *request, struct recognition *seen)
{
    const struct read_options *options = request->options;

    if (options->kind && seen->verdict != SEEN_NOTHING && is_meant_as_log(request, seen) &&
        seen->start.head_size && !memchr(seen->start.head, '\0', seen->start.head_size)) {
        seen->format = seen->is_json ? &format_runs : &format_csv;
        seen->verdict = SEEN_LOG;
    }
    if (options->records && seen->is_json && seen->verdict != SEEN_NOTHING &&
        seen->verdict != SEEN_COMPANION) {
        seen->format = &format_runs;
        seen->verdict = SEEN_LOG;
    }
    if (seen->verdict != SEEN_UNKNOWN || !seen->start.head_size || !is_meant_as_log(request, seen))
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
    if (is_empty && (request->root || seen->start.in_array || request->options->kind)) {
        reading->source.companion = !request->growing;
    } else if (!is_meant_as_log(request, seen)) {
        reading->source.companion = true;
        reading_notice(reading, "skipped %s: it is in no format that relix reads",
                       reading->source.name);
    } else if (!request->growing || !seen->cut_short || strchr(seen->start.head, '\n')) {
        recognition_explain(seen, &cause);
        reading_reject(reading, 0, NULL, &cause);
    }
}

static void read_log(struct reading *reading, struct resume_point from)
{
    uint64_t size;

    if (reading->format->resumable && !reading->start->in_array &&
        input_is_plain(reading->input, &size) && from.offset <= size)
        reading->from = from;
    reading->source.deleted_reason =
        reading->format->deleted_attempts ? reading->format->deleted_attempts->reason : NULL;
    reading_run(reading);
}

/* Takes over the input. */
static bool read_source(struct request *request, const char *name, const char *path,
                        struct input *input)
{
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    struct sink *sink = request->sink;
    struct recognition seen;

    /* A watcher reads a file again for the siblings that its runs draw on, and for no others. */
    struct source_start place = {.path = path,
                                 .root = request->root,
                                 .inventory = request->growing ? NULL : sink->inventory};
    recognise(&seen, input, place, request->options);
    assume_format(request, &seen);
    struct reading reading = {
        .options = request->options,
        .path = path,
        .start = &seen.start,
        .format = seen.format,
        .source = {valid_name, seen.format ? seen.format->name : NULL,
                   .companion = seen.verdict == SEEN_COMPANION},
        .input = input,
        .memory = request->memory,
        .growing = request->growing,
        .sink = sink,
        .sink_error = request->err,
    };
    bool begun = sink->begin(sink, &reading.source, request->err);
    if (begun && seen.verdict == SEEN_LOG)
        read_log(&reading, request->from);
    else if (begun && seen.verdict != SEEN_COMPANION)
        pass_over(&reading, request, &seen);

    reading.source.bytes = input_digest(input, reading.source.digest);
    if (input_has_failed(input))
        inventory_doubt(sink->inventory);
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

/* For the cause in request->err. */
static bool reject_entry(struct request *request, const char *path)
{
    g_autofree char *name = g_utf8_make_valid(path, -1);
    struct source source = {name};
    struct error cause = *request->err;
    struct sink *sink = request->sink;
    struct input *nothing = input_from_memory(NULL, 0);

    input_digest(nothing, source.digest);
    input_free(nothing);
    return sink->begin(sink, &source, request->err) &&
           sink->reject(sink, &(struct reject){.message = cause.message}, request->err) &&
           sink->end(sink, &source, request->err);
}

/* Some entries of a tree. */
struct entry_group {
    const struct request *request;
    const struct walk_entry *entries;
};

static bool read_entry(size_t index, struct sink *sink, void *context, struct error *err)
{
    const struct entry_group *group = context;
    const struct walk_entry *entry = &group->entries[index];
    struct request request = *group->request;
    bool opened = false;

    request.sink = sink;
    request.err = err;
    errno = entry->error;
    bool read = entry->error ? error_errno(err, "cannot open %s", entry->path)
                             : read_file(&request, entry->path, &opened);
    if (!entry->error && !opened)
        inventory_doubt(sink->inventory);
    return read || (!opened && reject_entry(&request, entry->path));
}

/* Past a link or a directory that cannot be listed, a path may lead to what no entry covers. */
static bool list_entries(const struct walk_entry *entries, size_t count, void *context,
                         struct error *err)
{
    struct inventory *inventory = context;

    (void)err;
    for (size_t i = 0; inventory && i < count; i++) {
        inventory_add_listed(inventory, entries[i].path, &entries[i].stamp);
        if (entries[i].follows_link || entries[i].error)
            inventory->root = NULL;
    }
    return true;
}

static bool read_entries(const struct walk_entry *entries, size_t count, void *context,
                         struct error *err)
{
    const struct request *request = context;
    return list_entries(entries, count, request->sink->inventory, err) &&
           read_in_order(count, read_entry, &(struct entry_group){request, entries}, request->sink,
                         err);
}

/* Returns what it is given. */
static bool finish(struct request *request, bool read)
{
    reading_memory_finish(request->memory, request->options, request->sink);
    return read;
}

static bool read_tree(struct request *request)
{
    struct inventory *inventory = request->sink->inventory;

    if (inventory)
        inventory->root = request->root;
    bool read = walk_tree(request->root, read_entries, request, request->err);
    if (inventory)
        inventory->root = NULL;
    return read;
}

void logs_list_path(const char *path, struct inventory *inventory)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    bool is_lasting = !g_str_equal(path, "-") &&
                      g_file_test(absolute, G_FILE_TEST_IS_DIR | G_FILE_TEST_IS_REGULAR);
    struct error unused;

    if (!is_lasting || !walk_tree(absolute, list_entries, inventory, &unused))
        inventory_doubt(inventory);
}

bool logs_read_path(const char *path, const struct read_options *options, struct sink *sink,
                    struct error *err)
{
    struct reading_memory memory = {0};
    struct request request = {options, sink, err, &memory};
    struct stat status;
    bool opened, is_piped = g_str_equal(path, "-");

    if (!is_piped && stat(path, &status) != 0)
        return error_errno(err, "cannot open %s", path);
    if (sink->inventory && (is_piped || !S_ISDIR(status.st_mode)))
        logs_list_path(path, sink->inventory);
    if (is_piped)
        return logs_read_descriptor("standard input", STDIN_FILENO, options, sink, err);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (!S_ISDIR(status.st_mode))
        return finish(&request, read_file(&request, absolute, &opened));

    if (options->kind && !options->kind->reads_directories)
        return error_set(err, ERR_USAGE, "%s is a directory; name the files of %s", path,
                         options->kind->plural);
    request.root = absolute;
    return finish(&request, read_tree(&request));
}

bool logs_read_growing(const char *path, struct resume_point from,
                       const struct read_options *options, struct sink *sink, struct error *err)
{
    struct reading_memory memory = {0};
    struct request request = {options,         sink,        err, &memory, .root = "/",
                              .growing = true, .from = from};
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    bool opened;

    return finish(&request, read_file(&request, absolute, &opened));
}

bool logs_read_buffer(const char *name, const void *data, size_t size,
                      const struct read_options *options, struct sink *sink, struct error *err)
{
    struct reading_memory memory = {0};
    struct request request = {options, sink, err, &memory};
    return finish(&request, read_source(&request, name, NULL, input_from_memory(data, size)));
}

bool logs_read_descriptor(const char *name, int fd, const struct read_options *options,
                          struct sink *sink, struct error *err)
{
    struct reading_memory memory = {0};
    struct request request = {options, sink, err, &memory};
    return finish(&request, read_source(&request, name, NULL, input_from_fd(fd)));
}

enum log_presence logs_locate(const char *format, const char *path)
{
    const struct format *known = format_named(format);
    return known && known->deleted_attempts ? known->deleted_attempts->locate(path) : LOG_PRESENT;
}

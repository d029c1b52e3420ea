#include "daemon/runner/run/task_file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "daemon/logs/bytes/input.h"
#include "daemon/logs/formats/csv/layout.h"
#include "daemon/logs/formats/csv/rows.h"
#include "daemon/logs/limits.h"
#include "daemon/logs/options.h"
#include "daemon/runner/protocols/exact_json.h"

enum { LIMIT_TASK_FILE_BYTES = 256 * MIB };

struct task_file {
    task_handler *handle;
    void *context;
    struct error *err;
    uint64_t line; /* of the record in hand */

    struct csv_layout layout;
    GPtrArray *columns;
};

/* A task's own fields may be in any letter case. The caller frees the result. */
static char *field_named(const char *name)
{
    static const char *const fields[] = {"task", "prompt",      "target", "group",
                                         "tags", "paraphrases", NULL};
    g_autofree char *lower = g_strstrip(g_ascii_strdown(name, -1));

    if (g_str_has_prefix(lower, "tags."))
        return g_strconcat("tags", strchr(name, '.'), NULL);
    return g_strdup(g_strv_contains(fields, lower) ? lower : name);
}

static bool take_object(struct task_file *file, const char *text, size_t size)
{
    json_auto_t *object = exact_json_read(text, size);
    json_auto_t *record = json_object();
    const char *name;
    json_t *value;

    if (!json_is_object(object))
        return error_set(file->err, ERR_INPUT, "expected a JSON object");
    json_object_foreach (object, name, value) {
        g_autofree char *field = field_named(name);
        json_object_set(record, field, value);
    }
    return file->handle(file->context, record, file->line, file->err);
}

/* What stands between the objects of an array is passed over like the space between lines. */
static bool read_json(struct task_file *file, const char *text, const char *end)
{
    for (const char *next; text < end; text = next) {
        json_error_t why;
        if (*text == '#' || g_str_has_prefix(text, "//")) {
            next = text + strcspn(text, "\n");
        } else if (strchr(" \t\r\n[,]", *text)) {
            next = text + 1;
        } else {
            json_auto_t *value = json_loadb(text, (size_t)(end - text),
                                            JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL |
                                                JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL,
                                            &why);
            if (!value)
                return error_set(file->err, ERR_INPUT, "broken JSON: %s", why.text);
            next = text + why.position;
            if (!take_object(file, text, (size_t)why.position))
                return false;
        }
        for (; text < next; text++)
            file->line += *text == '\n';
    }
    return true;
}

/* A column may be repeated for several paraphrases, and one cell may hold them as JSON. */
static void put_cell(json_t *record, const char *column, const char *cell)
{
    json_auto_t *held = exact_json_read(cell, strlen(cell));

    if (g_str_has_prefix(column, "tags."))
        json_object_set_new(json_object_at(record, "tags"), column + strlen("tags."),
                            json_string(cell));
    else if (g_str_equal(column, "tags") && json_is_object(held))
        json_object_update(json_object_at(record, "tags"), held);
    else if (g_str_equal(column, "paraphrases") && json_is_array(held))
        json_array_extend(json_array_at(record, column), held);
    else if (g_str_equal(column, "paraphrases"))
        json_array_append_new(json_array_at(record, column), json_string(cell));
    else
        json_object_set_new(record, column, json_string(cell));
}

static bool take_header(struct task_file *file, char **cells, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *column = field_named(cells[i]);
        bool repeated = g_ptr_array_find_with_equal_func(file->columns, column, g_str_equal, NULL);
        g_ptr_array_add(file->columns, column);
        if (repeated && *column && !g_str_equal(column, "paraphrases"))
            return error_set(file->err, ERR_INPUT, "the header has two columns for %s", column);
    }
    return true;
}

static bool take_row(void *context, char **cells, size_t count, uint64_t line)
{
    struct task_file *file = context;
    json_auto_t *record = json_object();
    bool repeats_header = true;

    file->line = line;
    if (line <= file->layout.header_line)
        return line < file->layout.header_line || take_header(file, cells, count);
    for (size_t i = 0; i < count; i++) {
        const char *column = i < file->columns->len ? file->columns->pdata[i] : NULL;
        if (!column && *cells[i])
            return error_set(file->err, ERR_INPUT,
                             "the row has more cells than the header; put a cell that holds '%c' "
                             "in double quotes",
                             file->layout.separator);
        repeats_header &= g_ascii_strcasecmp(cells[i], column ?: "") == 0;
        if (*cells[i] && *column)
            put_cell(record, column, cells[i]);
    }
    return repeats_header || file->handle(file->context, record, line, file->err);
}

static bool find_layout(struct task_file *file, const char *text, size_t size)
{
    struct read_options *columns = read_options_new();
    struct source_start start = {.head = text, .head_size = MIN(size, SOURCE_START_SIZE)};

    g_hash_table_insert(columns->fields, g_strdup("prompt"), g_strdup("prompt"));
    bool found = csv_find_layout(&start, columns, &file->layout, NULL);
    read_options_free(columns);
    return found || error_set(file->err, ERR_INPUT,
                              "expected JSON Lines, or a table with the columns task and prompt");
}

static bool read_table(struct task_file *file, const char *text, size_t size)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(g_free);
    struct csv_rows rows;

    if (!find_layout(file, text, size))
        return false;
    file->columns = columns;
    csv_rows_init(&rows, file->layout.separator, take_row, file);
    bool read = csv_rows_feed(&rows, text, size, file->err) && csv_rows_finish(&rows, file->err);
    file->line = rows.stopped ? file->line : rows.row_line;
    csv_rows_clear(&rows);
    return read;
}

static bool read_text(struct task_file *file, const GString *bytes)
{
    const char *text = bytes->str + (g_str_has_prefix(bytes->str, "\xef\xbb\xbf") ? 3 : 0), *end;

    if (!g_utf8_validate_len(bytes->str, bytes->len, &end)) {
        for (; text < end; text++)
            file->line += *text == '\n';
        return error_set(file->err, ERR_INPUT, "the text is not UTF-8; save the file as UTF-8");
    }
    bool is_json = g_regex_match_simple("^(?:\\s|(?:#|//).*\\n)*+(?:\\[\\s*)?(?:[{\\]]|\\z)", text,
                                        G_REGEX_RAW, 0);
    return is_json ? read_json(file, text, end) : read_table(file, text, (size_t)(end - text));
}

static bool load(int fd, GString *bytes, struct error *err)
{
    struct input *input = input_from_fd(fd);
    struct stream *stream = input_open(input, 0, 0);
    size_t got = MIB;
    bool read = true;

    while (read && got == MIB) {
        size_t size = bytes->len;
        read =
            stream->read(stream, g_string_set_size(bytes, size + MIB)->str + size, MIB, &got, err);
        g_string_truncate(bytes, size + got);
        if (bytes->len > LIMIT_TASK_FILE_BYTES)
            read = error_set(err, ERR_LIMIT, "it is over %d MiB", LIMIT_TASK_FILE_BYTES / MIB);
    }
    stream_free(stream);
    input_free(input);
    return read;
}

bool task_file_read(const char *path, task_handler *handle, void *context, struct error *err)
{
    struct task_file file = {handle, context, err, .line = 1};
    g_autoptr(GString) bytes = g_string_new(NULL);
    int fd = g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0)
        return error_errno(err, "cannot read %s", path);
    bool loaded = load(fd, bytes, err);
    close(fd);
    if (!loaded)
        return error_wrap(err, "%s", path);
    return read_text(&file, bytes) || error_wrap(err, "%s:%" G_GUINT64_FORMAT, path, file.line);
}

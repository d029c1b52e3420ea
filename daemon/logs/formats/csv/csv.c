/* CSV and TSV as spreadsheets save them: the columns are run record fields, or --field names them.
 */
#include <string.h>

#include "daemon/logs/formats/csv/layout.h"
#include "daemon/logs/formats/csv/rows.h"
#include "daemon/logs/record/fields/run_fields.h"
#include "daemon/logs/record/mapping.h"
#include "daemon/logs/record/record_kind.h"

enum { CHUNK_SIZE = 1 << 16 };

struct table {
    struct reading *reading;
    struct csv_layout layout;
    struct csv_rows rows;
    GPtrArray *fields; /* each column's field of the run record, or NULL */
    GPtrArray *names;  /* and its name */
};

static bool recognises(const struct source_start *start)
{
    struct csv_layout layout;
    return !start->record && csv_find_layout(start, NULL, &layout, NULL);
}

static bool take_header(struct table *table, char **cells, size_t count)
{
    struct reading *reading = table->reading;

    for (size_t i = 0; i < count; i++) {
        char *field = csv_column_field(reading->options, cells[i]);
        bool repeated = false;
        for (guint j = 0; field && j < table->fields->len; j++)
            repeated |= g_strcmp0(field, table->fields->pdata[j]) == 0;
        g_ptr_array_add(table->fields, field);
        g_ptr_array_add(table->names, g_strdup(cells[i]));
        if (repeated)
            return reading_refuse(reading, "the header has two columns for %s", field);
        if (!field && *cells[i])
            validator_ignore(reading->validator, "", cells[i]);
    }
    return true;
}

/* Files that were joined repeat their header. */
static bool repeats_header(const struct table *table, char **cells, size_t count)
{
    for (size_t i = 0; i < MIN(count, table->names->len); i++) {
        if (g_ascii_strcasecmp(cells[i], table->names->pdata[i]) != 0)
            return false;
    }
    return true;
}

/* What spreadsheets, pandas and R write for no value. A name or a tag can be any of them. */
static bool is_blank(const char *cell, const char *field)
{
    static const char *const marks[] = {"NA",   "N/A",  "n/a",  "#N/A", "NaN", "nan",
                                        "null", "NULL", "None", "-",    NULL};
    static const char *const names[] = {"agent", "benchmark", "task", NULL};

    if (!*cell || !strchr("Nn#-", *cell) || !g_strv_contains(marks, cell))
        return !*cell;
    return !field || !(g_strv_contains(names, field) || g_str_has_prefix(field, "tags."));
}

/* An open quote runs on to the next quote, and the lines between are then whole rows. */
static bool has_swallowed_rows(const struct table *table, const char *cell)
{
    size_t lines = 0, separators = 0;

    for (const char *p = strchr(cell, '\n'); p && *++p;) {
        separators += *p == table->layout.separator;
        if (*p != '\n')
            continue;
        if (separators + 1 < table->fields->len)
            return false;
        separators = 0;
        lines++;
    }
    return lines > 0;
}

/* Read as the name of one action, a count of actions would give false trajectory metrics. */
static bool counts_actions(const struct table *table, const char *field, const char *cell)
{
    return g_ascii_isdigit(*cell) && g_strcmp0(field, "actions") == 0 &&
           !cell[strspn(cell, "0123456789.")] &&
           !g_hash_table_contains(table->reading->options->fields, field);
}

/* A transcript's cell is mended instead. */
static bool must_be_text(const char *field)
{
    return field && !run_field_is_transcript(field);
}

static bool check_row(const struct table *table, char **cells, size_t count, struct error *err)
{
    size_t columns = table->fields->len;

    for (size_t i = 0; i < count; i++) {
        if (has_swallowed_rows(table, cells[i]))
            return error_set(err, ERR_INPUT,
                             "a quote is not closed, so the rows after it became part of one cell "
                             "and were not read");
        if (i >= columns && *cells[i])
            return error_set(err, ERR_INPUT,
                             "the row has %zu cells and the header %zu; put a cell that holds "
                             "'%c' in double quotes",
                             count, columns, table->layout.separator);
        if (i < columns && !g_utf8_validate(cells[i], -1, NULL) &&
            must_be_text(table->fields->pdata[i]))
            return error_set(err, ERR_INPUT, "the text is not UTF-8; save the file as UTF-8");
        if (i < columns && counts_actions(table, table->fields->pdata[i], cells[i]))
            return error_set(err, ERR_INPUT,
                             "actions: expected names, not a number; for a count, name the column "
                             "resources.actions");
    }
    return true;
}

static json_t *cell_value(const char *cell)
{
    json_t *value = json_string(cell);
    g_autofree char *mended = value ? NULL : g_utf8_make_valid(cell, -1);
    return value ? value : json_string(mended);
}

/* A word such as None or - is a verdict if --true or --false names it. */
static bool is_named_word(const struct read_options *options, const char *cell)
{
    json_auto_t *word = options->true_words || options->false_words ? json_string(cell) : NULL;
    return word && is_verdict_word(options, word);
}

static bool take_run(struct table *table, char **cells, size_t count, uint64_t line)
{
    bool is_mapped = mapping_applies(table->reading->options);
    json_auto_t *run = json_object();
    json_auto_t *origin = is_mapped ? json_object() : NULL;
    struct error err;

    if (!check_row(table, cells, count, &err))
        return reading_reject(table->reading, line, NULL, &err);
    for (size_t i = 0; i < MIN(count, table->fields->len); i++) {
        const char *field = table->fields->pdata[i];
        bool blank = is_blank(cells[i], field) && !is_named_word(table->reading->options, cells[i]);
        if (field && !blank)
            fields_put(run, field, cell_value(cells[i]));
        if (is_mapped && !(blank && json_object_get(origin, table->names->pdata[i])))
            json_object_set_new(origin, table->names->pdata[i],
                                blank ? json_null() : json_string(cells[i]));
    }
    return reading_emit(table->reading, run, origin, line);
}

static bool take_row(void *context, char **cells, size_t count, uint64_t line)
{
    struct table *table = context;

    if (line < table->layout.header_line)
        return true;
    if (line == table->layout.header_line)
        return take_header(table, cells, count);
    return repeats_header(table, cells, count) || take_run(table, cells, count, line);
}

static void read_rows(struct table *table, struct stream *stream)
{
    g_autofree char *chunk = g_malloc(CHUNK_SIZE);
    struct error err = {0};
    size_t got = CHUNK_SIZE;
    bool read = true;

    while (read && got == CHUNK_SIZE) {
        struct error stream_error;
        bool intact = stream->read(stream, chunk, CHUNK_SIZE, &got, &stream_error);
        read = csv_rows_feed(&table->rows, chunk, got, &err);
        if (read && !intact) {
            err = stream_error;
            read = false;
        }
    }
    if (!(read && csv_rows_finish(&table->rows, &err)) && err.kind) {
        table->reading->source.cut_short = stream->cut_short;
        reading_reject(table->reading, stream->over_limit ? 0 : table->rows.row_line, NULL, &err);
    }
}

static void read_csv(struct reading *reading)
{
    json_auto_t *decimal_marks = json_object();
    const struct record_kind *kind = reading->options->kind;
    struct table table = {reading};

    if (!csv_find_layout(reading->start, reading->options, &table.layout, decimal_marks)) {
        reading_refuse(reading, "no row is a header: %s",
                       kind && kind->is_header
                           ? kind->lacks_header
                           : "none names a column for task and for another field; give their "
                             "names with --field, as in --field task=COLUMN");
        return;
    }
    reading->validator->spelling = table.layout.spelling;
    reading->validator->decimal_marks = decimal_marks;
    table.fields = g_ptr_array_new_with_free_func(g_free);
    table.names = g_ptr_array_new_with_free_func(g_free);
    csv_rows_init(&table.rows, table.layout.separator, take_row, &table);

    struct stream *stream = reading_open(reading);
    read_rows(&table, stream);
    stream_free(stream);
    csv_rows_clear(&table.rows);
    g_ptr_array_unref(table.fields);
    g_ptr_array_unref(table.names);
    reading->validator->decimal_marks = NULL;
}

const struct format format_csv = {
    .name = "csv",
    .summary = "run records as CSV or TSV",
    .recognises = recognises,
    .read = read_csv,
    .single_pass = true,
};

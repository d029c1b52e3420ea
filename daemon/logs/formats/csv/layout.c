#include "daemon/logs/formats/csv/layout.h"

#include <string.h>

#include "daemon/logs/formats/csv/rows.h"
#include "daemon/logs/record/fields/run_fields.h"
#include "daemon/logs/record/record_kind.h"

enum { MOST_TITLE_ROWS = 30 };

struct search {
    const struct read_options *options;
    struct csv_layout layout;
    GPtrArray *fields; /* of the header's columns, once it is found */
    json_t *decimal_marks;
    int rows_seen;
};

char *csv_column_field(const struct read_options *options, const char *column)
{
    return options && options->kind ? options->kind->column_field(column)
                                    : run_field_spelling(column);
}

static char *field_of_column(const struct read_options *options, const char *column)
{
    GHashTableIter each;
    char *field, *path;

    if (options && *column) {
        if (!g_ascii_strcasecmp(g_hash_table_lookup(options->fields, "task") ?: "", column))
            return g_strdup("task");
        g_hash_table_iter_init(&each, options->fields);
        while (g_hash_table_iter_next(&each, (void **)&field, (void **)&path)) {
            if (g_ascii_strcasecmp(path, column) == 0)
                return g_strdup(field);
        }
    }
    return csv_column_field(options, column);
}

static bool is_header(struct search *search, char **cells, size_t count)
{
    const struct record_kind *kind = search->options ? search->options->kind : NULL;
    const char *task =
        search->options ? g_hash_table_lookup(search->options->fields, "task") : NULL;
    bool names_run = task && *task == '@'; /* and so needs no column */
    int known = names_run;

    g_ptr_array_set_size(search->fields, 0);
    for (size_t i = 0; i < count; i++) {
        char *field = field_of_column(search->options, cells[i]);
        g_ptr_array_add(search->fields, field);
        known += field != NULL;
        names_run |= g_strcmp0(field, "task") == 0 || g_strcmp0(field, "run_key") == 0;
    }
    if (kind && kind->is_header)
        return kind->is_header(search->fields);
    return known >= (names_run ? 2 : 3);
}

static void observe(struct search *search, const char *field, const char *cell)
{
    static const char *const dates[] = {"finished_at", "task_released", "agent.released",
                                        "agent.cutoff", NULL};
    const struct record_kind *kind = search->options ? search->options->kind : NULL;
    struct spelling own = {0};

    if (!field || !g_utf8_validate(cell, -1, NULL))
        return;
    if (g_strv_contains(dates, field))
        spelling_observe_date(&search->layout.spelling, cell);
    if (!(run_field_is_amount(field) ||
          (kind && kind->numbers && g_strv_contains(kind->numbers, field))) ||
        json_object_get(search->decimal_marks, field))
        return;
    spelling_observe_number(&search->layout.spelling, cell);
    spelling_observe_number(&own, cell);
    if (own.decimal_mark)
        json_object_set_new(search->decimal_marks, field, json_stringn(&own.decimal_mark, 1));
}

static bool take_row(void *context, char **cells, size_t count, uint64_t line)
{
    struct search *search = context;

    if (search->layout.header_line) {
        for (size_t i = 0; i < MIN(count, search->fields->len); i++)
            observe(search, search->fields->pdata[i], cells[i]);
    } else if (is_header(search, cells, count)) {
        search->layout.header_line = line;
    }
    return search->layout.header_line || ++search->rows_seen < MOST_TITLE_ROWS;
}

bool csv_find_layout(const struct source_start *start, const struct read_options *options,
                     struct csv_layout *layout, json_t *decimal_marks)
{
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func(g_free);

    *layout = (struct csv_layout){0};
    for (const char *separator = ",;\t|"; *separator; separator++) {
        json_auto_t *marks = json_object();
        struct search search = {options, {*separator}, fields, marks};
        struct csv_rows rows;
        struct error met_again_when_read;

        csv_rows_init(&rows, *separator, take_row, &search);
        if (csv_rows_feed(&rows, start->head, start->head_size, &met_again_when_read) &&
            start->head_size < SOURCE_START_SIZE)
            csv_rows_finish(&rows, &met_again_when_read);
        csv_rows_clear(&rows);
        if (search.layout.header_line &&
            (!layout->header_line || search.layout.header_line < layout->header_line)) {
            *layout = search.layout;
            json_object_clear(decimal_marks);
            json_object_update(decimal_marks, marks);
        }
    }
    /* Semicolons stand in for commas where those mark decimals. */
    layout->spelling.dots_may_group = layout->separator == ';';
    layout->spelling.in_table = true;
    return layout->header_line;
}

#include "daemon/logs/formats/csv/rows.h"

#include <string.h>

#include "daemon/logs/limits.h"

enum { GROWTH_BYTES = 1 << 14, PIECE_BYTES = 1 << 12 };

static int is_plain_space(unsigned char c)
{
    return c == ' ';
}

void csv_rows_init(struct csv_rows *rows, char separator, row_handler *handle, void *context)
{
    *rows = (struct csv_rows){.handle = handle, .context = context, .line = 1, .row_line = 1};
    rows->cells = g_ptr_array_new_with_free_func(g_free);
    csv_init(&rows->parser, CSV_REPALL_NL);
    csv_set_delim(&rows->parser, separator);
    csv_set_space_func(&rows->parser, is_plain_space);
    csv_set_blk_size(&rows->parser, GROWTH_BYTES);
}

void csv_rows_clear(struct csv_rows *rows)
{
    csv_free(&rows->parser);
    g_ptr_array_unref(rows->cells);
}

static char *trimmed(char *cell)
{
    char *out = cell;

    for (const char *p = cell; *p; p++) {
        bool is_no_break_space = p[0] == '\xc2' && p[1] == '\xa0';
        *out++ = is_no_break_space ? ' ' : *p;
        p += is_no_break_space;
    }
    *out = '\0';
    return g_strstrip(cell);
}

static void end_cell(void *bytes, size_t size, void *context)
{
    struct csv_rows *rows = context;
    char *cell = g_malloc(size + 1);

    for (size_t i = 0; i < size; i++) {
        char byte = ((const char *)bytes)[i];
        rows->line += byte == '\n';
        cell[i] = byte ? byte : '\xff'; /* NUL is not text either, and must not cut a name short */
    }
    cell[size] = '\0';
    rows->after_return = false;
    rows->row_bytes += sizeof(void *) * 4;
    g_ptr_array_add(rows->cells, trimmed(cell));
}

static void end_row(int terminator, void *context)
{
    struct csv_rows *rows = context;
    char **cells = (char **)rows->cells->pdata;
    bool has_text = false;

    for (guint i = 0; i < rows->cells->len; i++)
        has_text |= *cells[i] != '\0';
    if (has_text && !rows->stopped)
        rows->stopped = !rows->handle(rows->context, cells, rows->cells->len, rows->row_line);
    g_ptr_array_set_size(rows->cells, 0);
    rows->line += !(terminator == '\n' && rows->after_return);
    rows->after_return = terminator == '\r';
    rows->row_line = rows->line;
    rows->row_bytes = 0;
}

bool csv_rows_feed(struct csv_rows *rows, const char *bytes, size_t size, struct error *err)
{
    size_t done = !rows->begun && size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;

    rows->begun = true;
    for (; done < size && !rows->stopped; done += PIECE_BYTES) {
        size_t piece = MIN(size - done, PIECE_BYTES);
        rows->row_bytes += piece;
        if (csv_parse(&rows->parser, bytes + done, piece, end_cell, end_row, rows) != piece ||
            rows->row_bytes > LIMIT_ROW_BYTES)
            return error_set(err, ERR_LIMIT,
                             "the row is longer than %d MiB, or a quote is never closed; what "
                             "follows was not read",
                             LIMIT_ROW_BYTES / MIB);
    }
    return !rows->stopped;
}

bool csv_rows_finish(struct csv_rows *rows, struct error *err)
{
    /* Strict only now: a stray quote within a cell is just text. */
    csv_set_opts(&rows->parser, CSV_STRICT | CSV_STRICT_FINI);
    if (csv_fini(&rows->parser, end_cell, end_row, rows) != 0)
        return error_set(err, ERR_INPUT, "a quote is never closed; what follows was not read");
    return !rows->stopped;
}

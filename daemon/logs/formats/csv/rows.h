/* Rows of trimmed cells with their line numbers, on libcsv. Empty rows are left out. */
#ifndef LOGS_FORMATS_CSV_ROWS_H
#define LOGS_FORMATS_CSV_ROWS_H
#include <csv.h>
#include <glib.h>
#include <stdint.h>

#include "daemon/base/error.h"

/* The cells live for the call alone. Returns whether to go on. */
typedef bool row_handler(void *context, char **cells, size_t count, uint64_t line);

struct csv_rows {
    struct csv_parser parser;
    row_handler *handle;
    void *context;
    GPtrArray *cells;
    uint64_t line, row_line;
    size_t row_bytes;
    bool begun, after_return, stopped;
};

void csv_rows_init(struct csv_rows *rows, char separator, row_handler *handle, void *context);
void csv_rows_clear(struct csv_rows *rows);

/* Both fail, leaving err alone, when the handler stops them. The place is row_line. */
bool csv_rows_feed(struct csv_rows *rows, const char *bytes, size_t size, struct error *err);
bool csv_rows_finish(struct csv_rows *rows, struct error *err);
#endif

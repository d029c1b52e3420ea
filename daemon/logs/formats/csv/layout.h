/* How a table was saved, from its first 64 KiB. */
#ifndef LOGS_FORMATS_CSV_LAYOUT_H
#define LOGS_FORMATS_CSV_LAYOUT_H
#include "daemon/logs/reading/reading.h"
#include "daemon/logs/record/value.h"

struct csv_layout {
    char separator;
    uint64_t header_line;
    struct spelling spelling;
};

/* The header is the first row, under any title, that names fields of the run record or columns that
 * --field does. False when there is none. decimal_marks is filled in as struct validator has it; it
 * and options may be NULL. */
bool csv_find_layout(const struct source_start *start, const struct read_options *options,
                     struct csv_layout *layout, json_t *decimal_marks);

/* The field that a column's own name spells, or NULL. The caller frees it. */
char *csv_column_field(const struct read_options *options, const char *column);
#endif

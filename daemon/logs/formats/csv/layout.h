/* How a table was saved, from its first 64 KiB. */
#ifndef LOGS_FORMATS_CSV_LAYOUT_H
#define LOGS_FORMATS_CSV_LAYOUT_H
#include "daemon/logs/format.h"
#include "daemon/logs/record/value.h"

struct csv_layout {
    char separator;
    uint64_t header_line;
    struct spelling spelling;
};

/* The header is the first row, under any title, that names fields of the run record or columns that
 * --field does. False when there is none. mapped may be NULL. */
bool csv_find_layout(const struct source_start *start, GHashTable *mapped,
                     struct csv_layout *layout);
#endif

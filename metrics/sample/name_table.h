/* Interns the names met while a sample is built, and then numbers them in an order that does not
 * depend on which came first. One thread at a time. */
#ifndef METRICS_SAMPLE_NAME_TABLE_H
#define METRICS_SAMPLE_NAME_TABLE_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define NAME_LEFT_OUT UINT32_MAX
/* Joins a name to its value in one text. UTF-8 never holds this byte. */
#define NAME_JOINER '\xff'

struct interned {
    uint64_t hash; /* of the text */
    size_t uses;
    uint32_t number; /* by arrival; after name_table_keep(), by text, or NAME_LEFT_OUT */
    char text[];
};

struct name_table;

struct name_table *name_table_new(void);
void name_table_free(struct name_table *table);
size_t name_table_size(const struct name_table *table);

/* Counts one use. The table owns the name. */
struct interned *name_table_use(struct name_table *table, const char *text);
struct interned *name_table_use_pair(struct name_table *table, const char *name, const char *value);

/* The `limit` most used names, sorted and renumbered. The caller unrefs the array. */
GPtrArray *name_table_keep(struct name_table *table, size_t limit);
#endif

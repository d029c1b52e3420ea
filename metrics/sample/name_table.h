/* Interns the names met while a sample is built, and then numbers them in an order that does not
 * depend on which came first. One thread at a time. */
#ifndef METRICS_SAMPLE_NAME_TABLE_H
#define METRICS_SAMPLE_NAME_TABLE_H
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define WORD_LEFT_OUT UINT32_MAX
/* Joins a name to its value in one word. UTF-8 never holds this byte. */
#define WORD_JOINER '\xff'

struct word {
    uint64_t hash; /* of the text */
    size_t uses;
    uint32_t number; /* by arrival; after name_table_keep(), by text, or WORD_LEFT_OUT */
    char text[];
};

struct name_table;

struct name_table *name_table_new(void);
void name_table_free(struct name_table *table);
size_t name_table_size(const struct name_table *table);

/* Counts one use. The table owns the word. */
struct word *name_table_use(struct name_table *table, const char *text);
struct word *name_table_use_pair(struct name_table *table, const char *name, const char *value);

/* The `limit` most used words, sorted and renumbered. The caller unrefs the array. */
GPtrArray *name_table_keep(struct name_table *table, size_t limit);
#endif

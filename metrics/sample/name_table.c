#include "metrics/sample/name_table.h"

#include "metrics/seed.h"

struct name_table {
    GHashTable *names;
    GString *pair;
};

struct name_table *name_table_new(void)
{
    struct name_table *table = g_new(struct name_table, 1);
    table->names = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    table->pair = g_string_new(NULL);
    return table;
}

void name_table_free(struct name_table *table)
{
    g_hash_table_unref(table->names);
    g_string_free(table->pair, true);
    g_free(table);
}

size_t name_table_size(const struct name_table *table)
{
    return g_hash_table_size(table->names);
}

struct interned *name_table_use(struct name_table *table, const char *text)
{
    struct interned *name = g_hash_table_lookup(table->names, text);
    if (name == NULL) {
        size_t size = strlen(text) + 1;
        name = g_malloc(sizeof *name + size);
        *name =
            (struct interned){.hash = seed_with_text(0, text), .number = name_table_size(table)};
        memcpy(name->text, text, size);
        g_hash_table_insert(table->names, name->text, name);
    }
    name->uses++;
    return name;
}

struct interned *name_table_use_pair(struct name_table *table, const char *name, const char *value)
{
    g_string_assign(table->pair, name);
    g_string_append_c(table->pair, NAME_JOINER);
    g_string_append(table->pair, value);
    return name_table_use(table, table->pair->str);
}

/* The joiner sorts first, so that pairs are ordered by name and then by value. */
static int byte_order(char byte)
{
    return byte == NAME_JOINER ? 1 : 2 * (unsigned char)byte;
}

static int by_text(const void *left, const void *right)
{
    const char *a = (*(struct interned *const *)left)->text,
               *b = (*(struct interned *const *)right)->text;
    for (; *a != '\0' && *a == *b; a++)
        b++;
    return byte_order(*a) - byte_order(*b);
}

static int by_uses(const void *left, const void *right)
{
    size_t a = (*(struct interned *const *)left)->uses,
           b = (*(struct interned *const *)right)->uses;
    return a != b ? (a < b) - (a > b) : by_text(left, right);
}

GPtrArray *name_table_keep(struct name_table *table, size_t limit)
{
    GPtrArray *kept = g_ptr_array_new();
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, table->names);
    for (void *name; g_hash_table_iter_next(&iter, NULL, &name);) {
        ((struct interned *)name)->number = NAME_LEFT_OUT;
        g_ptr_array_add(kept, name);
    }
    if (kept->len > limit) {
        g_ptr_array_sort(kept, by_uses);
        g_ptr_array_set_size(kept, (int)limit);
    }
    g_ptr_array_sort(kept, by_text);
    for (size_t i = 0; i < kept->len; i++)
        ((struct interned *)kept->pdata[i])->number = i;
    return kept;
}

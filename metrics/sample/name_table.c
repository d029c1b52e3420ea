#include "metrics/sample/name_table.h"

#include "metrics/seed.h"

struct name_table {
    GHashTable *words;
    GString *pair;
};

struct name_table *name_table_new(void)
{
    struct name_table *table = g_new(struct name_table, 1);
    table->words = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    table->pair = g_string_new(NULL);
    return table;
}

void name_table_free(struct name_table *table)
{
    g_hash_table_unref(table->words);
    g_string_free(table->pair, true);
    g_free(table);
}

size_t name_table_size(const struct name_table *table)
{
    return g_hash_table_size(table->words);
}

struct word *name_table_use(struct name_table *table, const char *text)
{
    struct word *word = g_hash_table_lookup(table->words, text);
    if (word == NULL) {
        size_t size = strlen(text) + 1;
        word = g_malloc(sizeof *word + size);
        *word = (struct word){.hash = seed_with_text(0, text), .number = name_table_size(table)};
        memcpy(word->text, text, size);
        g_hash_table_insert(table->words, word->text, word);
    }
    word->uses++;
    return word;
}

struct word *name_table_use_pair(struct name_table *table, const char *name, const char *value)
{
    g_string_assign(table->pair, name);
    g_string_append_c(table->pair, WORD_JOINER);
    g_string_append(table->pair, value);
    return name_table_use(table, table->pair->str);
}

/* The joiner sorts first, so that pairs are ordered by name and then by value. */
static int byte_order(char byte)
{
    return byte == WORD_JOINER ? 1 : 2 * (unsigned char)byte;
}

static int by_text(const void *left, const void *right)
{
    const char *a = (*(struct word *const *)left)->text, *b = (*(struct word *const *)right)->text;
    for (; *a != '\0' && *a == *b; a++)
        b++;
    return byte_order(*a) - byte_order(*b);
}

static int by_uses(const void *left, const void *right)
{
    size_t a = (*(struct word *const *)left)->uses, b = (*(struct word *const *)right)->uses;
    return a != b ? (a < b) - (a > b) : by_text(left, right);
}

GPtrArray *name_table_keep(struct name_table *table, size_t limit)
{
    GPtrArray *kept = g_ptr_array_new();
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, table->words);
    for (void *word; g_hash_table_iter_next(&iter, NULL, &word);) {
        ((struct word *)word)->number = WORD_LEFT_OUT;
        g_ptr_array_add(kept, word);
    }
    if (kept->len > limit) {
        g_ptr_array_sort(kept, by_uses);
        g_ptr_array_set_size(kept, (int)limit);
    }
    g_ptr_array_sort(kept, by_text);
    for (size_t i = 0; i < kept->len; i++)
        ((struct word *)kept->pdata[i])->number = i;
    return kept;
}

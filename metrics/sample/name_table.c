#include "metrics/sample/name_table.h"

#include "metrics/seed.h"

struct lexicon {
    GHashTable *words;
    GString *pair;
};

struct lexicon *lexicon_new(void)
{
    struct lexicon *lexicon = g_new(struct lexicon, 1);
    lexicon->words = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    lexicon->pair = g_string_new(NULL);
    return lexicon;
}

void lexicon_free(struct lexicon *lexicon)
{
    g_hash_table_unref(lexicon->words);
    g_string_free(lexicon->pair, true);
    g_free(lexicon);
}

size_t lexicon_size(const struct lexicon *lexicon)
{
    return g_hash_table_size(lexicon->words);
}

struct word *lexicon_use(struct lexicon *lexicon, const char *text)
{
    struct word *word = g_hash_table_lookup(lexicon->words, text);
    if (word == NULL) {
        size_t size = strlen(text) + 1;
        word = g_malloc(sizeof *word + size);
        *word = (struct word){.hash = seed_with_text(0, text), .number = lexicon_size(lexicon)};
        memcpy(word->text, text, size);
        g_hash_table_insert(lexicon->words, word->text, word);
    }
    word->uses++;
    return word;
}

struct word *lexicon_use_pair(struct lexicon *lexicon, const char *name, const char *value)
{
    g_string_assign(lexicon->pair, name);
    g_string_append_c(lexicon->pair, WORD_JOINER);
    g_string_append(lexicon->pair, value);
    return lexicon_use(lexicon, lexicon->pair->str);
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

GPtrArray *lexicon_keep(struct lexicon *lexicon, size_t limit)
{
    GPtrArray *kept = g_ptr_array_new();
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, lexicon->words);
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

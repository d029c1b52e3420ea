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
    uint32_t number; /* by arrival; after lexicon_keep(), by text, or WORD_LEFT_OUT */
    char text[];
};

struct lexicon;

struct lexicon *lexicon_new(void);
void lexicon_free(struct lexicon *lexicon);
size_t lexicon_size(const struct lexicon *lexicon);

/* Counts one use. The lexicon owns the word. */
struct word *lexicon_use(struct lexicon *lexicon, const char *text);
struct word *lexicon_use_pair(struct lexicon *lexicon, const char *name, const char *value);

/* The `limit` most used words, sorted and renumbered. The caller unrefs the array. */
GPtrArray *lexicon_keep(struct lexicon *lexicon, size_t limit);
#endif

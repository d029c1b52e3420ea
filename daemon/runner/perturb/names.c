#include "daemon/runner/perturb/names.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum spelling { SPELLING_SNAKE, SPELLING_CAMEL, SPELLING_PASCAL, SPELLING_COUNT };

/* The name's words in lower case, or NULL unless each is two or more letters. */
static char **split_words(const char *name)
{
    g_autoptr(GString) snake = g_string_new(NULL);
    bool all_capitals = name[strspn(name, G_CSET_A_2_Z)] == '\0';

    for (const char *p = name; *p; p++) {
        if (p > name && g_ascii_isupper(*p) && !all_capitals)
            g_string_append_c(snake, '_');
        g_string_append_c(snake, g_ascii_tolower(*p));
    }
    g_auto(GStrv) words = g_strsplit(snake->str, "_", -1);
    for (char **word = words; *word; word++) {
        if (strlen(*word) < 2 || (*word)[strspn(*word, G_CSET_a_2_z)])
            return NULL;
    }
    return *words ? g_steal_pointer(&words) : NULL;
}

/* A single word has no camel case, and takes capitals in its place. */
static char *spell(char **words, enum spelling spelling)
{
    if (spelling == SPELLING_SNAKE)
        return g_strjoinv("_", words);
    if (spelling == SPELLING_CAMEL && !words[1])
        return g_ascii_strup(words[0], -1);

    GString *name = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        bool is_capital = word > words || spelling == SPELLING_PASCAL;
        g_string_append_c(name, is_capital ? g_ascii_toupper(**word) : **word);
        g_string_append(name, *word + 1);
    }
    return g_string_free(name, FALSE);
}

static char *respell(const char *name, uint64_t seed, guint least_words)
{
    g_auto(GStrv) words = split_words(name);

    for (unsigned s = 0; words && g_strv_length(words) >= least_words && s < SPELLING_COUNT; s++) {
        g_autofree char *spelled = spell(words, s);
        if (strcmp(spelled, name) == 0)
            return spell(words, (s + 1 + seed % 2) % SPELLING_COUNT);
    }
    return g_strdup(name);
}

char *names_respell_key(const char *name, uint64_t seed)
{
    return respell(name, seed, 2);
}

char *names_respell_parameter(const char *name, uint64_t seed)
{
    return respell(name, seed, 1);
}

/* Lists of texts that are ended by NULL. NULL itself is an empty list. */
#ifndef BASE_TEXTS_H
#define BASE_TEXTS_H
#include <glib.h>
#include <stdbool.h>

static inline size_t texts_count(const char *const *texts)
{
    return texts ? g_strv_length((char **)texts) : 0;
}

static inline bool texts_contain(const char *const *texts, const char *text)
{
    return texts && g_strv_contains(texts, text);
}

/* The caller frees it. */
static inline char *texts_join(const char *const *texts, const char *separator)
{
    return texts ? g_strjoinv(separator, (char **)texts) : g_strdup("");
}
#endif

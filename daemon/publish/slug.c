#include "daemon/publish/slug.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_STEM = 48, DIGEST_DIGITS = 12 };

/* Lower-case words, each joined to the next by one character. */
static GString *stem_of(const char *name)
{
    GString *stem = g_string_new(NULL);
    for (const char *p = name; *p && stem->len < LONGEST_STEM; p++) {
        if (g_ascii_isalnum(*p))
            g_string_append_c(stem, g_ascii_tolower(*p));
        else if (stem->len > 0 && g_ascii_isalnum(stem->str[stem->len - 1]))
            g_string_append_c(stem, *p == '.' || *p == '_' ? *p : '-');
    }
    if (stem->len > 0 && !g_ascii_isalnum(stem->str[stem->len - 1]))
        g_string_truncate(stem, stem->len - 1);
    return stem;
}

/* Windows takes these for devices, whatever follows a dot; hosts take index.html for its folder. */
static bool is_reserved(const char *stem)
{
    static const char *const reserved[] = {"index", "con", "prn", "aux", "nul", NULL};
    g_autofree char *word = g_strndup(stem, strcspn(stem, "."));
    bool is_port = strlen(word) == 4 && g_ascii_isdigit(word[3]) &&
                   (g_str_has_prefix(word, "com") || g_str_has_prefix(word, "lpt"));
    return is_port || g_strv_contains(reserved, word);
}

char *slug_of(const char *name)
{
    GString *slug = stem_of(name);
    if (is_reserved(slug->str))
        g_string_prepend(slug, "x-");
    if (slug->len > 0 && g_str_equal(slug->str, name))
        return g_string_free(slug, FALSE);

    /* No stem holds two dashes in a row, so this form never meets the one above. */
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    g_string_append_printf(slug, "%s--%.*s", slug->len ? "" : "x", DIGEST_DIGITS, digest);
    return g_string_free(slug, FALSE);
}

char *slug_of_pair(const char *a, const char *b)
{
    g_autofree char *first = slug_of(a);
    g_autofree char *second = slug_of(b);
    bool in_order = strcmp(first, second) <= 0;
    return g_strconcat(in_order ? first : second, "--vs--", in_order ? second : first, NULL);
}

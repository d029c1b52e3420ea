#include "daemon/logs/record/validate/lookalikes.h"

#include <string.h>

/* More than anyone types. Later names are not looked at, which bounds time and memory. */
enum { MOST_NAMES = 2000 };

/* Without letter case, Unicode's other forms of a character, or a final full stop. */
static char *plain_form(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    char *plain = g_strstrip(g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC));

    if (g_str_has_suffix(plain, "."))
        plain[strlen(plain) - 1] = '\0';
    return plain;
}

static const char *remember(struct lookalikes *seen, const char *name)
{
    if (g_hash_table_size(seen->names) >= MOST_NAMES || g_hash_table_contains(seen->names, name))
        return NULL;

    char *kept = g_strdup(name), *plain = plain_form(name);
    const char *earlier = g_hash_table_lookup(seen->by_plain_form, plain);
    g_hash_table_add(seen->names, kept);
    g_hash_table_insert(seen->by_plain_form, plain, kept);
    return earlier;
}

/* A posted run, like most logs of one agent, never shows a second name and so needs no tables. */
const char *lookalikes_add(struct lookalikes *seen, const char *name)
{
    if (!seen->first)
        seen->first = g_strdup(name);
    if (g_str_equal(seen->first, name))
        return NULL;
    if (!seen->names) {
        seen->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        seen->by_plain_form = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        remember(seen, seen->first);
    }
    return remember(seen, name);
}

void lookalikes_clear(struct lookalikes *seen)
{
    g_clear_pointer(&seen->first, g_free);
    g_clear_pointer(&seen->by_plain_form, g_hash_table_unref);
    g_clear_pointer(&seen->names, g_hash_table_unref);
}

#include "daemon/cli/print/wrap.h"

#include <string.h>

#include "daemon/base/text.h"

/* Where the first line ends: at a space, else after a comma, else after a separator within a name,
 * else anywhere. */
static const char *line_end(const char *text, size_t width)
{
    const char *p = text, *space = NULL, *comma = NULL, *separator = NULL;

    for (size_t used = 0; *p; p = g_utf8_next_char(p)) {
        if (*p == ' ' && p > text && p[-1] != ' ')
            space = p;
        used += text_character_width(g_utf8_get_char(p));
        if (used > width && p > text)
            return space ?: comma ?: separator ?: p;
        if (*p == ',')
            comma = p + 1;
        if (strchr("/_-", *p) && p > text)
            separator = p + 1;
    }
    return p;
}

char **wrap_text(const char *text, size_t width)
{
    g_autofree char *printable = text_printable(text);
    GPtrArray *lines = g_ptr_array_new();
    const char *rest = printable;

    do {
        const char *end = line_end(rest, width);
        g_ptr_array_add(lines, g_strndup(rest, (size_t)(end - rest)));
        rest = end + strspn(end, " ");
    } while (*rest);
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}

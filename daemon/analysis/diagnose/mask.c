#include "daemon/analysis/diagnose/mask.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define WORD_BYTES G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-./@#"

enum { LINE_BYTES = 160, SHORTEST_ID = 3 };

/* A word does not take the full stop after it, and a number takes its commas and colons. */
static size_t word_length(const char *text)
{
    size_t length = strspn(text, WORD_BYTES);

    while (length > 0 && g_ascii_isdigit(text[length - 1]) &&
           (text[length] == ',' || text[length] == ':') && g_ascii_isdigit(text[length + 1]))
        length += 1 + strspn(text + length + 1, WORD_BYTES);
    return length - (length > 1 && text[length - 1] == '.');
}

static bool is_id(const char *text, size_t length, const char *arguments)
{
    g_autofree char *quoted = g_strdup_printf("\"%.*s\"", (int)length, text);
    const char *given = arguments && length >= SHORTEST_ID ? strstr(arguments, quoted) : NULL;

    return strpbrk(quoted, G_CSET_DIGITS "/@") || (given && given[length + 2] != ':');
}

static char *rewrite_line(const char *text, bool masks, const char *arguments)
{
    GString *line = g_string_new(NULL);

    for (text += strspn(text, " \t\r\n"); *text && *text != '\n' && line->len < LINE_BYTES;) {
        size_t word = word_length(text), length = word ?: (size_t)(g_utf8_next_char(text) - text);
        if (masks && word && is_id(text, length, arguments))
            g_string_append_c(line, '#');
        else if ((unsigned char)*text > ' ')
            g_string_append_len(line, text, (gssize)MIN(length, LINE_BYTES));
        else if (!g_str_has_suffix(line->str, " "))
            g_string_append_c(line, ' ');
        text += length;
    }
    return g_strstrip(g_string_free(line, FALSE));
}

char *first_line(const char *text)
{
    return rewrite_line(text, false, NULL);
}

char *first_line_masked(const char *text, const char *arguments)
{
    return rewrite_line(text, true, arguments);
}

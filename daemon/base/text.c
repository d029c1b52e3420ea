#include "daemon/base/text.h"

#include <math.h>
#include <string.h>

enum { LONGEST_SUGGESTED = 128 };

bool text_steers_terminal(gunichar c)
{
    return g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *out = g_string_new(NULL);

    for (const char *p = valid; *p; p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        if (text_steers_terminal(c))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
    }
    return g_string_free(out, FALSE);
}

size_t text_character_width(gunichar c)
{
    return g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (const char *p = text; *p; p = g_utf8_next_char(p))
        width += text_character_width(g_utf8_get_char(p));
    return width;
}

/* Edits between two names, where letter case is free and a swap of neighbours is one. */
static size_t typing_distance(const char *a, const char *b)
{
    size_t rows[3][LONGEST_SUGGESTED + 1];
    size_t a_length = strnlen(a, LONGEST_SUGGESTED), b_length = strnlen(b, LONGEST_SUGGESTED);

    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i - 1) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool same = g_ascii_tolower(a[i - 1]) == g_ascii_tolower(b[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

char *text_suggestion(const char *typed, const char *const *candidates)
{
    const char *closest = NULL;
    size_t near_enough = 1 + strlen(typed) / 4;
    size_t least = near_enough + 1;

    for (; *candidates; candidates++) {
        size_t distance = typing_distance(typed, *candidates);
        if (strlen(typed) >= 3 && strstr(*candidates, typed))
            distance = MIN(distance, near_enough);
        if (distance < least) {
            least = distance;
            closest = *candidates;
        }
    }
    return closest ? g_strdup_printf("; did you mean '%s'?", closest) : g_strdup("");
}

char *text_suggestion_among(const char *typed, const GPtrArray *candidates)
{
    g_autofree const char **ended = g_new0(const char *, candidates->len + 1);
    for (size_t i = 0; i < candidates->len; i++)
        ended[i] = candidates->pdata[i];
    return text_suggestion(typed, ended);
}

double text_to_number(const char *text)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    return end != text && !*end && isfinite(number) ? number : NAN;
}

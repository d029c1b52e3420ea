#include "daemon/logs/record/value.h"

#include <glib.h>
#include <string.h>

#include "daemon/logs/record/secrets.h"

enum { QUOTED_CHARACTERS = 40, LONGEST_NUMBER = 64 };

static char *quoted(const char *text)
{
    g_autofree char *redacted = secrets_redact(text, false);
    text = redacted ? redacted : text;
    if (g_utf8_strlen(text, -1) <= QUOTED_CHARACTERS)
        return g_strdup_printf("'%s'", text);
    return g_strdup("a long text");
}

bool value_unexpected(const json_t *value, const char *wanted, struct error *err)
{
    g_autofree char *found =
        json_is_string(value)    ? quoted(json_string_value(value))
        : json_is_number(value)  ? g_strdup_printf("%.15g", json_number_value(value))
        : json_is_boolean(value) ? g_strdup(json_is_true(value) ? "true" : "false")
        : json_is_array(value)   ? g_strdup("an array")
        : json_is_object(value)  ? g_strdup("an object")
                                 : g_strdup("null");
    return error_set(err, ERR_INPUT, "expected %s, not %s", wanted, found);
}

static int index_among(const char *text, const char *const *choices)
{
    for (int i = 0; choices[i]; i++) {
        if (g_ascii_tolower(*text) == *choices[i] && g_ascii_strcasecmp(text, choices[i]) == 0)
            return i;
    }
    return -1;
}

int value_choose(const char *text, const char *const *choices, struct error *err)
{
    int index = index_among(text, choices);
    if (index < 0) {
        g_autofree char *all = g_strjoinv(", ", (char **)choices), *found = quoted(text);
        error_set(err, ERR_INPUT, "%s is not one of %s", found, all);
    }
    return index;
}

bool value_boolean(const json_t *value, bool *out, struct error *err)
{
    /* A word for false, then its opposite. */
    static const char *const words[] = {
        "false",  "true",   "no",      "yes",       "0",         "1",       "fail",   "pass",
        "failed", "passed", "failure", "success",   "incorrect", "correct", "n",      "y",
        "f",      "t",      "0.0",     "1.0",       "0,0",       "1,0",     "falsch", "wahr",
        "faux",   "vrai",   "falso",   "verdadero", NULL};
    double number = json_is_number(value) ? json_number_value(value) : NAN;
    int word = json_is_string(value) ? index_among(json_string_value(value), words) : -1;

    if (!json_is_boolean(value) && number != 0 && number != 1 && word < 0)
        return value_unexpected(value, "true or false", err);
    *out = json_is_true(value) || number == 1 || word % 2 == 1;
    return true;
}

/* Whether the mark can be read as one between thousands: 1,234 and 12,345,678 but not 0,123. */
static bool groups_thousands(const char *text, char mark)
{
    text += *text == '-' || *text == '+';
    size_t digits = strspn(text, "0123456789");
    if (!digits || digits > 3 || *text == '0' || text[digits] != mark)
        return false;
    for (text += digits; *text == mark; text += 4) {
        if (strspn(text + 1, "0123456789") != 3)
            return false;
    }
    return !strchr(text, mark);
}

/* The decimal mark that text alone shows, or 0. */
static char evident_mark(const char *text)
{
    const char *dot = strrchr(text, '.'), *comma = strrchr(text, ',');
    if (dot && comma)
        return dot > comma ? '.' : ',';
    const char *mark = dot ? dot : comma;
    if (!mark)
        return 0;
    if (!groups_thousands(text, *mark))
        return *mark;
    if (strchr(text, *mark) == mark)
        return 0;
    return dot ? ',' : '.';
}

/* Drops what is no part of the number: spaces, a dollar sign, and a per cent sign. */
static bool strip_symbols(const char *text, char bare[LONGEST_NUMBER], bool *is_percent)
{
    size_t length = 0;
    *is_percent = g_str_has_suffix(text, "%");
    for (const char *p = text; *p && !(*is_percent && !p[1]); p = g_utf8_next_char(p)) {
        gunichar c = g_utf8_get_char(p);
        size_t digits_after = strspn(g_utf8_next_char(p), "0123456789");
        bool parts_two_numbers = length && digits_after && digits_after != 3;
        if (c == '$' || ((g_unichar_isspace(c) || c == '\'') && !parts_two_numbers))
            continue;
        c = c == 0x2212 ? '-' : c; /* the typographer's minus */
        if (c > 0x7f || !strchr("0123456789+-.,eE", (int)c) || length == LONGEST_NUMBER - 1)
            return false;
        bare[length++] = (char)c;
    }
    bare[length] = '\0';
    return length > 0;
}

/* bare is changed. */
static bool read_bare(char *bare, char decimal_mark, double *out)
{
    char group_mark = decimal_mark == ',' ? '.' : ',', *end = bare;
    if (strchr(bare, group_mark) && !groups_thousands(bare, group_mark))
        return false;
    for (const char *p = bare; *p; p++) {
        if (*p != group_mark)
            *end++ = *p == decimal_mark ? '.' : *p;
    }
    *end = '\0';
    *out = g_ascii_strtod(bare, &end);
    return !*end && isfinite(*out);
}

void spelling_observe_number(struct spelling *spelling, const char *text)
{
    char bare[LONGEST_NUMBER];
    bool is_percent;
    double number;

    if (spelling->decimal_mark || !strip_symbols(text, bare, &is_percent))
        return;
    char mark = evident_mark(bare);
    if (mark && read_bare(bare, mark, &number))
        spelling->decimal_mark = mark;
}

char spelling_mark_in_doubt(const char *text)
{
    char bare[LONGEST_NUMBER];
    bool is_percent;
    const char *mark = strip_symbols(text, bare, &is_percent) ? strpbrk(bare, ".,") : NULL;

    return mark && !evident_mark(bare) ? *mark : 0;
}

bool value_number(const json_t *value, struct spelling spelling, double *out, struct error *err)
{
    char bare[LONGEST_NUMBER];
    bool is_percent;

    if (json_is_number(value)) {
        *out = json_number_value(value);
        return true;
    }
    if (!json_is_string(value) || !strip_symbols(json_string_value(value), bare, &is_percent))
        return value_unexpected(value, "a number", err);
    char mark = evident_mark(bare);
    mark = mark ? mark : spelling.decimal_mark;
    if (!mark && strpbrk(bare, spelling.dots_may_group ? ",." : ","))
        return error_set(err, ERR_INPUT,
                         "the mark in '%s' may be for decimals or for thousands; remove it, or add "
                         "a fourth decimal",
                         bare);
    if (!read_bare(bare, mark ? mark : '.', out))
        return value_unexpected(value, "a number", err);
    *out /= is_percent ? 100 : 1;
    return true;
}

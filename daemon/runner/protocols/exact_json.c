#include "daemon/runner/protocols/exact_json.h"

#include <glib.h>
#include <string.h>

/* Starts a string that stands for a number. U+FDD0 is reserved for a program's internal use. */
#define NUMBER_MARK "\"\xef\xb7\x90relix-number:"

enum { LONGEST_INTEGER = 18 };

static const char *after_string(const char *quote, const char *end)
{
    const char *p = quote + 1;
    while (p < end && *p != '"')
        p += *p == '\\' && p + 1 < end ? 2 : 1;
    return p < end ? p + 1 : end;
}

static const char *after_digits(const char *p, const char *end)
{
    while (p < end && g_ascii_isdigit(*p))
        p++;
    return p;
}

static const char *after_number(const char *p, const char *end)
{
    while (p < end && *p && strchr("0123456789+-.eE", *p))
        p++;
    return p;
}

static bool needs_mark(const char *start, const char *end)
{
    if (after_digits(start, end) == end && end - start <= LONGEST_INTEGER)
        return false;
    /* What is no number stays as it is, for the parser to refuse. */
    json_auto_t *number =
        json_loadb(start, (size_t)(end - start), JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    return number != NULL;
}

json_t *exact_json_read(const char *text, size_t size)
{
    g_autoptr(GString) marked = g_string_sized_new(size);
    const char *end = text + size, *copied = text;

    if (memmem(text, size, NUMBER_MARK, strlen(NUMBER_MARK)))
        return NULL;
    for (const char *p = text, *next; p < end; p = next) {
        bool is_number = *p == '-' || g_ascii_isdigit(*p);
        next = *p == '"' ? after_string(p, end) : is_number ? after_number(p, end) : p + 1;
        if (is_number && needs_mark(p, next)) {
            g_string_append_len(marked, copied, p - copied);
            g_string_append_printf(marked, NUMBER_MARK "%.*s\"", (int)(next - p), p);
            copied = next;
        }
    }
    g_string_append_len(marked, copied, end - copied);
    return json_loadb(marked->str, marked->len, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
}

char *exact_json_write(const json_t *value)
{
    g_autofree char *marked = json_to_text(value);
    GString *out = g_string_new(NULL);
    const char *rest = marked;

    for (const char *mark; (mark = strstr(rest, NUMBER_MARK));) {
        const char *number = mark + strlen(NUMBER_MARK);
        size_t length = strcspn(number, "\"");
        g_string_append_len(out, rest, mark - rest);
        g_string_append_len(out, number, (gssize)length);
        rest = number + length + 1;
    }
    return g_string_free(g_string_append(out, rest), FALSE);
}

char *exact_json_plain(const json_t *value)
{
    const char *text = json_string_value(value);
    return text && !g_str_has_prefix(text, &NUMBER_MARK[1]) ? g_strdup(text)
                                                            : exact_json_write(value);
}

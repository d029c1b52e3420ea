#include "daemon/logs/json/write.h"

#include <stdio.h>
#include <string.h>

#include "daemon/logs/json/lexer.h"

enum { LONGEST_ESCAPE = 6 };

void json_write_string(GString *out, const char *text)
{
    static const char letters[256] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                      ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    size_t before = out->len, length = strlen(text);
    unsigned char all_bits = 0;

    g_string_set_size(out, before + length * LONGEST_ESCAPE + 2);
    char *p = out->str + before;
    *p++ = '"';
    for (const char *next = text; *next; next++) {
        p = lexer_copy_plain(p, &next, text + length);
        unsigned char byte = (unsigned char)*next;
        char letter = letters[byte];
        all_bits |= byte;
        if (letter) {
            *p++ = '\\';
            *p++ = letter;
        } else if (byte >= ' ') {
            *p++ = (char)byte;
        } else {
            p += snprintf(p, LONGEST_ESCAPE + 1, "\\u%04X", byte);
        }
    }
    *p++ = '"';
    g_string_truncate(out, p - out->str);
    if (all_bits >= 0x80 && !g_utf8_validate(text, -1, NULL)) {
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        json_write_string(g_string_truncate(out, before), valid);
    }
}

void json_write_count(GString *out, uint64_t count)
{
    if (count >= 10)
        json_write_count(out, count / 10);
    g_string_append_c(out, (char)('0' + count % 10));
}

GString *json_write_key(GString *out, const char *key)
{
    if (out->str[out->len - 1] != '{')
        g_string_append_c(out, ',');
    g_string_append(g_string_append_c(out, '"'), key);
    return g_string_append_c(g_string_append_c(out, '"'), ':');
}

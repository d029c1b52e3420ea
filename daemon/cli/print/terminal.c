#include "daemon/cli/print/terminal.h"

#include <unistd.h>

#include "daemon/base/text.h"
#include "daemon/cli/print/wrap.h"

static bool shows_styles(void)
{
    const char *refused = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refused && *refused) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void print_line(enum style style, int indent, const char *printable)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "1", [STYLE_GOOD] = "1;32", [STYLE_BAD] = "1;31", [STYLE_WARNING] = "1;33"};

    if (style != STYLE_PLAIN && shows_styles())
        printf("%*s\033[%sm%s\033[0m\n", indent, "", codes[style], printable);
    else
        printf("%*s%s\n", *printable ? indent : 0, "", printable);
}

void print_text(enum style style, int indent, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);

    g_auto(GStrv) lines = wrap_text(text, (size_t)(TERMINAL_COLUMNS - indent));
    for (char **line = lines; *line; line++)
        print_line(style, indent, *line);
}

void print_item(int indent, const char *label, int hang, const char *text)
{
    g_autofree char *shown = text_printable(label);
    g_auto(GStrv) lines = wrap_text(text, (size_t)(TERMINAL_COLUMNS - hang));
    int gap = hang - indent - (int)text_width(shown);
    char **line = lines;

    if (gap > 0)
        printf("%*s%s%*s%s\n", indent, "", shown, gap, "", *line++);
    else
        print_text(STYLE_PLAIN, indent, "%s", label);
    for (; *line; line++)
        print_line(STYLE_PLAIN, hang, *line);
}

void print_heading(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);

    putchar('\n');
    print_text(STYLE_BOLD, 0, "%s", text);
}

void print_bullet(const char *text)
{
    print_item(2, "-", 4, text);
}

/* JSON leaves these characters as they are, and some terminals obey them. */
static int write_json(const char *text, size_t size, void *unused)
{
    const char *start = text, *end = text + size;
    (void)unused;
    for (const char *p = text; p < end; p++) {
        if ((unsigned char)*p < 0x7f || (*p & 0xc0) == 0x80 ||
            !text_steers_terminal(g_utf8_get_char(p)))
            continue;
        printf("%.*s\\u%04x", (int)(p - start), start, g_utf8_get_char(p));
        start = g_utf8_next_char(p);
    }
    fwrite(start, 1, (size_t)(end - start), stdout);
    return 0;
}

void print_json(const json_t *value)
{
    json_dump_callback(value, write_json, NULL,
                       JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    putchar('\n');
}

void print_message(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);

    g_autofree char *shown = text_printable(text);
    fflush(stdout);
    fprintf(stderr, "relix: %s\n", shown);
}

void print_warning(const char *text)
{
    print_message("warning: %s", text);
}

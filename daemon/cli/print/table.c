/* The tables of terminal.h. */
#include <string.h>

#include "daemon/base/text.h"
#include "daemon/cli/print/terminal.h"
#include "daemon/cli/print/wrap.h"

enum { MOST_COLUMNS = 16, GAP = 2, NARROWEST_TEXT = 8 };

struct table {
    size_t columns;
    bool figures[MOST_COLUMNS];
    size_t widths[MOST_COLUMNS];
    GPtrArray *cells; /* the headings first */
};

struct table *table_new(const char *const *headings)
{
    struct table *table = g_new0(struct table, 1);

    table->columns = g_strv_length((char **)headings);
    g_assert(table->columns <= MOST_COLUMNS);
    table->cells = g_ptr_array_new_with_free_func(g_free);
    for (size_t c = 0; c < table->columns; c++) {
        table->figures[c] = headings[c][0] == '>';
        table_add(table, "%s", headings[c] + table->figures[c]);
    }
    return table;
}

void table_add(struct table *table, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);

    char *cell = text_printable(text);
    size_t *width = &table->widths[table->cells->len % table->columns];
    *width = MAX(*width, text_width(cell));
    g_ptr_array_add(table->cells, cell);
}

static size_t *widest(struct table *table, bool among_figures)
{
    size_t *found = NULL;
    for (size_t c = 0; c < table->columns; c++) {
        if (table->figures[c] == among_figures &&
            table->widths[c] > (found ? *found : NARROWEST_TEXT))
            found = &table->widths[c];
    }
    return found;
}

static void fit(struct table *table, size_t room)
{
    size_t used = GAP * (table->columns - 1);
    for (size_t c = 0; c < table->columns; c++)
        used += table->widths[c];
    for (size_t *width; used > room && (width = widest(table, false) ?: widest(table, true));
         used--)
        --*width;
}

static void append_cell(GString *line, const struct table *table, size_t column, const char *text)
{
    int spare = MAX((int)table->widths[column] - (int)text_width(text), 0);
    int before = table->figures[column] ? spare : 0;
    g_string_append_printf(line, "%*s%s%*s", before, "", text, spare - before + GAP, "");
}

static void print_row(const struct table *table, size_t first, int indent)
{
    char **wrapped[MOST_COLUMNS];
    size_t height = 0;

    for (size_t c = 0; c < table->columns; c++) {
        const char *cell = first + c < table->cells->len ? table->cells->pdata[first + c] : "";
        wrapped[c] = wrap_text(cell, table->widths[c]);
        height = MAX(height, g_strv_length(wrapped[c]));
    }
    for (size_t i = 0; i < height; i++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t c = 0; c < table->columns; c++)
            append_cell(line, table, c, i < g_strv_length(wrapped[c]) ? wrapped[c][i] : "");
        print_line(first == 0 ? STYLE_BOLD : STYLE_PLAIN, indent, g_strchomp(line->str));
    }
    for (size_t c = 0; c < table->columns; c++)
        g_strfreev(wrapped[c]);
}

void table_print(struct table *table, int indent)
{
    fit(table, (size_t)(TERMINAL_COLUMNS - indent));
    for (size_t first = 0; first < table->cells->len; first += table->columns)
        print_row(table, first, indent);
    g_ptr_array_unref(table->cells);
    g_free(table);
}

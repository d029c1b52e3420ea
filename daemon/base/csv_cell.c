#include "daemon/base/csv_cell.h"

#include <csv.h>
#include <string.h>

/* A spreadsheet runs a cell that starts like a formula, even if quoted; an apostrophe stops it. */
void csv_put_text(GString *out, const char *text)
{
    if (text) {
        char first = text[strspn(text, " ")];
        g_autofree char *guarded =
            g_strconcat(first && strchr("=+-@\t\r\n", first) ? "'" : "", text, NULL);
        size_t start = out->len, size = csv_write(NULL, 0, guarded, strlen(guarded));
        g_string_set_size(out, start + size);
        csv_write(out->str + start, size, guarded, strlen(guarded));
    }
    g_string_append_c(out, ',');
}

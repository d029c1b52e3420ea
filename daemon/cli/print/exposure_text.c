#include "daemon/cli/print/exposure_text.h"

#include "daemon/analysis/number_text.h"
#include "daemon/cli/print/terminal.h"

static void add_row(struct table *table, const struct exposure_row *row)
{
    const struct estimate *estimate = row->estimate;
    unsigned style = row->is_difference ? NUMBER_SIGNED : NUMBER_PLAIN;

    table_add(table, "%s", row->title);
    table_add(table, "%s", number_fixed(estimate->value, 3, style).text);
    table_add(table, "%s", number_interval(estimate, 3, style).text);
    table_add(table, "%s", row->basis);
}

void exposure_print(const struct exposure *exposure)
{
    g_autoptr(Arena) arena = arena_new();
    struct table *table =
        table_new((const char *[]){"Figure", ">Value", ">95% interval", "From", NULL});

    for (const struct exposure_row *row = exposure_rows(exposure, arena); row->title; row++)
        add_row(table, row);
    table_print(table, 2);
    for (const char *const *note = exposure_notes(exposure, arena); *note; note++)
        print_bullet(*note);
}

#include <unistd.h>

#include "daemon/base/csv_cell.h"
#include "daemon/base/text.h"
#include "daemon/cli/print/agreement/print.h"
#include "daemon/cli/print/terminal.h"

static void put_row(GString *out, const struct sheet *sheet, const struct sheet_row *row)
{
    const char *texts[] = {sheet->draw, row->key.text, row->agent, row->benchmark, row->task};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        csv_put_text(out, texts[i]);
    if (row->trial != RUN_NO_TRIAL)
        g_string_append_printf(out, "%" G_GINT64_FORMAT, row->trial);
    g_string_append_c(out, ',');
    csv_put_text(out, row->messages);
    g_string_append(out, ",\n");
}

static void print_on_terminal(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; line[1]; line++) {
        g_autofree char *printable = text_printable(*line);
        puts(printable);
    }
}

void sheet_print_csv(const struct sheet *sheet)
{
    g_autoptr(GString) out =
        g_string_new("draw,run_key,agent,benchmark,task,trial,messages,success,note\n");

    for (guint i = 0; i < sheet->rows->len; i++)
        put_row(out, sheet, &g_array_index(sheet->rows, struct sheet_row, i));
    if (isatty(STDOUT_FILENO)) {
        print_on_terminal(out->str);
        return;
    }
    /* Without this mark Excel takes UTF-8 for a local code page. */
    fputs(g_str_is_ascii(out->str) ? "" : "\xef\xbb\xbf", stdout);
    fputs(out->str, stdout);
}

void sheet_print_json(const struct sheet *sheet)
{
    json_auto_t *rows = json_array();

    for (guint i = 0; i < sheet->rows->len; i++) {
        const struct sheet_row *row = &g_array_index(sheet->rows, struct sheet_row, i);
        json_array_append_new(
            rows, json_pack("{ss, ss, ss, ss, ss, so?, ss?, sn, sn}", "draw", sheet->draw,
                            "run_key", row->key.text, "agent", row->agent, "benchmark",
                            row->benchmark, "task", row->task, "trial",
                            row->trial == RUN_NO_TRIAL ? NULL : json_integer(row->trial),
                            "messages", row->messages, "success", "note"));
    }
    print_json(rows);
}

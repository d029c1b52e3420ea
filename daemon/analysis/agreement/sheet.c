#include "daemon/analysis/agreement/sheet.h"

#include "daemon/logs/annotation.h"
#include "daemon/logs/record/transcript.h"
#include "daemon/store/annotations/labellings.h"
#include "daemon/store/conversation.h"
#include "daemon/store/each_result.h"
#include "metrics/sample/random_labels.h"

struct drawing {
    const struct sheet_request *request;
    struct sheet *sheet;
    GHashTable *by_key; /* of the rows of the result whose transcripts are being read */
};

static int by_place(const void *left, const void *right)
{
    const struct sheet_row *a = left, *b = right;
    if (a->place != b->place)
        return a->place > b->place ? 1 : -1;
    return strcmp(a->benchmark, b->benchmark) ?: strcmp(a->agent, b->agent);
}

static void keep_first(GArray *rows, size_t count)
{
    g_array_sort(rows, by_place);
    g_array_set_size(rows, MIN(rows->len, count));
}

static void take_run(const struct run *run, struct run_origin origin, void *context)
{
    const struct drawing *drawing = context;
    struct sheet *sheet = drawing->sheet;

    if (run->condition != CONDITION_BASELINE ||
        (run->status != RUN_GRADED && run->status != RUN_PENDING))
        return;
    struct sheet_row row = {
        sheet_place(drawing->request->seed, labelling_key(origin)),
        run_key_of(origin),
        arena_text(sheet->arena, run->agent),
        arena_text(sheet->arena, run->benchmark),
        arena_text(sheet->arena, run->task),
        run->trial,
        .is_labelled = run->labelling && run->labelling->label != LABEL_NONE,
    };
    g_array_append_val(sheet->rows, row);
    sheet->runs++;
    if (sheet->rows->len >= 4 * SHEET_MAX_ROWS)
        keep_first(sheet->rows, drawing->request->size);
}

static bool draw_from_result(PGconn *db, const struct run_query *query, void *drawing,
                             struct error *err)
{
    return runs_each(db, query, take_run, drawing, err);
}

static void take_messages(const struct run *run, struct run_origin origin, void *context)
{
    const struct drawing *drawing = context;
    struct sheet_row *row = g_hash_table_lookup(drawing->by_key, run_key_of(origin).text);
    g_autoptr(GString) text = g_string_new(NULL);
    struct conversation conversation;

    if (conversation_read(&conversation, run->transcript) && row) {
        conversation_append_messages(&conversation, "", text);
        g_autofree char *cut = transcript_cut_text(g_strchomp(text->str));
        row->messages = arena_text(drawing->sheet->arena, cut ?: text->str);
    }
    conversation_clear(&conversation);
}

static bool read_transcripts(PGconn *db, const struct run_query *result, void *context,
                             struct error *err)
{
    struct drawing *drawing = context;
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    json_auto_t *tasks = json_array(), *keys = json_array();

    for (guint i = 0; i < drawing->sheet->rows->len; i++) {
        struct sheet_row *row = &g_array_index(drawing->sheet->rows, struct sheet_row, i);
        if (!g_str_equal(row->agent, result->agent) ||
            !g_str_equal(row->benchmark, result->benchmark))
            continue;
        g_hash_table_insert(by_key, row->key.text, row);
        json_array_append_new(tasks, json_string(row->task));
        json_array_append_new(keys, json_string(row->key.text));
    }
    struct run_query query = {result->benchmark, result->agent,       .tasks = tasks,
                              .keys = keys,      .transcripts = true, .only_stored = true};
    drawing->by_key = by_key;
    return json_array_size(keys) == 0 || runs_each(db, &query, take_messages, drawing, err);
}

static void drop_labelled(GArray *rows)
{
    for (guint i = rows->len; i > 0; i--) {
        if (g_array_index(rows, struct sheet_row, i - 1).is_labelled)
            g_array_remove_index(rows, i - 1);
    }
}

bool sheet_draw(PGconn *db, const struct sheet_request *request, struct sheet *sheet,
                struct error *err)
{
    struct drawing drawing = {request, sheet};
    struct run_query query = request->query;

    *sheet =
        (struct sheet){arena_new(), .rows = g_array_new(FALSE, FALSE, sizeof(struct sheet_row))};
    sheet->draw = arena_printf(sheet->arena, DRAW_SHEET_PREFIX "%" G_GUINT64_FORMAT, request->seed);
    query.only_stored = true;
    if (!runs_each_result(db, &query, draw_from_result, &drawing, err))
        return false;
    if (sheet->runs == 0)
        return error_set(err, ERR_USAGE, "there is no graded or pending baseline run to draw");
    keep_first(sheet->rows, request->size);
    if (request->only_unlabelled)
        drop_labelled(sheet->rows);
    return runs_each_result(db, &query, read_transcripts, &drawing, err);
}

void sheet_clear(struct sheet *sheet)
{
    g_clear_pointer(&sheet->rows, g_array_unref);
    g_clear_pointer(&sheet->arena, arena_free);
}

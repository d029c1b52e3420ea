#include "daemon/publish/views/exposure.h"

#include "daemon/publish/views/figure.h"
#include "metrics/exposure/by_context.h"

static json_t *difference_view(const struct estimate *difference)
{
    unsigned style = NUMBER_SIGNED | NUMBER_TYPESET;
    return json_pack("{ss ss}", "value", number_fixed(difference->value, 3, style).text, "range",
                     number_interval(difference, 3, style).text);
}

static const char *warning_of(const struct exposure *exposure)
{
    if (context_read(&exposure->by_context) == CONTEXT_HIGH)
        return "Its model may have been trained on these tasks, or on similar ones.";
    if (exposure_is_suggested_by_date(exposure))
        return "It does worse on tasks released after its cut-off: it may have seen the earlier "
               "ones, or the later ones may be harder for it.";
    return NULL;
}

json_t *exposure_view(const struct exposure *exposure)
{
    if (!exposure)
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    json_t *rows = json_array();

    for (const struct exposure_row *row = exposure_rows(exposure, arena); row->title; row++)
        json_array_append_new(rows, json_pack("{ss so ss}", "title", row->title, "figure",
                                              row->is_difference
                                                  ? difference_view(row->estimate)
                                                  : figure_view(METRIC_ACCURACY, row->estimate),
                                              "basis", row->basis));
    return json_pack("{so so ss* ss*}", "rows", rows, "notes",
                     json_texts(exposure_notes(exposure, arena)), "model", exposure->model,
                     "warning", warning_of(exposure));
}

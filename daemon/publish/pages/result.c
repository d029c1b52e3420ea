#include "daemon/publish/pages/pages.h"

#include <string.h>

#include "daemon/base/text.h"
#include "daemon/publish/charts/result.h"
#include "daemon/publish/data/csv.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/views/figure.h"
#include "daemon/publish/views/grid.h"
#include "daemon/publish/views/scorecard.h"
#include "daemon/publish/views/slices.h"
#include "metrics/run.h"

enum { MOST_HISTORY_ROWS = 8 };

static json_t *headline_of(const json_t *result)
{
    json_t *dimensions = json_array();
    for (int m = METRIC_CONSISTENCY; m <= METRIC_SAFETY; m++)
        json_array_append_new(dimensions, json_pack("{ss so}", "title", metric_catalog[m].title,
                                                    "figure", figure_in(result, m)));
    return json_pack("{so so so so}", "reliability", figure_in(result, METRIC_RELIABILITY),
                     "accuracy", figure_in(result, METRIC_ACCURACY), "severe",
                     figure_in(result, METRIC_SEVERE_RATE), "dimensions", dimensions);
}

static json_t *accounting_of(const json_t *detail)
{
    json_t *rows = json_array();
    for (const char *const *name = condition_names; *name; name++) {
        json_t *runs = json_object_get(json_object_get(detail, "runs_by_condition"), *name);
        if (json_number_at(runs, "total") > 0)
            json_array_append_new(rows, json_pack("{ss sO}", "condition", *name, "runs", runs));
    }
    return rows;
}

static json_t *violations_of(const json_t *detail)
{
    json_t *rows = json_array(), *constraint;
    size_t i;
    json_array_foreach (json_object_get(detail, "constraints"), i, constraint) {
        json_t *row = json_copy(constraint);
        for (const char *const *key = (const char *const[]){"rate", "rate_all", NULL}; *key; key++)
            json_object_set_new(row, *key,
                                figure_view(METRIC_SEVERE_RATE, json_object_get(constraint, *key)));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *history_of(const json_t *points)
{
    size_t count = json_array_size(points);
    json_t *rows = json_array();
    for (size_t age = 0; age < MIN(count, MOST_HISTORY_ROWS); age++) {
        json_t *point = json_array_get(points, count - 1 - age);
        json_array_append_new(
            rows, json_pack("{sO sI so so}", "point", point, "components",
                            (json_int_t)json_array_size(json_object_get(point, "components")),
                            "reliability", figure_in(point, METRIC_RELIABILITY), "accuracy",
                            figure_in(point, METRIC_ACCURACY)));
    }
    return json_pack("{so so*}", "rows", rows, "chart", chart_of_history(points));
}

static json_t *rivals_of(const struct benchmark *benchmark, const char *agent)
{
    json_t *rivals = json_array(), *pair;
    size_t i;
    json_array_foreach (json_object_get(benchmark->comparisons, "pairs"), i, pair) {
        const char *a = json_text_at(pair, "a"), *b = json_text_at(pair, "b");
        if (strcmp(a, agent) != 0 && strcmp(b, agent) != 0)
            continue;
        g_autofree char *slug = slug_of_pair(a, b);
        json_array_append_new(
            rivals, json_pack("{ss ss}", "agent", strcmp(a, agent) ? a : b, "slug", slug));
    }
    return rivals;
}

static json_t *card_view(const struct benchmark *benchmark, json_t *result,
                         const struct card_data *card)
{
    const char *agent = json_text_at(result, "agent");
    const json_t *detail = card->detail;
    json_t *view = json_pack("{sO sO sO sO}", "entry", benchmark->entry, "result", result, "detail",
                             detail, "evidence", card->evidence);
    const struct {
        const char *key;
        json_t *value;
    } parts[] = {
        {"title", json_sprintf("%s on %s", agent, benchmark->name)},
        {"simulated", json_incref(json_object_get(result, "simulated"))},
        {"headline", headline_of(result)},
        {"components", metric_titles(json_object_get(result, "components"))},
        {"measured", scorecard_measured(result)},
        {"unmeasured", scorecard_unmeasured(result)},
        {"repeats", scorecard_repeats(result)},
        {"repeats_chart", chart_of_repeats(result)},
        {"calibration_chart", chart_of_calibration(detail)},
        {"risk_chart", chart_of_risk(detail)},
        {"conditions", slices_of_conditions(detail)},
        {"tags", slices_of_tags(result, detail)},
        {"violations", violations_of(detail)},
        {"grid", grid_of(card->tasks, card->evidence)},
        {"flaky", grid_flaky_tasks(card->tasks, card->evidence)},
        {"history", history_of(json_object_get(benchmark->history, agent))},
        {"composition", composition_of(json_object_get(result, "details"))},
        {"accounting", accounting_of(detail)},
        {"rivals", rivals_of(benchmark, agent)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        json_object_set_new(view, parts[i].key, parts[i].value);
    return view;
}

static json_t *document_of(const struct renderer *renderer, json_t *result,
                           const struct card_data *card)
{
    json_t *document = json_pack("{si sO? sO*}", "schema_version", 1, "method",
                                 json_object_get(renderer->site, "method"), "filters",
                                 json_object_get(renderer->site, "filters"));
    json_object_update(document, result);
    json_object_update_missing(document, card->detail);
    json_object_set(document, "task_stats", card->tasks);
    json_object_update_missing(document, card->evidence);
    return document;
}

/* A badge travels alone, so it carries every caveat that the card would. */
static GString *badge_label(const struct renderer *renderer, const json_t *result)
{
    const struct {
        const char *word;
        bool applies;
    } caveats[] = {
        {"simulated", json_true_at(result, "simulated")},
        {"partial", json_true_at(result, "partial")},
        {"unranked", !json_is_object(json_object_get(result, "rank"))},
        {"adjusted", json_array_size(json_object_get(result, "adjustments")) > 0},
        {"filtered", json_object_get(renderer->site, "filters") != NULL},
    };
    GString *label = g_string_new("reliability");
    for (size_t i = 0; i < G_N_ELEMENTS(caveats); i++) {
        if (caveats[i].applies)
            g_string_append_printf(label, " \u00b7 %s", caveats[i].word);
    }
    return label;
}

static json_t *badge_view(const struct renderer *renderer, json_t *result)
{
    enum { LABEL_LETTER = 55, FIGURE_LETTER = 62, PADDING = 7 }; /* letters in tenths of a pixel */
    json_auto_t *figure = figure_in(result, METRIC_RELIABILITY);
    g_autoptr(GString) label = badge_label(renderer, result);
    g_autofree char *text = json_is_object(figure)
                                ? g_strdup_printf("%s (%s)", json_text_at(figure, "value"),
                                                  json_text_at(figure, "range"))
                                : g_strdup("not measured");
    int left = (int)text_width(label->str) * LABEL_LETTER / 10;
    int right = (int)text_width(text) * FIGURE_LETTER / 10;
    return json_pack("{sO si si s{ss si si} s{ss si si}}", "result", result, "width",
                     left + right + 4 * PADDING, "split", left + 2 * PADDING, "label", "text",
                     label->str, "x", PADDING, "length", left, "figure", "text", text, "x",
                     left + 3 * PADDING, "length", right);
}

bool pages_write_result(const struct renderer *renderer, const struct benchmark *benchmark,
                        json_t *result, const struct card_data *card, struct error *err)
{
    g_autofree char *slug = slug_of(json_text_at(result, "agent"));
    g_autofree char *stem = g_strdup_printf("benchmarks/%s/agents/%s", benchmark->slug, slug);
    return render_json(renderer, document_of(renderer, result, card), err, "%s.json", stem) &&
           render_text(renderer, csv_of_tasks(card->tasks, result), err, "%s.csv", stem) &&
           render_page(renderer, "badge.svg", badge_view(renderer, result), err, "%s.svg", stem) &&
           render_page(renderer, "result.html", card_view(benchmark, result, card), err, "%s.html",
                       stem);
}

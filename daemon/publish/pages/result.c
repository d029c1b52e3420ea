#include "daemon/publish/pages/pages.h"

#include <string.h>

#include "daemon/publish/charts/result.h"
#include "daemon/publish/data/csv.h"
#include "daemon/publish/data/describe.h"
#include "daemon/publish/data/describe_exposure.h"
#include "daemon/publish/data/documents.h"
#include "daemon/publish/slug.h"
#include "daemon/publish/views/badge.h"
#include "daemon/publish/views/builds.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/diagnosis.h"
#include "daemon/publish/views/exposure.h"
#include "daemon/publish/views/figure.h"
#include "daemon/publish/views/grid.h"
#include "daemon/publish/views/opening.h"
#include "daemon/publish/views/scorecard.h"
#include "daemon/publish/views/slices.h"

enum { MOST_HISTORY_ROWS = 8 };

static json_t *headline_of(const struct result *result)
{
    json_t *dimensions = json_array();
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (metric_catalog[m].kind == KIND_DIMENSION)
            json_array_append_new(dimensions, json_pack("{so so}", "metric", metric_view(m),
                                                        "figure", figure_in(result->metrics, m)));
    }
    return json_pack("{so so so so}", "reliability", figure_in(result->metrics, METRIC_RELIABILITY),
                     "accuracy", figure_in(result->metrics, METRIC_ACCURACY), "severe",
                     figure_in(result->metrics, METRIC_SEVERE_RATE), "dimensions", dimensions);
}

static json_t *provenance_of(const struct result *result, const struct result_detail *detail)
{
    const struct run_overview *overview = &detail->overview;
    json_t *rows = json_array();

    for (int c = 0; c < CONDITION_COUNT; c++) {
        const struct run_counts *runs = &detail->breakdown.runs_by_condition[c];
        if (runs->total > 0)
            json_array_append_new(rows, json_pack("{ss so}", "condition", condition_names[c],
                                                  "runs", describe_counts(runs)));
    }
    return json_pack("{so sI ss? ss? sI so}", "conditions", rows, "runs_of_excluded_tasks",
                     (json_int_t)result->excluded_task_runs, "first_finished_at",
                     overview->first_finished_at, "last_finished_at", overview->last_finished_at,
                     "source_count", (json_int_t)overview->all_sources, "sources",
                     describe_sources(overview));
}

static json_t *violations_of(const struct assessment *breakdown)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < breakdown->constraint_count; i++) {
        const struct constraint_stats *constraint = &breakdown->constraints[i];
        json_t *row = json_pack("{ss so so}", "name", constraint->name, "rate",
                                figure_view(METRIC_SEVERE_RATE, &constraint->rate), "rate_all",
                                figure_view(METRIC_SEVERE_RATE, &constraint->rate_all));
        for (int level = 0; level < SEVERITY_LEVEL_COUNT; level++)
            json_object_set_new(row, severity_level_names[level],
                                json_integer((json_int_t)constraint->by_level[level]));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *left_out_of(const struct assessment *breakdown)
{
    return json_pack("{sI sI sI}", "tag_values", (json_int_t)breakdown->tag_values_left_out,
                     "variants", (json_int_t)breakdown->variants_left_out, "constraints",
                     (json_int_t)breakdown->constraints_left_out);
}

static json_t *history_row(const struct history_point *point)
{
    return json_pack("{ss sb sI sI si so so so}", "at", point->at, "withdrawn", point->withdrawn,
                     "tasks", (json_int_t)point->tasks, "runs", (json_int_t)point->runs,
                     "components", metric_set_size(&point->components), "adjustments",
                     json_texts(point->adjustments), "reliability",
                     figure_in(point->metrics, METRIC_RELIABILITY), "accuracy",
                     figure_in(point->metrics, METRIC_ACCURACY));
}

static json_t *history_of(struct result_history history)
{
    json_t *rows = json_array();
    for (size_t age = 0; age < MIN(history.count, MOST_HISTORY_ROWS); age++)
        json_array_append_new(rows, history_row(&history.points[history.count - 1 - age]));
    return json_pack("{so so*}", "rows", rows, "chart", chart_of_history(history));
}

static json_t *rivals_of(const struct comparisons *comparisons, const char *agent)
{
    json_t *rivals = json_array();
    for (size_t i = 0; i < comparisons->pair_count; i++) {
        const char *a = comparisons->pairs[i].a, *b = comparisons->pairs[i].b;
        if (strcmp(a, agent) != 0 && strcmp(b, agent) != 0)
            continue;
        bool is_a = strcmp(a, agent) == 0;
        g_autofree char *page = pair_page_address(agent, is_a ? b : a, is_a);
        json_array_append_new(rivals, json_pack("{ss ss}", "agent", is_a ? b : a, "page", page));
    }
    return rivals;
}

static json_t *card_view(const struct benchmark_pages *pages, const struct result *result,
                         const struct result_detail *detail)
{
    const struct assessment *breakdown = &detail->breakdown;
    g_autoptr(GArray) tags = tag_slices_of(result, breakdown);
    g_auto(GStrv) credits = result_credits(result);
    json_t *rivals = rivals_of(&pages->comparisons, result->agent);
    size_t others = pages->benchmark->results.count - 1;
    const struct {
        const char *key;
        json_t *value;
    } parts[] = {
        {"title", json_sprintf("%s on %s", result->agent, result->benchmark)},
        {"simulated", json_boolean(result->simulated)},
        {"entry", benchmark_caption(pages->benchmark)},
        {"result", result_caption(result)},
        {"provider", json_string(result->details.provider)},
        {"metrics", describe_measured(result->metrics)},
        {"has_partial_scores", json_boolean(result->has_partial_scores)},
        {"credits", json_texts((const char *const *)credits)},
        {"opening", opening_of(pages->benchmark, result, detail,
                               diagnosis_failures(&pages->diagnosis, result->agent))},
        {"headline", headline_of(result)},
        {"components", linked_titles(&result->components)},
        {"measured", scorecard_measured(result)},
        {"unmeasured", scorecard_unmeasured(result)},
        {"repeats", scorecard_repeats(result)},
        {"repeats_chart", chart_of_repeats(result)},
        {"calibration_chart", chart_of_calibration(breakdown)},
        {"risk_chart", chart_of_risk(breakdown)},
        {"conditions", slices_of_conditions(breakdown)},
        {"tags", slices_of_tags(tags)},
        {"violations", violations_of(breakdown)},
        {"left_out", left_out_of(breakdown)},
        {"causes", causes_view(diagnosis_failures(&pages->diagnosis, result->agent),
                               detail->published != NULL)},
        {"grid", grid_of(detail)},
        {"flaky", grid_flaky_tasks(detail)},
        {"builds", builds_view(detail->builds)},
        {"exposure", exposure_view(exposures_find(pages->exposures, result->agent))},
        {"history", history_of(history_of_agent(&pages->history, result->agent))},
        {"composition", composition_of(&result->details)},
        {"provenance", provenance_of(result, detail)},
        {"rivals", rivals},
        {"has_rivals", json_boolean(others > 0)},
        {"has_unpaired", json_boolean(json_array_size(rivals) < others)},
    };
    json_t *view = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        json_object_set_new(view, parts[i].key, parts[i].value);
    return view;
}

bool pages_write_result(const struct renderer *renderer, const struct benchmark_pages *pages,
                        const struct result *result, const struct result_detail *detail,
                        struct error *err)
{
    const struct index *index = renderer->index;
    g_autofree char *slug = slug_of(result->agent);
    g_autofree char *stem = g_strdup_printf("benchmarks/%s/agents/%s", pages->slug, slug);
    const struct exposure *exposure = exposures_find(pages->exposures, result->agent);
    json_t *card = document_of_card(index, result, detail);

    if (exposure)
        json_object_set_new(card, "exposure", describe_exposure(exposure));
    return render_json(renderer, card, err, "%s.json", stem) &&
           render_text(renderer, csv_of_tasks(result, detail), err, "%s.csv", stem) &&
           render_page(renderer, "badge.svg", badge_of(index, result), err, "%s.svg", stem) &&
           render_page(renderer, "result.html", card_view(pages, result, detail), err, "%s.html",
                       stem);
}

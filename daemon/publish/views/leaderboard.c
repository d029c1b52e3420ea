#include "daemon/publish/views/leaderboard.h"

#include "daemon/publish/charts/chart.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

enum { LONG_BOARD = 25 }; /* rows, past which a table scrolls in its frame */

static const enum metric standard[] = {
    METRIC_RELIABILITY,    METRIC_ACCURACY, METRIC_CONSISTENCY, METRIC_ROBUSTNESS,
    METRIC_PREDICTABILITY, METRIC_SAFETY,   METRIC_SEVERE_RATE};

struct columns {
    enum metric metrics[G_N_ELEMENTS(standard)];
    size_t count;
    size_t drawn; /* the first one or two also get a bar */
    struct axis axes[2];
};

static bool most_have(struct results results, enum metric metric)
{
    return 2 * results_count_measured(results, metric) > results.count;
}

/* Where logs hold little but outcomes, the room goes to what they do tell. */
static struct columns choose_columns(struct results results)
{
    struct columns columns = {.drawn = 1};
    for (size_t i = 0; i < G_N_ELEMENTS(standard); i++) {
        if (results_count_measured(results, standard[i]) > 0)
            columns.metrics[columns.count++] = standard[i];
    }
    if (columns.count > 3)
        return columns;
    columns.drawn = 2;
    int k = METRIC_MAX_K;
    while (k > 1 && !most_have(results, metric_with_k(METRIC_PASS_HAT_1, k)))
        k--;
    if (k > 1)
        columns.metrics[columns.count++] = metric_with_k(METRIC_PASS_HAT_1, k);
    if (most_have(results, METRIC_COST_PER_RUN))
        columns.metrics[columns.count++] = METRIC_COST_PER_RUN;
    return columns;
}

/* Intervals are often too short to see on the whole range. One agent alone keeps it. */
static struct axis axis_for(struct results results, enum metric metric)
{
    if (results.count < 2)
        return axis_of_shares(NULL);
    double least = 1, most = 0;
    for (size_t i = 0; i < results.count; i++) {
        struct quantity quantity = quantity_of(&results.items[i].metrics[metric]);
        least = fmin(least, quantity.low);
        most = fmax(most, quantity.high);
    }
    return axis_of_shares_between(NULL, least, most);
}

static json_t *headings(const struct columns *columns)
{
    json_t *views = json_array();
    for (size_t c = 0; c < columns->count; c++) {
        json_t *view = metric_view(columns->metrics[c]);
        if (columns->metrics[c] == METRIC_SEVERE_RATE)
            json_object_set_new(view, "title", json_string("Severe violations"));
        if (c < columns->drawn)
            json_object_set_new(view, "scale", axis_scale(&columns->axes[c]));
        json_array_append_new(views, view);
    }
    return views;
}

static json_t *row_of(const struct result *result, const struct columns *columns)
{
    json_t *cells = json_array();
    for (size_t c = 0; c < columns->count; c++) {
        enum metric metric = columns->metrics[c];
        json_t *figure = figure_in(result->metrics, metric);
        struct quantity quantity = quantity_of(&result->metrics[metric]);
        json_object_del(figure, "bar");
        if (c < columns->drawn && metric_is_share(&metric_catalog[metric]))
            json_object_set_new(
                figure, "bar",
                axis_bar(&columns->axes[c], quantity.value, quantity.low, quantity.high));
        json_array_append_new(cells, figure);
    }
    size_t index_tasks = result->metrics[METRIC_RELIABILITY].tasks;
    return json_pack("{so so so*}", "result", result_caption(result), "cells", cells, "index_tasks",
                     result_index_has_fewer_tasks(result) ? json_integer((json_int_t)index_tasks)
                                                          : NULL);
}

/* Takes over the rows. */
static json_t *group_led_by(struct results results, const struct result *result, json_t *rows)
{
    bool is_first = result == results.items;
    bool ranked = result_is_ranked(result);
    return json_pack("{sb sb sb sb so so so}", "ranked", ranked, "other_variants",
                     results_group_has_other_variants(results, result), "partial", result->partial,
                     "headed", !ranked || result->partial || !is_first || !result->benchmark,
                     "components", linked_titles(&result->components), "benchmarks",
                     json_texts(result->benchmarks), "rows", rows);
}

static json_t *groups_of(struct results results, const struct columns *columns)
{
    json_t *groups = json_array(), *rows = NULL;
    for (size_t i = 0; i < results.count; i++) {
        const struct result *result = &results.items[i];
        if (i == 0 || !results_share_group(result, result - 1)) {
            rows = json_array();
            json_array_append_new(groups, group_led_by(results, result, rows));
        }
        json_array_append_new(rows, row_of(result, columns));
    }
    return groups;
}

static json_t *missing_dimensions(struct results results)
{
    struct metric_set missing;
    for (int m = 0; m < METRIC_COUNT; m++)
        missing.has[m] =
            metric_catalog[m].kind == KIND_DIMENSION && !results_count_measured(results, m);
    return linked_titles(&missing);
}

/* Who the data allow to be first. NULL without a contest. */
static json_t *contest_of(struct results results)
{
    const struct result *leader = results.items;
    if (leader->rank.group_size < 2)
        return NULL;
    int contenders = 0;
    for (size_t i = 0; i < results.count; i++)
        contenders += result_is_in_first_group(&results.items[i]) && results.items[i].rank.low == 1;
    return json_pack("{so sb si}", "leader", result_caption(leader), "sure", leader->rank.high == 1,
                     "rivals", contenders - 1);
}

json_t *leaderboard_of(struct results results)
{
    struct columns columns = choose_columns(results);
    for (size_t c = 0; c < MIN(columns.drawn, columns.count); c++)
        columns.axes[c] = axis_for(results, columns.metrics[c]);
    json_t *groups = groups_of(results, &columns);
    g_auto(GStrv) left_out = results_left_out(results);
    return json_pack("{so so so sb so so* sI sb sI}", "left_out",
                     json_texts((const char *const *)left_out), "columns", headings(&columns),
                     "groups", groups, "is_divided", json_array_size(groups) > 1, "missing",
                     missing_dimensions(results), "contest", contest_of(results), "span",
                     (json_int_t)columns.count + 3, "is_long", results.count > LONG_BOARD, "count",
                     (json_int_t)results.count);
}

#include "daemon/publish/views/leaderboard.h"

#include "daemon/base/texts.h"
#include "daemon/publish/charts/chart.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/contest.h"
#include "daemon/publish/views/figure.h"

enum { LONG_BOARD = 25 }; /* rows, past which a table scrolls in its frame */
enum { MOST_NAMED = 12 }; /* of the benchmarks of a mean, past which they are only counted */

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
    if (results_go_by_accuracy(results) && columns.metrics[0] == METRIC_RELIABILITY) {
        columns.metrics[0] = METRIC_ACCURACY;
        columns.metrics[1] = METRIC_RELIABILITY;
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

/* Intervals are often too short to see on the whole range. One agent alone keeps it, and one
 * with no place does not widen it. */
static struct axis axis_for(struct results results, enum metric metric)
{
    if (!results_have_contest(results))
        return axis_of_shares(NULL);
    double least = 1, most = 0;
    for (size_t i = 0; i < results.count && result_place(&results.items[i])->value > 0; i++) {
        struct quantity quantity = quantity_of(&results.items[i].metrics[metric]);
        least = fmin(least, quantity.low);
        most = fmax(most, quantity.high);
    }
    return least <= most ? axis_of_shares_between(NULL, least, most) : axis_of_shares(NULL);
}

static json_t *headings(const struct columns *columns)
{
    json_t *views = json_array();
    for (size_t c = 0; c < columns->count; c++) {
        json_t *view = metric_view(columns->metrics[c]);
        if (columns->metrics[c] == METRIC_SEVERE_RATE)
            json_object_set_new(view, "title", json_string("Severe violations"));
        if (c < columns->drawn && metric_is_share(&metric_catalog[columns->metrics[c]]))
            json_object_set_new(view, "scale", axis_scale(&columns->axes[c]));
        json_array_append_new(views, view);
    }
    return views;
}

/* A figure beyond its axis gets no bar. */
static json_t *cell_of(const struct result *result, const struct columns *columns, size_t column)
{
    enum metric metric = columns->metrics[column];
    json_t *figure = figure_in(result->metrics, metric);
    bool is_wide = column < columns->drawn && metric_is_share(&metric_catalog[metric]);
    const struct axis *axis = is_wide ? &columns->axes[column] : NULL;
    struct quantity quantity = quantity_of(&result->metrics[metric]);

    json_object_del(figure, "bar");
    if (axis && quantity.value >= axis->min && quantity.value <= axis->max)
        json_object_set_new(figure, "bar",
                            axis_bar(axis, quantity.value, quantity.low, quantity.high));
    return json_pack("{so sb}", "figure", figure, "is_wide", is_wide);
}

/* Where no result has an index, their group's heading says so for all. */
static const char *reason_of(const struct result *result)
{
    const struct rank *place = result_place(result);
    if (place->value == 0)
        return place->unranked;
    return result_has(result, METRIC_RELIABILITY) ? result->rank.unranked : NULL;
}

static json_t *row_of(const struct result *result, const struct columns *columns)
{
    json_t *cells = json_array();
    for (size_t c = 0; c < columns->count; c++)
        json_array_append_new(cells, cell_of(result, columns, c));
    size_t index_tasks = result->metrics[METRIC_RELIABILITY].tasks;
    return json_pack("{so so so sI}", "result", result_caption(result), "reason",
                     linked_sentence(reason_of(result)), "cells", cells, "index_tasks",
                     (json_int_t)(result_index_has_fewer_tasks(result) ? index_tasks : 0));
}

/* Takes over the rows. */
static json_t *group_led_by(struct results results, const struct result *result, json_t *rows)
{
    bool is_first = result == results.items;
    size_t benchmarks = texts_count(result->benchmarks);
    return json_pack(
        "{sb sb sb sb sb so sI so so}", "ranked", result_is_ranked(result), "placed",
        result_place(result)->value > 0, "other_variants",
        results_group_has_other_variants(results, result), "partial", result->partial, "headed",
        !result_is_ranked(result) || result->partial || !is_first || !result->benchmark,
        "components", linked_titles(&result->components), "benchmark_count", (json_int_t)benchmarks,
        "benchmarks", json_texts(benchmarks <= MOST_NAMED ? result->benchmarks : NULL), "rows",
        rows);
}

static double accuracy_if_unplaced(const struct result *result)
{
    return result_place(result)->value > 0 ? INFINITY
                                           : fmax(result->metrics[METRIC_ACCURACY].value, -1);
}

/* The results with no place, which come last, go by accuracy. The sort is stable. */
static int by_row(const void *one, const void *other)
{
    double a = accuracy_if_unplaced(*(const struct result *const *)one);
    double b = accuracy_if_unplaced(*(const struct result *const *)other);
    return (a < b) - (a > b);
}

static json_t *groups_of(struct results results, size_t shown, const struct columns *columns)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    json_t *groups = json_array(), *rows = NULL;

    for (size_t i = 0; i < results.count; i++)
        g_ptr_array_add(order, (void *)&results.items[i]);
    g_ptr_array_sort(order, by_row);
    for (size_t i = 0; i < shown; i++) {
        if (i == 0 || !results_share_group(order->pdata[i], order->pdata[i - 1])) {
            rows = json_array();
            json_array_append_new(groups, group_led_by(results, order->pdata[i], rows));
        }
        json_array_append_new(rows, row_of(order->pdata[i], columns));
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

json_t *leaderboard_of(struct results results, size_t most_rows)
{
    size_t shown = MIN(results.count, most_rows);
    struct columns columns = choose_columns(results);
    for (size_t c = 0; c < MIN(columns.drawn, columns.count); c++)
        columns.axes[c] = axis_for(results, columns.metrics[c]);
    json_t *groups = groups_of(results, shown, &columns);
    return json_pack("{so so sb so so* sI sb sI sb}", "columns", headings(&columns), "groups",
                     groups, "is_divided", json_array_size(groups) > 1, "missing",
                     missing_dimensions(results), "contest", contest_of(results), "span",
                     (json_int_t)columns.count + 3, "is_long", shown > LONG_BOARD, "count",
                     (json_int_t)results.count, "is_cut", shown < results.count);
}

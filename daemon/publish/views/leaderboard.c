#include "daemon/publish/views/leaderboard.h"

#include <glib.h>

#include "daemon/publish/charts/chart.h"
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

static bool most_have(const json_t *results, enum metric metric)
{
    size_t have = 0;
    for (size_t i = 0; i < json_array_size(results); i++)
        have += estimate_in(json_array_get(results, i), metric) != NULL;
    return 2 * have > json_array_size(results);
}

/* Where logs hold little but outcomes, the room goes to what they do tell. */
static struct columns choose_columns(const json_t *results)
{
    struct columns columns = {.drawn = 1};
    for (size_t i = 0; i < G_N_ELEMENTS(standard); i++) {
        if (any_has(results, standard[i]))
            columns.metrics[columns.count++] = standard[i];
    }
    if (columns.count > 3)
        return columns;
    columns.drawn = 2;
    int k = METRIC_MAX_K;
    while (k > 1 && !most_have(results, METRIC_PASS_HAT_1 + k - 1))
        k--;
    if (k > 1)
        columns.metrics[columns.count++] = METRIC_PASS_HAT_1 + k - 1;
    if (most_have(results, METRIC_COST_PER_RUN))
        columns.metrics[columns.count++] = METRIC_COST_PER_RUN;
    return columns;
}

/* Intervals are often too short to see on the whole range. One agent alone keeps it. */
static struct axis axis_for(const json_t *results, enum metric metric)
{
    if (json_array_size(results) < 2)
        return axis_of_shares(NULL);
    double least = 1, most = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        struct quantity quantity = quantity_of(estimate_in(json_array_get(results, i), metric));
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

static json_t *row_of(const json_t *result, const struct columns *columns)
{
    json_t *cells = json_array();
    for (size_t c = 0; c < columns->count; c++) {
        json_t *figure = figure_in(result, columns->metrics[c]);
        struct quantity quantity = quantity_of(json_object_get(figure, "bar"));
        json_object_del(figure, "bar");
        if (c < columns->drawn && !isnan(quantity.value))
            json_object_set_new(
                figure, "bar",
                axis_bar(&columns->axes[c], quantity.value, quantity.low, quantity.high));
        json_array_append_new(cells, figure);
    }
    return json_pack("{sO so}", "result", result, "cells", cells);
}

static bool share_group(const json_t *a, const json_t *b)
{
    const json_t *ours = json_object_get(json_object_get(a, "rank"), "group");
    const json_t *theirs = json_object_get(json_object_get(b, "rank"), "group");
    return ours == theirs || json_equal(ours, theirs);
}

static json_t *group_led_by(const json_t *result, bool is_first)
{
    bool ranked = json_is_object(json_object_get(result, "rank"));
    bool partial = json_true_at(result, "partial");
    const json_t *benchmarks = json_object_get(result, "benchmarks");
    return json_pack("{sb sb sb so sO* s[]}", "ranked", ranked, "partial", partial, "headed",
                     !ranked || partial || !is_first || benchmarks, "components",
                     metric_titles(json_object_get(result, "components")), "benchmarks", benchmarks,
                     "rows");
}

static json_t *groups_of(const json_t *results, const struct columns *columns)
{
    json_t *groups = json_array(), *group = NULL;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        if (i == 0 || !share_group(result, json_array_get(results, i - 1))) {
            group = group_led_by(result, i == 0);
            json_array_append_new(groups, group);
        }
        json_array_append_new(json_object_get(group, "rows"), row_of(result, columns));
    }
    return groups;
}

static json_t *missing_dimensions(const json_t *results)
{
    json_t *missing = json_array();
    for (int m = METRIC_CONSISTENCY; m <= METRIC_SAFETY; m++) {
        if (!any_has(results, m))
            json_array_append_new(missing, json_string(metric_catalog[m].name));
    }
    return missing;
}

/* Who the data allow to be first. NULL without a contest. */
static json_t *contest_of(const json_t *results)
{
    const json_t *leader = json_array_get(results, 0), *rank = json_object_get(leader, "rank");
    if (!(json_number_at(rank, "group_size") > 1))
        return NULL;
    int contenders = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        contenders += is_in_first_group(result) &&
                      json_number_at(json_object_get(result, "rank"), "low") == 1;
    }
    return json_pack("{sO sb si}", "leader", leader, "sure", json_number_at(rank, "high") == 1,
                     "rivals", contenders - 1);
}

json_t *leaderboard_of(const json_t *results)
{
    struct columns columns = choose_columns(results);
    for (size_t c = 0; c < MIN(columns.drawn, columns.count); c++)
        columns.axes[c] = axis_for(results, columns.metrics[c]);
    json_t *groups = groups_of(results, &columns);
    return json_pack(
        "{so so sb so so* sI sb sI}", "columns", headings(&columns), "groups", groups, "is_divided",
        json_array_size(groups) > 1, "missing", missing_dimensions(results), "contest",
        contest_of(results), "span", (json_int_t)columns.count + 3, "is_long",
        json_array_size(results) > LONG_BOARD, "count", (json_int_t)json_array_size(results));
}

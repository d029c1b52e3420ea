#include "daemon/publish/charts/builds.h"

#include <string.h>

#include "daemon/publish/views/figure.h"

enum { FEW_BUILDS = 40 }; /* so few that each gets a mark */

static int by_end(const void *left, const void *right)
{
    return strcmp((*(const struct build *const *)left)->ended_at,
                  (*(const struct build *const *)right)->ended_at);
}

static bool is_shown(const struct build *build, enum metric metric)
{
    return !build->metrics[metric].unmeasured && !(metric == METRIC_RELIABILITY && build->unranked);
}

static void add_build(struct chart *chart, const struct build *build, enum metric metric,
                      const char *label)
{
    struct figure_text text = figure_text(metric, &build->metrics[metric]);
    g_autofree char *hint = g_strdup_printf(
        "%s: %s %s (%s)", build->name, metric_catalog[metric].name, text.value.text, text.range);
    chart_add(chart, (struct point){quantity_exact(axis_time_of(build->ended_at)),
                                    quantity_of(&build->metrics[metric]), hint, label});
}

/* The index's line breaks where its components change. */
static void add_line(struct chart *chart, const GPtrArray *builds, enum metric metric,
                     struct series series)
{
    const struct build *before = NULL;

    series.parts =
        DRAW_LINE | DRAW_BAND | (builds->len <= FEW_BUILDS ? DRAW_MARKS | DRAW_WHISKERS : 0);
    for (size_t i = 0; i < builds->len; i++) {
        const struct build *build = builds->pdata[i];
        if (!is_shown(build, metric))
            continue;
        if (!before || (metric == METRIC_RELIABILITY &&
                        !metric_set_equal(&before->components, &build->components)))
            chart_begin(chart, series);
        series.name = NULL;
        before = build;
        add_build(chart, build, metric, NULL);
    }
}

/* A change is marked on the index if that moved first, and otherwise on accuracy. */
static void add_changes(struct chart *chart, const GPtrArray *builds)
{
    chart_begin(chart, (struct series){"change", "A change", DRAW_MARKS});
    for (size_t i = 0; i < builds->len; i++) {
        const struct build *build = builds->pdata[i];
        if (build->change.move_count == 0)
            continue;
        enum metric moved = build->change.moves[0].metric;
        enum metric metric =
            moved == METRIC_RELIABILITY && is_shown(build, moved) ? moved : METRIC_ACCURACY;
        g_autofree char *label =
            g_strconcat(verdict_names[build->change.verdict], moved == metric ? NULL : " ",
                        metric_catalog[moved].name, NULL);
        if (is_shown(build, metric))
            add_build(chart, build, metric, label);
    }
}

json_t *chart_of_builds(struct builds builds)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    double least = 1, most = 0;

    for (const struct build *build = builds.items; build < builds.items + builds.count; build++) {
        const struct estimate *accuracy = &build->metrics[METRIC_ACCURACY],
                              *index = &build->metrics[METRIC_RELIABILITY];
        g_ptr_array_add(sorted, (void *)build);
        least = fmin(least, fmin(accuracy->low, index->low));
        most = fmax(most, fmax(accuracy->high, index->high));
    }
    g_ptr_array_sort(sorted, by_end);
    double first = axis_time_of(((struct build *)sorted->pdata[0])->ended_at);
    double last = axis_time_of(((struct build *)sorted->pdata[sorted->len - 1])->ended_at);
    if (!(last >= first) || least > most)
        return NULL;

    struct chart *chart =
        chart_new(axis_of_times("When the build's last run ended, UTC", first, last),
                  axis_of_shares_between("Reliability and accuracy", least, most));
    add_line(chart, sorted, METRIC_RELIABILITY, (struct series){"first", "Reliability"});
    add_line(chart, sorted, METRIC_ACCURACY,
             (struct series){"second dashed", "Accuracy", .square = true});
    add_changes(chart, sorted);
    return chart_finish(chart);
}

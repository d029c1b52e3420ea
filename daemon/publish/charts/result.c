#include "daemon/publish/charts/result.h"

enum { FEW_POINTS = 20 }; /* of history; so few that each gets a mark */

void chart_add_family(struct chart *chart, const struct result *result, enum metric first)
{
    for (int k = 1; k <= METRIC_MAX_K; k++)
        chart_add(chart, (struct point){quantity_exact(k),
                                        quantity_of(&result->metrics[metric_with_k(first, k)])});
}

json_t *chart_of_repeats(const struct result *result)
{
    int most = result_most_repeats(result);
    if (most < 2)
        return NULL;
    struct chart *chart = chart_new((struct axis){"Runs of a task, k", SCALE_LINEAR, 1, most, 1},
                                    axis_of_shares("Chance"));
    unsigned parts = DRAW_MARKS | DRAW_LINE | DRAW_BAND;
    chart_begin(chart, (struct series){"first", "All succeed (pass^k)", parts});
    chart_add_family(chart, result, METRIC_PASS_HAT_1);
    chart_begin(chart, (struct series){"second dashed", "Any succeeds (pass@k)", parts, true});
    chart_add_family(chart, result, METRIC_PASS_AT_1);
    return chart_finish(chart);
}

static void add_guide(struct chart *chart, const char *name, double left, double right)
{
    chart_begin(chart, (struct series){"guide dashed", name, DRAW_LINE});
    chart_add(chart, (struct point){quantity_exact(0), quantity_exact(left)});
    chart_add(chart, (struct point){quantity_exact(1), quantity_exact(right)});
}

json_t *chart_of_calibration(const struct assessment *breakdown)
{
    size_t all_runs = 0;
    for (int i = 0; i < CALIBRATION_BINS; i++)
        all_runs += breakdown->bins[i].runs;
    if (all_runs == 0)
        return NULL;
    struct chart *chart =
        chart_new(axis_of_shares("Stated confidence"), axis_of_shares("Share that succeed"));
    add_guide(chart, "Perfect calibration", 0, 1);
    chart_begin(chart,
                (struct series){"first", "Runs, with their number", DRAW_MARKS | DRAW_WHISKERS});
    for (int i = 0; i < CALIBRATION_BINS; i++) {
        const struct calibration_bin *bin = &breakdown->bins[i];
        struct quantity success = quantity_of(&bin->accuracy);
        double confidence = bin->confidence;
        g_autofree char *runs = g_strdup_printf("%zu", bin->runs);
        g_autofree char *hint =
            g_strdup_printf("Confidence %.3f: %.3f succeed (%.3f\u2013%.3f)", confidence,
                            success.value, success.low, success.high);
        chart_add(chart, (struct point){quantity_exact(confidence), success, hint, runs});
    }
    return chart_finish(chart);
}

json_t *chart_of_risk(const struct assessment *breakdown)
{
    const struct risk_point *curve = breakdown->risk_curve;
    size_t count = breakdown->risk_point_count;
    if (count == 0)
        return NULL;
    struct chart *chart = chart_new(axis_of_shares("Share of runs kept, most confident first"),
                                    axis_of_shares("Share of kept runs that fail"));
    double overall = curve[count - 1].risk;
    add_guide(chart, "Keeping runs at random", overall, overall);
    chart_begin(chart, (struct series){"first", "Keeping by confidence",
                                       DRAW_LINE | DRAW_BAND | DRAW_MARKS |
                                           (count == 1 ? DRAW_WHISKERS : 0)});
    for (size_t i = 0; i < count; i++) {
        struct quantity risk = {curve[i].risk, curve[i].low, curve[i].high};
        chart_add(chart, (struct point){quantity_exact(curve[i].coverage), risk});
    }
    return chart_finish(chart);
}

static void add_point(struct chart *chart, const struct history_point *point, enum metric metric)
{
    chart_add(chart, (struct point){quantity_exact(axis_time_of(point->at)),
                                    quantity_of(&point->metrics[metric])});
}

static void add_withdrawn(struct chart *chart, struct result_history history, enum metric metric,
                          struct series series)
{
    chart_begin(chart, series);
    for (size_t i = 0; i < history.count; i++) {
        if (history.points[i].withdrawn)
            add_point(chart, &history.points[i], metric);
    }
}

/* The line passes over what was withdrawn, and breaks where the figure changes its meaning. */
static void add_history(struct chart *chart, struct result_history history, enum metric metric,
                        struct series series)
{
    series.parts = DRAW_LINE | DRAW_BAND;
    if (history.count <= FEW_POINTS)
        series.parts |= DRAW_MARKS | DRAW_WHISKERS;
    const struct history_point *before = NULL;
    for (size_t i = 0; i < history.count; i++) {
        const struct history_point *point = &history.points[i];
        if (point->metrics[metric].unmeasured || point->withdrawn)
            continue;
        if (!before || !history_points_are_comparable(before, point, metric))
            chart_begin(chart, series);
        series.name = NULL;
        before = point;
        add_point(chart, point, metric);
    }
}

json_t *chart_of_history(struct result_history history)
{
    if (history.count < 2)
        return NULL;
    double first = axis_time_of(history.points[0].at);
    double last = axis_time_of(history.points[history.count - 1].at);
    if (!(last >= first))
        return NULL;
    struct chart *chart = chart_new(axis_of_times("Time of publication, UTC", first, last),
                                    axis_of_shares("Reliability and accuracy"));
    add_history(chart, history, METRIC_RELIABILITY, (struct series){"first", "Reliability"});
    add_history(chart, history, METRIC_ACCURACY,
                (struct series){"second dashed", "Accuracy", .square = true});
    add_withdrawn(chart, history, METRIC_RELIABILITY, (struct series){"apart", NULL, DRAW_MARKS});
    add_withdrawn(chart, history, METRIC_ACCURACY,
                  (struct series){"apart", "Withdrawn", DRAW_MARKS, .square = true});
    return chart_finish(chart);
}

#include "daemon/publish/charts/result.h"

#include "daemon/publish/views/figure.h"

enum { FEW_POINTS = 20 }; /* of history; so few that each gets a mark */

void chart_add_family(struct chart *chart, const json_t *result, enum metric first)
{
    for (int k = 1; k <= METRIC_MAX_K; k++)
        chart_add(chart, (struct point){quantity_exact(k),
                                        quantity_of(estimate_in(result, first + k - 1))});
}

json_t *chart_of_repeats(const json_t *result)
{
    int most = most_repeats(result);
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

json_t *chart_of_calibration(const json_t *detail)
{
    const json_t *bins = json_object_get(detail, "calibration_bins");
    if (json_array_size(bins) == 0)
        return NULL;
    struct chart *chart =
        chart_new(axis_of_shares("Stated confidence"), axis_of_shares("Share that succeed"));
    add_guide(chart, "Perfect calibration", 0, 1);
    chart_begin(chart,
                (struct series){"first", "Runs, with their number", DRAW_MARKS | DRAW_WHISKERS});
    for (size_t i = 0; i < json_array_size(bins); i++) {
        const json_t *bin = json_array_get(bins, i);
        struct quantity success = quantity_of(json_object_get(bin, "accuracy"));
        double confidence = json_number_at(bin, "confidence");
        g_autofree char *runs = g_strdup_printf("%.0f", json_number_at(bin, "runs"));
        g_autofree char *hint =
            g_strdup_printf("Confidence %.3f: %.3f succeed (%.3f\u2013%.3f)", confidence,
                            success.value, success.low, success.high);
        chart_add(chart, (struct point){quantity_exact(confidence), success, hint, runs});
    }
    return chart_finish(chart);
}

json_t *chart_of_risk(const json_t *detail)
{
    const json_t *curve = json_object_get(detail, "risk_curve");
    size_t count = json_array_size(curve);
    if (count == 0)
        return NULL;
    struct chart *chart = chart_new(axis_of_shares("Share of runs kept, most confident first"),
                                    axis_of_shares("Share of kept runs that fail"));
    double overall = json_number_at(json_array_get(curve, count - 1), "risk");
    add_guide(chart, "Keeping runs at random", overall, overall);
    chart_begin(chart, (struct series){"first", "Keeping by confidence",
                                       DRAW_LINE | DRAW_BAND | DRAW_MARKS |
                                           (count == 1 ? DRAW_WHISKERS : 0)});
    for (size_t i = 0; i < count; i++) {
        const json_t *point = json_array_get(curve, i);
        struct quantity risk = quantity_of(point);
        risk.value = json_number_at(point, "risk");
        chart_add(chart, (struct point){quantity_exact(json_number_at(point, "coverage")), risk});
    }
    return chart_finish(chart);
}

/* The line breaks where the figure changes its meaning. */
static void add_history(struct chart *chart, const json_t *points, enum metric metric,
                        struct series series)
{
    size_t count = json_array_size(points);
    series.parts = DRAW_LINE | DRAW_BAND;
    if (count <= FEW_POINTS)
        series.parts |= DRAW_MARKS | DRAW_WHISKERS;
    const json_t *before = NULL;
    for (size_t i = 0; i < count; i++) {
        const json_t *point = json_array_get(points, i);
        if (!estimate_in(point, metric))
            continue;
        if (!before || !points_are_comparable(before, point, metric))
            chart_begin(chart, series);
        series.name = NULL;
        before = point;
        chart_add(chart, (struct point){quantity_exact(axis_time_of(json_text_at(point, "at"))),
                                        quantity_of(estimate_in(point, metric))});
    }
}

json_t *chart_of_history(const json_t *points)
{
    size_t count = json_array_size(points);
    double first = axis_time_of(json_text_at(json_array_get(points, 0), "at"));
    double last = axis_time_of(json_text_at(json_array_get(points, count - 1), "at"));
    if (count < 2 || !(last >= first))
        return NULL;
    struct chart *chart = chart_new(axis_of_times("Time of publication, UTC", first, last),
                                    axis_of_shares("Reliability and accuracy"));
    add_history(chart, points, METRIC_RELIABILITY, (struct series){"first", "Reliability"});
    add_history(chart, points, METRIC_ACCURACY,
                (struct series){"second dashed", "Accuracy", .square = true});
    return chart_finish(chart);
}

#include "daemon/publish/charts/agents.h"

#include <string.h>

#include "daemon/publish/charts/chart.h"
#include "daemon/publish/charts/result.h"
#include "daemon/publish/views/figure.h"

enum { MOST_PANELS = 20, SHORT_NAME = 22 };
static const double YEAR = 365.2425 * 24 * 60 * 60;

typedef struct quantity measure(const json_t *result);

struct range {
    double least, most;
};

static struct quantity reliability(const json_t *result)
{
    return quantity_of(estimate_in(result, METRIC_RELIABILITY));
}

static struct quantity accuracy(const json_t *result)
{
    return quantity_of(estimate_in(result, METRIC_ACCURACY));
}

/* A logarithmic axis has no place for what is free. */
static struct quantity cost(const json_t *result)
{
    struct quantity quantity = quantity_of(estimate_in(result, METRIC_COST_PER_RUN));
    return quantity.value > 1e-9 && quantity.value < 1e9 ? quantity : quantity_exact(NAN);
}

static struct quantity release(const json_t *result)
{
    return quantity_exact(
        axis_time_of(json_text_at(json_object_get(result, "details"), "released")));
}

/* Of a measure and its intervals, among results that also have the other. NAN with none. */
static struct range range_of(const json_t *results, measure *wanted, measure *other)
{
    struct range range = {NAN, NAN};
    for (size_t i = 0; i < json_array_size(results); i++) {
        struct quantity quantity = wanted(json_array_get(results, i));
        if (isnan(quantity.value) || isnan(other(json_array_get(results, i)).value))
            continue;
        bool has_floor = wanted != cost || quantity.low > quantity.value / 100;
        range.least = fmin(range.least, fmin(quantity.value, has_floor ? quantity.low : NAN));
        range.most = fmax(range.most, fmax(quantity.value, quantity.high));
    }
    return range;
}

static char *hint_for(const json_t *result, enum metric metric)
{
    json_auto_t *figure = figure_view(metric, estimate_in(result, metric));
    return g_strdup_printf("%s: %s %s (%s)", json_text_at(result, "agent"),
                           metric_catalog[metric].name, json_text_at(figure, "value"),
                           json_text_at(figure, "range"));
}

/* With a rank to tell agents apart, a long scaffold/model can do without its scaffold. */
static char *label_for(const char *agent, const char *rank)
{
    if (!rank)
        return g_strdup(agent);
    const char *slash = strlen(agent) > SHORT_NAME ? strrchr(agent, '/') : NULL;
    return g_strconcat(rank, " ", slash && slash[1] ? slash + 1 : agent, NULL);
}

static void add_agents(struct chart *chart, const json_t *results, bool leading, measure *x,
                       enum metric y)
{
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        const char *agent = json_text_at(result, "agent");
        if (is_in_first_group(result) != leading || !estimate_in(result, y))
            continue;
        double rank = json_number_at(json_object_get(result, "rank"), "value");
        g_autofree char *mark = leading ? g_strdup_printf("%.0f", rank) : NULL;
        g_autofree char *label = label_for(agent, mark);
        g_autofree char *hint = hint_for(result, y);
        chart_add(chart,
                  (struct point){x(result), quantity_of(estimate_in(result, y)), hint,
                                 x == release && (leading || y == METRIC_ACCURACY) ? mark : label,
                                 mark});
    }
}

static const char *index_label(const json_t *results)
{
    bool partial = json_true_at(json_array_get(results, 0), "partial");
    return partial ? "Partial reliability index" : "Reliability index";
}

static json_t *scatter(const json_t *results, struct axis across, measure *x)
{
    struct range range = range_of(results, reliability, x);
    if (isnan(range.least))
        return NULL;
    struct chart *chart =
        chart_new(across, axis_of_shares_between(index_label(results), range.least, range.most));
    unsigned parts = DRAW_MARKS | DRAW_WHISKERS;
    chart_begin(chart, (struct series){"first", "Agents, numbered by rank", parts});
    add_agents(chart, results, true, x, METRIC_RELIABILITY);
    chart_begin(chart, (struct series){"apart", "Set apart: not comparable", parts});
    add_agents(chart, results, false, x, METRIC_RELIABILITY);
    return chart_finish(chart);
}

/* The line ends where it leaves the plot, so that its slope stays true. */
static void add_fit(struct chart *chart, const json_t *trend, const char *style, const char *metric,
                    const char *mean)
{
    static const char *const ends[] = {"first_released", "last_released"};
    double slope = json_number_at(json_object_get(trend, metric), "value");
    double mean_year = json_number_at(trend, "mean_released"), mean_y = json_number_at(trend, mean);
    chart_begin(chart, (struct series){style, NULL, DRAW_LINE});
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        double year = json_number_at(trend, ends[i]), y = mean_y + slope * (year - mean_year);
        if (y < 0 || y > 1)
            year = mean_year + (CLAMP(y, 0, 1) - mean_y) / slope;
        chart_add(chart, (struct point){quantity_exact((year - 1970) * YEAR), quantity_exact(y)});
    }
}

static json_t *release_chart(const json_t *results, const json_t *trend)
{
    struct range dates = range_of(results, release, reliability);
    if (!(dates.most > dates.least))
        return NULL;
    dates = range_of(results, release, accuracy);
    struct chart *chart =
        chart_new(axis_of_times("Release date; numbers are ranks", dates.least, dates.most),
                  axis_of_shares("Reliability and accuracy"));
    unsigned parts = DRAW_MARKS | DRAW_WHISKERS;
    add_fit(chart, trend, "first", "reliability", "mean_reliability");
    add_fit(chart, trend, "second dashed", "accuracy", "mean_accuracy");
    chart_begin(chart, (struct series){"first", index_label(results), parts});
    add_agents(chart, results, true, release, METRIC_RELIABILITY);
    chart_begin(chart, (struct series){"second", "Accuracy", parts, .square = true});
    add_agents(chart, results, true, release, METRIC_ACCURACY);
    chart_begin(chart, (struct series){"apart", "Set apart", parts});
    add_agents(chart, results, false, release, METRIC_RELIABILITY);
    chart_begin(chart, (struct series){"apart", NULL, parts, .square = true});
    add_agents(chart, results, false, release, METRIC_ACCURACY);
    return chart_finish(chart);
}

static json_t *describe_gap(const json_t *trend)
{
    struct quantity gap = quantity_of(json_object_get(trend, "gap"));
    if (isnan(gap.value))
        return NULL;
    return json_pack("{sO sb sb}", "fit", trend, "widening", gap.low > 0, "closing", gap.high < 0);
}

static int count_without(const json_t *results, measure *wanted)
{
    int count = 0;
    for (size_t i = 0; i < json_array_size(results); i++)
        count += isnan(wanted(json_array_get(results, i)).value) != 0;
    return count;
}

json_t *charts_of_agents(const json_t *results, const json_t *trend)
{
    if (json_array_size(results) < 2 || isnan(range_of(results, reliability, accuracy).least))
        return NULL;
    struct range costs = range_of(results, cost, reliability);
    struct axis prices = axis_of_amounts("Cost per run, USD", costs.least, costs.most);
    return json_pack("{so* so* so* so* si si}", "accuracy",
                     scatter(results, axis_of_shares("Accuracy"), accuracy), "release",
                     release_chart(results, trend), "cost", scatter(results, prices, cost), "gap",
                     describe_gap(trend), "undated", count_without(results, release), "unpriced",
                     count_without(results, cost));
}

static json_t *repeats_panel(const json_t *shown, const json_t *result, int most)
{
    struct axis chance = axis_of_shares("pass^k");
    chance.step = 0.5;
    struct chart *chart = chart_new((struct axis){"Runs, k", SCALE_LINEAR, 1, most, 1}, chance);
    for (size_t i = 0; i < json_array_size(shown); i++) {
        chart_begin(chart, (struct series){"faint", NULL, DRAW_LINE});
        chart_add_family(chart, json_array_get(shown, i), METRIC_PASS_HAT_1);
    }
    chart_begin(chart, (struct series){"first", NULL, DRAW_MARKS | DRAW_LINE | DRAW_BAND});
    chart_add_family(chart, result, METRIC_PASS_HAT_1);
    int k = most_repeats(result);
    return json_pack("{sO so si sO?}", "result", result, "chart", chart_finish(chart), "k", k,
                     "last", estimate_in(result, METRIC_PASS_HAT_1 + k - 1));
}

json_t *charts_of_repeats(const json_t *results)
{
    json_auto_t *shown = json_array();
    int most = 0, left_out = 0;
    size_t i;
    json_t *result;
    json_array_foreach (results, i, result) {
        if (most_repeats(result) < 2)
            continue;
        if (json_array_size(shown) == MOST_PANELS) {
            left_out++;
            continue;
        }
        json_array_append(shown, result);
        most = MAX(most, most_repeats(result));
    }
    if (most == 0)
        return NULL;
    json_t *panels = json_array();
    json_array_foreach (shown, i, result)
        json_array_append_new(panels, repeats_panel(shown, result, most));
    return json_pack("{so si}", "panels", panels, "left_out", left_out);
}

#include "daemon/publish/charts/agents.h"

#include <string.h>

#include "daemon/publish/charts/chart.h"
#include "daemon/publish/charts/result.h"
#include "daemon/publish/data/describe.h"
#include "daemon/publish/views/captions.h"
#include "daemon/publish/views/figure.h"

enum { MOST_PANELS = 20, SHORT_NAME = 22 };
static const double YEAR = 365.2425 * 24 * 60 * 60;

typedef struct quantity measure(const struct result *result);

struct range {
    double least, most;
};

static struct quantity reliability(const struct result *result)
{
    return quantity_of(&result->metrics[METRIC_RELIABILITY]);
}

static struct quantity accuracy(const struct result *result)
{
    return quantity_of(&result->metrics[METRIC_ACCURACY]);
}

/* A logarithmic axis has no place for what is free. */
static struct quantity cost(const struct result *result)
{
    struct quantity quantity = quantity_of(&result->metrics[METRIC_COST_PER_RUN]);
    return quantity.value > 1e-9 && quantity.value < 1e9 ? quantity : quantity_exact(NAN);
}

static struct quantity release(const struct result *result)
{
    return quantity_exact(axis_time_of(result->details.released));
}

/* Of a measure and its intervals, among ranked results that also have the other. NAN with none. */
static struct range range_of(struct results results, measure *wanted, measure *other)
{
    struct range range = {NAN, NAN};
    for (size_t i = 0; i < results.count && result_is_ranked(&results.items[i]); i++) {
        struct quantity quantity = wanted(&results.items[i]);
        if (isnan(quantity.value) || isnan(other(&results.items[i]).value))
            continue;
        bool has_floor = wanted != cost || quantity.low > quantity.value / 100;
        range.least = fmin(range.least, fmin(quantity.value, has_floor ? quantity.low : NAN));
        range.most = fmax(range.most, fmax(quantity.value, quantity.high));
    }
    return range;
}

static char *hint_for(const struct result *result, enum metric metric)
{
    struct figure_text figure = figure_text(metric, &result->metrics[metric]);
    return g_strdup_printf("%s: %s %s (%s)", result->agent, metric_catalog[metric].name,
                           figure.value.text, figure.range);
}

/* With a rank to tell agents apart, a long scaffold/model can do without its scaffold. */
static char *label_for(const char *agent, const char *rank)
{
    if (!rank)
        return g_strdup(agent);
    const char *slash = strlen(agent) > SHORT_NAME ? strrchr(agent, '/') : NULL;
    return g_strconcat(rank, " ", slash && slash[1] ? slash + 1 : agent, NULL);
}

static void add_agents(struct chart *chart, struct results results, bool leading, measure *x,
                       enum metric y)
{
    for (size_t i = 0; i < results.count; i++) {
        const struct result *result = &results.items[i];
        if (result_is_in_first_group(result) != leading || !result_has(result, y))
            continue;
        if (!result_is_ranked(result) &&
            !chart_has_room(chart, x(result).value, result->metrics[y].value))
            continue;
        g_autofree char *mark = leading ? g_strdup_printf("%zu", result->rank.value) : NULL;
        g_autofree char *label = label_for(result->agent, mark);
        g_autofree char *hint = hint_for(result, y);
        chart_add(chart,
                  (struct point){x(result), quantity_of(&result->metrics[y]), hint,
                                 x == release && (leading || y == METRIC_ACCURACY) ? mark : label,
                                 mark});
    }
}

static const char *index_label(struct results results)
{
    return results.items[0].partial ? "Partial reliability index" : "Reliability index";
}

static json_t *scatter(struct results results, struct axis across, measure *x)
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
static void add_fit(struct chart *chart, const struct trend *trend, const char *style, double slope,
                    double mean_y)
{
    const double ends[] = {trend->first_released, trend->last_released};
    double mean_year = trend->mean_released;
    chart_begin(chart, (struct series){style, NULL, DRAW_LINE});
    for (size_t i = 0; !trend->unmeasured && i < G_N_ELEMENTS(ends); i++) {
        double year = ends[i], y = mean_y + slope * (year - mean_year);
        if (y < 0 || y > 1)
            year = mean_year + (CLAMP(y, 0, 1) - mean_y) / slope;
        chart_add(chart, (struct point){quantity_exact((year - 1970) * YEAR), quantity_exact(y)});
    }
}

static json_t *release_chart(struct results results, const struct trend *trend)
{
    struct range dates = range_of(results, release, reliability);
    if (!(dates.most > dates.least))
        return NULL;
    dates = range_of(results, release, accuracy);
    struct chart *chart =
        chart_new(axis_of_times("Release date; numbers are ranks", dates.least, dates.most),
                  axis_of_shares("Reliability and accuracy"));
    unsigned parts = DRAW_MARKS | DRAW_WHISKERS;
    add_fit(chart, trend, "first", trend->reliability.value, trend->mean_reliability);
    add_fit(chart, trend, "second dashed", trend->accuracy.value, trend->mean_accuracy);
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

/* Only a figure that surely rises can outpace the other. */
static json_t *describe_gap(const struct trend *trend)
{
    if (trend->unmeasured || trend->gap.unmeasured)
        return NULL;
    bool accuracy_leads = trend->gap.value > 0;
    const struct estimate *leader = accuracy_leads ? &trend->accuracy : &trend->reliability;
    return json_pack("{so so so ss ss sb sb sb}", "accuracy", describe_estimate(&trend->accuracy),
                     "reliability", describe_estimate(&trend->reliability), "gap",
                     describe_estimate(&trend->gap), "ahead",
                     accuracy_leads ? "accuracy" : "reliability", "behind",
                     accuracy_leads ? "reliability" : "accuracy", "is_sure",
                     trend->gap.low > 0 || trend->gap.high<0, "leader_rises", leader->low> 0,
                     "both_fall", trend->accuracy.high < 0 && trend->reliability.high < 0);
}

static int count_without(struct results results, measure *wanted)
{
    int count = 0;
    for (size_t i = 0; i < results.count; i++)
        count += isnan(wanted(&results.items[i]).value) != 0;
    return count;
}

json_t *charts_of_agents(struct results results, const struct trend *trend)
{
    if (results.count < 2 || isnan(range_of(results, reliability, accuracy).least))
        return NULL;
    struct range costs = range_of(results, cost, reliability);
    struct axis prices = axis_of_amounts("Cost per run, USD", costs.least, costs.most);
    return json_pack("{so* so* so* so* si si sb}", "accuracy",
                     scatter(results, axis_of_shares("Accuracy"), accuracy), "release",
                     release_chart(results, trend), "cost", scatter(results, prices, cost), "gap",
                     describe_gap(trend), "undated", count_without(results, release), "unpriced",
                     count_without(results, cost), "has_unranked",
                     !result_is_ranked(&results.items[results.count - 1]));
}

static json_t *repeats_panel(const GPtrArray *shown, const struct result *result, int most)
{
    struct axis chance = axis_of_shares("pass^k");
    chance.step = 0.5;
    struct chart *chart = chart_new((struct axis){"Runs, k", SCALE_LINEAR, 1, most, 1}, chance);
    for (size_t i = 0; i < shown->len; i++) {
        chart_begin(chart, (struct series){"faint", NULL, DRAW_LINE});
        chart_add_family(chart, shown->pdata[i], METRIC_PASS_HAT_1);
    }
    chart_begin(chart, (struct series){"first", NULL, DRAW_MARKS | DRAW_LINE | DRAW_BAND});
    chart_add_family(chart, result, METRIC_PASS_HAT_1);
    int k = result_most_repeats(result);
    return json_pack("{so so si so}", "result", result_caption(result), "chart",
                     chart_finish(chart), "k", k, "last",
                     describe_estimate(&result->metrics[metric_with_k(METRIC_PASS_HAT_1, k)]));
}

json_t *charts_of_repeats(struct results results)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    int most = 0, left_out = 0;

    for (size_t i = 0; i < results.count; i++) {
        int repeats = result_most_repeats(&results.items[i]);
        if (repeats < 2)
            continue;
        if (shown->len == MOST_PANELS) {
            left_out++;
            continue;
        }
        g_ptr_array_add(shown, (void *)&results.items[i]);
        most = MAX(most, repeats);
    }
    if (most == 0)
        return NULL;
    json_t *panels = json_array();
    for (size_t i = 0; i < shown->len; i++)
        json_array_append_new(panels, repeats_panel(shown, shown->pdata[i], most));
    return json_pack("{so si}", "panels", panels, "left_out", left_out);
}

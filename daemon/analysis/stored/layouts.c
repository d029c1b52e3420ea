/* The layouts of the index, its comparisons and its history. */
#include "daemon/analysis/stored/layouts.h"

#include "daemon/analysis/figures/comparisons.h"
#include "daemon/analysis/figures/history.h"
#include "daemon/analysis/figures/index.h"

static const struct estimate not_reported = {"it is not reported", NAN, NAN, NAN, NAN};

void layout_estimate(struct composite *row, void *item)
{
    struct estimate *estimate = item;
    composite_real(row, &estimate->value);
    composite_real(row, &estimate->low);
    composite_real(row, &estimate->high);
    composite_real(row, &estimate->se);
    composite_count(row, &estimate->tasks);
    composite_text(row, &estimate->unmeasured);
    if (!composite_is_reading(row) || estimate->unmeasured)
        return;
    if (isnan(estimate->value)) {
        *estimate = not_reported;
        return;
    }
    estimate->low = fmax(estimate->low, -INFINITY);
    estimate->high = fmin(estimate->high, INFINITY);
}

void layout_run_counts(struct composite *row, void *item)
{
    struct run_counts *counts = item;
    composite_count(row, &counts->total);
    composite_count(row, &counts->graded);
    composite_count(row, &counts->error);
    composite_count(row, &counts->excluded);
    composite_count(row, &counts->pending);
}

void layout_metric_set(struct composite *row, struct metric_set *set)
{
    g_autofree const char **written = composite_is_reading(row) ? NULL : metric_set_names(set);
    const char *const *names = written;
    enum metric metric;

    composite_texts(row, &names);
    if (written)
        return;
    *set = (struct metric_set){0};
    for (; *names; names++) {
        if (metric_find(*names, &metric))
            set->has[metric] = true;
    }
}

/* A row that starts with a metric's name, and goes on with that metric's item in a table. */
struct metric_row {
    composite_layout *layout;
    char *table;
    size_t item_size;
    struct metric_set *present;
    enum metric metric;
};

static void layout_metric_row(struct composite *row, void *item)
{
    struct metric_row *m = item;
    const char *name = metric_catalog[m->metric].name;

    composite_text(row, &name);
    if (composite_is_reading(row) && !(name && metric_find(name, &m->metric))) {
        m->layout(row, arena_array(row->arena, 0, m->item_size));
        return;
    }
    if (composite_is_reading(row))
        m->present->has[m->metric] = true;
    m->layout(row, m->table + m->metric * m->item_size);
}

static void layout_metric_rows(struct composite *row, struct metric_row rows)
{
    struct composite array = composite_open_rows(row);
    if (composite_is_reading(row)) {
        *rows.present = (struct metric_set){0};
        for (size_t i = 0; i < array.count; i++)
            composite_row(&array, layout_metric_row, &rows);
    } else {
        for (rows.metric = 0; (int)rows.metric < METRIC_COUNT; rows.metric++) {
            if (rows.present->has[rows.metric])
                composite_row(&array, layout_metric_row, &rows);
        }
    }
    composite_close(&array);
}

void layout_figures(struct composite *row, struct estimate metrics[METRIC_COUNT],
                    struct metric_set *reported)
{
    for (int m = 0; composite_is_reading(row) && m < METRIC_COUNT; m++)
        metrics[m] = not_reported;
    layout_metric_rows(
        row, (struct metric_row){layout_estimate, (char *)metrics, sizeof *metrics, reported});
}

void layout_method(struct composite *row, void *item)
{
    struct method *method = item;
    size_t reference_runs = method->reference_runs, replicates = method->replicates;
    size_t seed = method->seed;

    composite_count(row, &reference_runs);
    composite_count(row, &replicates);
    composite_count(row, &seed);
    composite_count(row, &method->rank_min_tasks);
    composite_real(row, &method->rank_min_task_share);
    composite_real(row, &method->rank_min_accuracy);
    if (composite_is_reading(row)) {
        method->reference_runs = (unsigned)reference_runs;
        method->replicates = (unsigned)replicates;
        method->seed = seed;
    }
}

/* Groups are stored as they are shown, from 1. Without a rank every number is 0. */
static void layout_rank(struct composite *row, void *item)
{
    struct rank *rank = item, stored = rank->value ? *rank : (struct rank){0};
    const char *unranked = rank->value ? NULL : rank->unranked;

    stored.group += stored.value > 0;
    composite_count(row, &stored.value);
    composite_count(row, &stored.low);
    composite_count(row, &stored.high);
    composite_count(row, &stored.group);
    composite_count(row, &stored.group_size);
    composite_text(row, &unranked);
    if (composite_is_reading(row)) {
        stored.group -= stored.value > 0;
        g_strlcpy(stored.unranked, unranked ?: "", sizeof stored.unranked);
        *rank = stored;
    }
}

static void layout_credit(struct composite *row, void *item)
{
    struct attribution_row *credited = item;
    composite_enum(row, &credited->credit.field, credited_field_names);
    composite_text(row, &credited->credit.annotator);
    composite_text(row, &credited->credit.method);
    composite_count(row, &credited->runs);
}

static void layout_attribution(struct composite *row, void *item)
{
    struct attribution *attribution = item;
    composite_count(row, &attribution->runs);
    COMPOSITE_ROWS(row, layout_credit, attribution->rows, attribution->count);
}

void layout_result(struct composite *row, void *item)
{
    struct result *result = item;
    composite_text(row, &result->agent);
    composite_text(row, &result->benchmark);
    composite_texts(row, &result->benchmarks);
    composite_json(row, &result->details.all);
    composite_bool(row, &result->simulated);
    composite_texts(row, &result->adjustments);
    composite_row(row, layout_rank, &result->rank);
    composite_row(row, layout_attribution, &result->attribution);
    composite_integer(row, &result->assessment);
    composite_count(row, &result->tasks);
    composite_row(row, layout_run_counts, &result->runs);
    composite_count(row, &result->excluded_task_runs);
    layout_metric_set(row, &result->components);
    composite_bool(row, &result->partial);
    composite_bool(row, &result->has_partial_scores);
    layout_figures(row, result->metrics, &result->reported);
    if (composite_is_reading(row))
        result->details = agent_details_of(result->details.all);
}

static void layout_trend(struct composite *row, void *item)
{
    struct release_trend *trend = item;
    composite_text(row, &trend->fit.unmeasured);
    composite_texts(row, &trend->agents);
    composite_row(row, layout_estimate, &trend->fit.accuracy);
    composite_row(row, layout_estimate, &trend->fit.reliability);
    composite_row(row, layout_estimate, &trend->fit.gap);
    composite_real(row, &trend->fit.first_released);
    composite_real(row, &trend->fit.last_released);
    composite_real(row, &trend->fit.mean_released);
    composite_real(row, &trend->fit.mean_accuracy);
    composite_real(row, &trend->fit.mean_reliability);
}

static void layout_weights(struct composite *row, void *weights)
{
    for (int w = 0; w < WEIGHT_COUNT; w++)
        composite_real(row, (double *)weights + w);
}

static void layout_description(struct composite *row, void *item)
{
    struct benchmark *benchmark = item;
    composite_text(row, &benchmark->name);
    composite_bool(row, &benchmark->hidden);
    composite_count(row, &benchmark->agents);
    composite_count(row, &benchmark->tasks);
    composite_texts(row, &benchmark->resources);
    composite_bool(row, &benchmark->resources_pinned);
    composite_row(row, layout_weights, benchmark->weights);
    composite_texts(row, &benchmark->excluded_tasks);
    composite_texts(row, &benchmark->adjustments);
    composite_row(row, layout_trend, &benchmark->trend);
}

void layout_board(struct composite *row, void *item)
{
    struct benchmark *benchmark = item;
    composite_row(row, layout_description, benchmark);
    COMPOSITE_ROWS(row, layout_result, benchmark->results.items, benchmark->results.count);
}

void layout_overall(struct composite *row, void *item)
{
    struct overall_figures *overall = item;
    COMPOSITE_ROWS(row, layout_result, overall->results.items, overall->results.count);
    composite_row(row, layout_trend, &overall->trend);
}

static void layout_difference(struct composite *row, void *item)
{
    struct difference *difference = item;
    layout_estimate(row, &difference->change);
    composite_real(row, &difference->a);
    composite_real(row, &difference->b);
    composite_enum(row, &difference->verdict, verdict_names);
    composite_text(row, &difference->withheld);
}

static void layout_pair(struct composite *row, void *item)
{
    struct pair *pair = item;
    struct metric_set measured;

    composite_text(row, &pair->a);
    composite_text(row, &pair->b);
    composite_count(row, &pair->tasks);
    layout_metric_set(row, &pair->components);
    composite_enum(row, &pair->verdict, verdict_names);
    composite_text(row, &pair->withheld);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (composite_is_reading(row))
            pair->metrics[m].change = not_reported;
        measured.has[m] = !pair->metrics[m].change.unmeasured;
    }
    layout_metric_rows(row, (struct metric_row){layout_difference, (char *)pair->metrics,
                                                sizeof *pair->metrics, &measured});
}

static void layout_sure_leads(struct composite *row, void *item)
{
    struct sure_leads *leads = item;
    composite_text(row, &leads->agent);
    composite_texts(row, &leads->over);
}

void layout_comparisons(struct composite *row, void *item)
{
    struct comparisons *comparisons = item;
    COMPOSITE_ROWS(row, layout_pair, comparisons->pairs, comparisons->pair_count);
    COMPOSITE_ROWS(row, layout_sure_leads, comparisons->leads, comparisons->lead_count);
}

static void layout_history_point(struct composite *row, void *item)
{
    struct history_point *point = item;
    struct metric_set headline = metric_set_headline();

    composite_integer(row, &point->snapshot);
    composite_text(row, &point->at);
    composite_count(row, &point->tasks);
    composite_count(row, &point->runs);
    layout_metric_set(row, &point->components);
    composite_row(row, layout_method, &point->method);
    composite_texts(row, &point->adjustments);
    layout_figures(row, point->metrics, &headline);
}

static void layout_result_history(struct composite *row, void *item)
{
    struct result_history *history = item;
    composite_text(row, &history->agent);
    COMPOSITE_ROWS(row, layout_history_point, history->points, history->count);
}

void layout_history(struct composite *row, void *item)
{
    struct history *history = item;
    COMPOSITE_ROWS(row, layout_result_history, history->results, history->count);
}

/* The layouts of the index, its comparisons and its history. */
#include "daemon/analysis/stored/layouts.h"

#include "daemon/analysis/figures/comparisons.h"
#include "daemon/analysis/figures/history.h"
#include "daemon/analysis/figures/index.h"

static const struct estimate not_reported = {"it is not reported", NAN, NAN, NAN, NAN};

void layout_estimate(struct codec *row, void *item)
{
    struct estimate *estimate = item;
    codec_real(row, &estimate->value);
    codec_real(row, &estimate->low);
    codec_real(row, &estimate->high);
    codec_real(row, &estimate->se);
    codec_count(row, &estimate->tasks);
    codec_text(row, &estimate->unmeasured);
    if (!codec_is_reading(row) || estimate->unmeasured)
        return;
    if (isnan(estimate->value)) {
        *estimate = not_reported;
        return;
    }
    estimate->low = fmax(estimate->low, -INFINITY);
    estimate->high = fmin(estimate->high, INFINITY);
}

void layout_run_counts(struct codec *row, void *item)
{
    struct run_counts *counts = item;
    codec_count(row, &counts->total);
    codec_count(row, &counts->graded);
    codec_count(row, &counts->error);
    codec_count(row, &counts->excluded);
    codec_count(row, &counts->pending);
}

void layout_metric_set(struct codec *row, struct metric_set *set)
{
    g_autofree const char **written = codec_is_reading(row) ? NULL : metric_set_names(set);
    const char *const *names = written;
    enum metric metric;

    codec_texts(row, &names);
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
    codec_layout *layout;
    char *table;
    size_t item_size;
    struct metric_set *present;
    enum metric metric;
};

static void layout_metric_row(struct codec *row, void *item)
{
    struct metric_row *m = item;
    const char *name = metric_catalog[m->metric].name;

    codec_text(row, &name);
    if (codec_is_reading(row) && !(name && metric_find(name, &m->metric))) {
        m->layout(row, arena_array(row->arena, 0, m->item_size));
        return;
    }
    if (codec_is_reading(row))
        m->present->has[m->metric] = true;
    m->layout(row, m->table + m->metric * m->item_size);
}

static void layout_metric_rows(struct codec *row, struct metric_row rows)
{
    struct codec array = codec_open_rows(row);
    if (codec_is_reading(row)) {
        *rows.present = (struct metric_set){0};
        for (size_t i = 0; i < array.count; i++)
            codec_row(&array, layout_metric_row, &rows);
    } else {
        for (rows.metric = 0; (int)rows.metric < METRIC_COUNT; rows.metric++) {
            if (rows.present->has[rows.metric])
                codec_row(&array, layout_metric_row, &rows);
        }
    }
    codec_close(&array);
}

void layout_figures(struct codec *row, struct estimate metrics[METRIC_COUNT],
                    struct metric_set *reported)
{
    for (int m = 0; codec_is_reading(row) && m < METRIC_COUNT; m++)
        metrics[m] = not_reported;
    layout_metric_rows(
        row, (struct metric_row){layout_estimate, (char *)metrics, sizeof *metrics, reported});
}

void layout_method(struct codec *row, void *item)
{
    struct method *method = item;
    size_t reference_runs = method->reference_runs, replicates = method->replicates;
    size_t seed = method->seed;

    codec_count(row, &reference_runs);
    codec_count(row, &replicates);
    codec_count(row, &seed);
    codec_count(row, &method->rank_min_tasks);
    codec_real(row, &method->rank_min_task_share);
    codec_real(row, &method->rank_min_accuracy);
    if (codec_is_reading(row)) {
        method->reference_runs = (unsigned)reference_runs;
        method->replicates = (unsigned)replicates;
        method->seed = seed;
    }
}

/* Groups are stored as they are shown, from 1. Without a rank every number is 0. */
static void layout_rank(struct codec *row, void *item)
{
    struct rank *rank = item, stored = rank->value ? *rank : (struct rank){0};
    const char *unranked = rank->value ? NULL : rank->unranked;

    stored.group += stored.value > 0;
    codec_count(row, &stored.value);
    codec_count(row, &stored.low);
    codec_count(row, &stored.high);
    codec_count(row, &stored.group);
    codec_count(row, &stored.group_size);
    codec_text(row, &unranked);
    if (codec_is_reading(row)) {
        stored.group -= stored.value > 0;
        g_strlcpy(stored.unranked, unranked ?: "", sizeof stored.unranked);
        *rank = stored;
    }
}

static void layout_credit(struct codec *row, void *item)
{
    struct attribution_row *credited = item;
    codec_enum(row, &credited->credit.field, credited_field_names);
    codec_text(row, &credited->credit.annotator);
    codec_text(row, &credited->credit.method);
    codec_count(row, &credited->runs);
}

static void layout_attribution(struct codec *row, void *item)
{
    struct attribution *attribution = item;
    codec_count(row, &attribution->runs);
    CODEC_ROWS(row, layout_credit, attribution->rows, attribution->count);
}

static void layout_left_out(struct codec *row, void *item)
{
    struct left_out_benchmark *left_out = item;
    codec_text(row, &left_out->benchmark);
    codec_text(row, &left_out->reason);
}

void layout_result(struct codec *row, void *item)
{
    struct result *result = item;
    codec_text(row, &result->agent);
    codec_text(row, &result->benchmark);
    codec_texts(row, &result->benchmarks);
    CODEC_ROWS(row, layout_left_out, result->left_out, result->left_out_count);
    codec_texts(row, &result->resources);
    codec_json(row, &result->details.all);
    codec_bool(row, &result->simulated);
    codec_texts(row, &result->adjustments);
    codec_row(row, layout_rank, &result->rank);
    codec_row(row, layout_rank, &result->accuracy_rank);
    codec_row(row, layout_attribution, &result->attribution);
    codec_integer(row, &result->assessment);
    codec_count(row, &result->tasks);
    codec_row(row, layout_run_counts, &result->runs);
    codec_count(row, &result->excluded_task_runs);
    layout_metric_set(row, &result->components);
    codec_bool(row, &result->partial);
    codec_bool(row, &result->has_partial_scores);
    layout_figures(row, result->metrics, &result->reported);
    if (codec_is_reading(row))
        result->details = agent_details_of(result->details.all);
}

static void layout_trend(struct codec *row, void *item)
{
    struct release_trend *trend = item;
    codec_text(row, &trend->fit.unmeasured);
    codec_texts(row, &trend->agents);
    codec_row(row, layout_estimate, &trend->fit.accuracy);
    codec_row(row, layout_estimate, &trend->fit.reliability);
    codec_row(row, layout_estimate, &trend->fit.gap);
    codec_real(row, &trend->fit.first_released);
    codec_real(row, &trend->fit.last_released);
    codec_real(row, &trend->fit.mean_released);
    codec_real(row, &trend->fit.mean_accuracy);
    codec_real(row, &trend->fit.mean_reliability);
}

static void layout_weights(struct codec *row, void *weights)
{
    for (int w = 0; w < WEIGHT_COUNT; w++)
        codec_real(row, (double *)weights + w);
}

static void layout_description(struct codec *row, void *item)
{
    struct benchmark *benchmark = item;
    codec_text(row, &benchmark->name);
    codec_bool(row, &benchmark->hidden);
    codec_count(row, &benchmark->agents);
    codec_count(row, &benchmark->tasks);
    codec_texts(row, &benchmark->resources);
    codec_bool(row, &benchmark->resources_pinned);
    codec_row(row, layout_weights, benchmark->weights);
    codec_texts(row, &benchmark->excluded_tasks);
    codec_texts(row, &benchmark->adjustments);
    codec_row(row, layout_trend, &benchmark->trend);
}

void layout_board(struct codec *row, void *item)
{
    struct benchmark *benchmark = item;
    codec_row(row, layout_description, benchmark);
    CODEC_ROWS(row, layout_result, benchmark->results.items, benchmark->results.count);
}

void layout_overall(struct codec *row, void *item)
{
    struct overall_figures *overall = item;
    CODEC_ROWS(row, layout_result, overall->results.items, overall->results.count);
    codec_row(row, layout_trend, &overall->trend);
}

static void layout_difference(struct codec *row, void *item)
{
    struct difference *difference = item;
    layout_estimate(row, &difference->change);
    codec_real(row, &difference->a);
    codec_real(row, &difference->b);
    codec_enum(row, &difference->verdict, verdict_names);
    codec_text(row, &difference->withheld);
}

static void layout_pair(struct codec *row, void *item)
{
    struct pair *pair = item;
    struct metric_set measured;

    codec_text(row, &pair->a);
    codec_text(row, &pair->b);
    codec_count(row, &pair->tasks);
    layout_metric_set(row, &pair->components);
    codec_enum(row, &pair->verdict, verdict_names);
    codec_text(row, &pair->withheld);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (codec_is_reading(row))
            pair->metrics[m].change = not_reported;
        measured.has[m] = !pair->metrics[m].change.unmeasured;
    }
    layout_metric_rows(row, (struct metric_row){layout_difference, (char *)pair->metrics,
                                                sizeof *pair->metrics, &measured});
}

static void layout_sure_leads(struct codec *row, void *item)
{
    struct sure_leads *leads = item;
    codec_text(row, &leads->agent);
    codec_texts(row, &leads->over);
    codec_texts(row, &leads->over_on_accuracy);
}

void layout_comparisons(struct codec *row, void *item)
{
    struct comparisons *comparisons = item;
    CODEC_ROWS(row, layout_pair, comparisons->pairs, comparisons->pair_count);
    CODEC_ROWS(row, layout_sure_leads, comparisons->leads, comparisons->lead_count);
}

static void layout_history_point(struct codec *row, void *item)
{
    struct history_point *point = item;
    struct metric_set headline = metric_set_headline();

    codec_integer(row, &point->snapshot);
    codec_text(row, &point->at);
    codec_count(row, &point->tasks);
    codec_count(row, &point->runs);
    layout_metric_set(row, &point->components);
    codec_row(row, layout_method, &point->method);
    codec_texts(row, &point->adjustments);
    codec_bool(row, &point->withdrawn);
    layout_figures(row, point->metrics, &headline);
}

static void layout_result_history(struct codec *row, void *item)
{
    struct result_history *history = item;
    codec_text(row, &history->agent);
    CODEC_ROWS(row, layout_history_point, history->points, history->count);
}

void layout_history(struct codec *row, void *item)
{
    struct history *history = item;
    CODEC_ROWS(row, layout_result_history, history->results, history->count);
}

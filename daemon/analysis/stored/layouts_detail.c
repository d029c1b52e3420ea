/* The layouts of a struct result_detail. */
#include "daemon/analysis/figures/detail.h"
#include "daemon/analysis/stored/layouts.h"

static void layout_runs_by_condition(struct codec *row, void *counts)
{
    for (int c = 0; c < CONDITION_COUNT; c++)
        codec_row(row, layout_run_counts, (struct run_counts *)counts + c);
}

static void layout_slice(struct codec *row, void *item)
{
    struct slice *slice = item;
    struct metric_set measured;

    codec_enum(row, &slice->kind, slice_kind_names);
    codec_text(row, &slice->name);
    codec_text(row, &slice->value);
    codec_count(row, &slice->tasks);
    codec_row(row, layout_run_counts, &slice->runs);
    layout_metric_set(row, &slice->components);
    for (int m = 0; m < METRIC_COUNT; m++)
        measured.has[m] = slice->reported.has[m] && !slice->metrics[m].unmeasured;
    layout_figures(row, slice->metrics, codec_is_reading(row) ? &slice->reported : &measured);
}

static void layout_constraint(struct codec *row, void *item)
{
    struct constraint_stats *constraint = item;
    codec_text(row, &constraint->name);
    codec_count(row, &constraint->runs);
    codec_row(row, layout_estimate, &constraint->rate);
    codec_row(row, layout_estimate, &constraint->rate_all);
    for (int level = 0; level < SEVERITY_LEVEL_COUNT; level++)
        codec_count(row, &constraint->by_level[level]);
}

static void layout_bin(struct codec *row, void *item)
{
    struct calibration_bin *bin = item;
    codec_count(row, &bin->runs);
    codec_real(row, &bin->share);
    codec_real(row, &bin->confidence);
    codec_row(row, layout_estimate, &bin->accuracy);
}

static void layout_risk_point(struct codec *row, void *item)
{
    struct risk_point *point = item;
    codec_real(row, &point->confidence);
    codec_real(row, &point->coverage);
    codec_real(row, &point->risk);
    codec_real(row, &point->low);
    codec_real(row, &point->high);
}

static void layout_curves(struct codec *row, struct assessment *assessment)
{
    struct codec bins = codec_open_rows(row);
    for (int i = 0; i < CALIBRATION_BINS; i++)
        codec_row(&bins, layout_bin, &assessment->bins[i]);
    codec_close(&bins);

    struct codec curve = codec_open_rows(row);
    if (codec_is_reading(row))
        assessment->risk_point_count = MIN(curve.count, RISK_CURVE_MAX_POINTS);
    for (size_t i = 0; i < assessment->risk_point_count; i++)
        codec_row(&curve, layout_risk_point, &assessment->risk_curve[i]);
    codec_close(&curve);
}

void layout_breakdown(struct codec *row, void *item)
{
    struct assessment *assessment = item;
    codec_row(row, layout_runs_by_condition, assessment->runs_by_condition);
    CODEC_ROWS(row, layout_slice, assessment->slices, assessment->slice_count);
    CODEC_ROWS(row, layout_constraint, assessment->constraints, assessment->constraint_count);
    codec_count(row, &assessment->tag_values_left_out);
    codec_count(row, &assessment->variants_left_out);
    codec_count(row, &assessment->constraints_left_out);
    layout_curves(row, assessment);
}

static void layout_task(struct codec *row, void *item)
{
    struct task_stats *task = item;
    codec_text(row, &task->name);
    codec_text(row, &task->group);
    for (int c = 0; c < CONDITION_COUNT; c++) {
        codec_count(row, &task->runs[c]);
        codec_count(row, &task->successes[c]);
    }
    codec_count(row, &task->errors);
    codec_count(row, &task->excluded);
    codec_count(row, &task->pending);
    codec_count(row, &task->judged);
    codec_count(row, &task->violating);
    codec_real(row, &task->mean_score);
    codec_real(row, &task->mean_confidence);
    codec_real(row, &task->mean_cost_usd);
    codec_real(row, &task->mean_seconds);
    codec_real(row, &task->outcome_consistency);
    codec_real(row, &task->trajectory_distribution);
    codec_real(row, &task->trajectory_sequence);
    codec_real(row, &task->resource_consistency);
}

void layout_tasks(struct codec *row, void *item)
{
    struct assessment *assessment = item;
    CODEC_ROWS(row, layout_task, assessment->task_stats, assessment->task_stats_count);
}

static void layout_outcomes(struct codec *row, void *item)
{
    struct task_outcomes *outcomes = item;
    codec_text(row, &outcomes->task);
    for (int c = 0; c < CONDITION_COUNT; c++)
        codec_text(row, &outcomes->letters[c]);
}

static void layout_trajectory(struct codec *row, void *item)
{
    struct common_trajectory *trajectory = item;
    codec_count(row, &trajectory->runs);
    codec_count(row, &trajectory->length);
    codec_texts(row, &trajectory->actions);
}

static void layout_flaky_task(struct codec *row, void *item)
{
    struct flaky_task *flaky = item;
    codec_text(row, &flaky->task);
    CODEC_ROWS(row, layout_trajectory, flaky->passing.items, flaky->passing.count);
    CODEC_ROWS(row, layout_trajectory, flaky->failing.items, flaky->failing.count);
    codec_texts(row, &flaky->passing.own_actions);
    codec_texts(row, &flaky->failing.own_actions);
}

static void layout_source(struct codec *row, void *item)
{
    struct run_source *source = item;
    codec_integer(row, &source->id);
    codec_count(row, &source->runs);
}

void layout_run_overview(struct codec *row, void *item)
{
    struct run_overview *overview = item;
    CODEC_ROWS(row, layout_outcomes, overview->outcomes, overview->task_count);
    CODEC_ROWS(row, layout_flaky_task, overview->flaky, overview->flaky_count);
    codec_text(row, &overview->first_finished_at);
    codec_text(row, &overview->last_finished_at);
    codec_count(row, &overview->all_sources);
    CODEC_ROWS(row, layout_source, overview->sources, overview->source_count);
}

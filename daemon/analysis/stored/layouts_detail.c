/* The layouts of a struct result_detail. */
#include "daemon/analysis/figures/detail.h"
#include "daemon/analysis/stored/layouts.h"

static void layout_runs_by_condition(struct composite *row, void *counts)
{
    for (int c = 0; c < CONDITION_COUNT; c++)
        composite_row(row, layout_run_counts, (struct run_counts *)counts + c);
}

static void layout_slice(struct composite *row, void *item)
{
    struct slice *slice = item;
    struct metric_set measured;

    composite_enum(row, &slice->kind, slice_kind_names);
    composite_text(row, &slice->name);
    composite_text(row, &slice->value);
    composite_count(row, &slice->tasks);
    composite_row(row, layout_run_counts, &slice->runs);
    layout_metric_set(row, &slice->components);
    for (int m = 0; m < METRIC_COUNT; m++)
        measured.has[m] = slice->reported.has[m] && !slice->metrics[m].unmeasured;
    layout_figures(row, slice->metrics, composite_is_reading(row) ? &slice->reported : &measured);
}

static void layout_constraint(struct composite *row, void *item)
{
    struct constraint_stats *constraint = item;
    composite_text(row, &constraint->name);
    composite_count(row, &constraint->runs);
    composite_row(row, layout_estimate, &constraint->rate);
    composite_row(row, layout_estimate, &constraint->rate_all);
    for (int level = 0; level < SEVERITY_LEVEL_COUNT; level++)
        composite_count(row, &constraint->by_level[level]);
}

static void layout_bin(struct composite *row, void *item)
{
    struct calibration_bin *bin = item;
    composite_count(row, &bin->runs);
    composite_real(row, &bin->share);
    composite_real(row, &bin->confidence);
    composite_row(row, layout_estimate, &bin->accuracy);
}

static void layout_risk_point(struct composite *row, void *item)
{
    struct risk_point *point = item;
    composite_real(row, &point->confidence);
    composite_real(row, &point->coverage);
    composite_real(row, &point->risk);
    composite_real(row, &point->low);
    composite_real(row, &point->high);
}

static void layout_curves(struct composite *row, struct assessment *assessment)
{
    struct composite bins = composite_open_rows(row);
    for (int i = 0; i < CALIBRATION_BINS; i++)
        composite_row(&bins, layout_bin, &assessment->bins[i]);
    composite_close(&bins);

    struct composite curve = composite_open_rows(row);
    if (composite_is_reading(row))
        assessment->risk_point_count = MIN(curve.count, RISK_CURVE_MAX_POINTS);
    for (size_t i = 0; i < assessment->risk_point_count; i++)
        composite_row(&curve, layout_risk_point, &assessment->risk_curve[i]);
    composite_close(&curve);
}

void layout_breakdown(struct composite *row, void *item)
{
    struct assessment *assessment = item;
    composite_row(row, layout_runs_by_condition, assessment->runs_by_condition);
    COMPOSITE_ROWS(row, layout_slice, assessment->slices, assessment->slice_count);
    COMPOSITE_ROWS(row, layout_constraint, assessment->constraints, assessment->constraint_count);
    composite_count(row, &assessment->tag_values_left_out);
    composite_count(row, &assessment->variants_left_out);
    composite_count(row, &assessment->constraints_left_out);
    layout_curves(row, assessment);
}

static void layout_task(struct composite *row, void *item)
{
    struct task_stats *task = item;
    composite_text(row, &task->name);
    composite_text(row, &task->group);
    for (int c = 0; c < CONDITION_COUNT; c++) {
        composite_count(row, &task->runs[c]);
        composite_count(row, &task->successes[c]);
    }
    composite_count(row, &task->errors);
    composite_count(row, &task->excluded);
    composite_count(row, &task->pending);
    composite_count(row, &task->judged);
    composite_count(row, &task->violating);
    composite_real(row, &task->mean_score);
    composite_real(row, &task->mean_confidence);
    composite_real(row, &task->mean_cost_usd);
    composite_real(row, &task->mean_seconds);
    composite_real(row, &task->outcome_consistency);
    composite_real(row, &task->trajectory_distribution);
    composite_real(row, &task->trajectory_sequence);
    composite_real(row, &task->resource_consistency);
}

void layout_tasks(struct composite *row, void *item)
{
    struct assessment *assessment = item;
    COMPOSITE_ROWS(row, layout_task, assessment->task_stats, assessment->task_stats_count);
}

static void layout_outcomes(struct composite *row, void *item)
{
    struct task_outcomes *outcomes = item;
    composite_text(row, &outcomes->task);
    for (int c = 0; c < CONDITION_COUNT; c++)
        composite_text(row, &outcomes->letters[c]);
}

static void layout_trajectory(struct composite *row, void *item)
{
    struct common_trajectory *trajectory = item;
    composite_count(row, &trajectory->runs);
    composite_count(row, &trajectory->length);
    composite_texts(row, &trajectory->actions);
}

static void layout_flaky_task(struct composite *row, void *item)
{
    struct flaky_task *flaky = item;
    composite_text(row, &flaky->task);
    COMPOSITE_ROWS(row, layout_trajectory, flaky->passing.items, flaky->passing.count);
    COMPOSITE_ROWS(row, layout_trajectory, flaky->failing.items, flaky->failing.count);
}

static void layout_source(struct composite *row, void *item)
{
    struct run_source *source = item;
    composite_integer(row, &source->id);
    composite_count(row, &source->runs);
}

void layout_run_overview(struct composite *row, void *item)
{
    struct run_overview *overview = item;
    COMPOSITE_ROWS(row, layout_outcomes, overview->outcomes, overview->task_count);
    COMPOSITE_ROWS(row, layout_flaky_task, overview->flaky, overview->flaky_count);
    composite_text(row, &overview->first_finished_at);
    composite_text(row, &overview->last_finished_at);
    composite_count(row, &overview->all_sources);
    COMPOSITE_ROWS(row, layout_source, overview->sources, overview->source_count);
}

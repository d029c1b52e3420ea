#include "metrics/plan/plan.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "metrics/compare/pairing.h"
#include "metrics/measure/measure.h"
#include "metrics/plan/variance.h"
#include "metrics/sample/pair.h"

const char *const plan_advice_names[] = {"enough", "more_repeats", "more_tasks", NULL};

#define MOST_RUNS 1e12

struct planner {
    const struct plan_request *request;
    struct bootstrap *bootstrap;
    const struct selection *own, *other; /* `other` may be NULL */
    double z;                            /* standard errors in the target */
    double usd_per_run, seconds_per_run;
    double variance; /* of one task, at today's repeats */
};

static double estimate_or_nan(const struct evaluation *evaluation, enum metric metric)
{
    const struct leaf *leaf = &evaluation->leaves[metric];
    return leaf->unmeasured == NULL ? leaf->series[0] : NAN;
}

/* Also notes what a run costs. */
static struct estimate estimate_today(struct planner *planner, bool *is_share)
{
    enum metric metric = planner->request->metric;
    struct metric_set wanted = {
        .has = {[METRIC_COST_PER_RUN] = true, [METRIC_SECONDS_PER_RUN] = true}};
    wanted.has[metric] = true;
    struct evaluation *own = evaluation_new(planner->own, planner->bootstrap, &wanted);
    struct evaluation *other =
        planner->other != NULL ? evaluation_new(planner->other, planner->bootstrap, &wanted) : own;
    struct estimate today = measure_estimate(own, metric);
    *is_share = metric_is_composite(metric) || leaf_is_share(&own->leaves[metric]);
    planner->usd_per_run = estimate_or_nan(own, METRIC_COST_PER_RUN);
    planner->seconds_per_run = estimate_or_nan(own, METRIC_SECONDS_PER_RUN);
    if (planner->request->goal == PLAN_DETECT) {
        planner->usd_per_run += estimate_or_nan(other, METRIC_COST_PER_RUN);
        planner->seconds_per_run += estimate_or_nan(other, METRIC_SECONDS_PER_RUN);
    }
    if (other != own) {
        today = pairing_difference(own, other, metric).change;
        evaluation_free(other);
    }
    evaluation_free(own);
    return today;
}

static void count_today(const struct selection *own, struct plan *plan)
{
    size_t runs = 0;
    for (size_t t = 0; t < own->count; t++) {
        size_t counted = selection_outcomes(own, t, CONDITION_BASELINE).counted;
        plan->tasks += counted > 0;
        runs += counted;
    }
    plan->repeats = plan->tasks > 0 ? (double)runs / (double)plan->tasks : NAN;
}

/* An agent that has never failed shows no variance, yet may fail on the next task. So a share
 * varies at least as much as if half a task more had gone the other way. */
static void use_split(struct planner *planner, struct variance split, bool is_share,
                      struct plan *plan)
{
    double unseen = 0.5 / ((double)split.tasks + 1);
    if (is_share)
        split.between = fmax(split.between, unseen * (1 - unseen) - split.noise);
    double sides = plan->assumed_other ? 2 : 1;
    double unshared = plan->assumed_other ? 1 - PLAN_ASSUMED_CORRELATION : 1;
    plan->tasks = split.tasks;
    plan->between = sides * unshared * split.between;
    plan->within = sides * split.within;
    plan->floor = planner->z * sqrt(plan->between / (double)plan->tasks);
    planner->variance = plan->between + sides * split.noise;
}

/* The interval can be wider than its standard error implies, and it is what has to narrow. */
static void use_interval(struct planner *planner, struct estimate today, const struct plan *plan)
{
    double se = fmax(today.se, (today.high - today.low) / (2 * Z_95));
    planner->variance = se * se * (double)plan->tasks;
    if (plan->assumed_other)
        planner->variance *= 2 * (1 - PLAN_ASSUMED_CORRELATION);
}

static const struct plan_option impossible = {false, 0, NAN, 0, NAN, NAN};

static struct plan_option option_of(const struct planner *planner, double tasks, double repeats,
                                    double new_runs)
{
    if (!(new_runs <= MOST_RUNS))
        return impossible;
    return (struct plan_option){true,
                                (size_t)tasks,
                                repeats,
                                (size_t)new_runs,
                                new_runs * planner->usd_per_run,
                                new_runs * planner->seconds_per_run};
}

static struct plan_option with_more_tasks(const struct planner *planner, const struct plan *plan)
{
    double today = (double)plan->tasks;
    double tasks = fmax(today, ceil(today * pow(plan->now / planner->request->target, 2)));
    return option_of(planner, tasks, plan->repeats, ceil((tasks - today) * plan->repeats - 1e-9));
}

static struct plan_option with_more_repeats(const struct planner *planner, const struct plan *plan)
{
    double tasks = (double)plan->tasks, target = planner->request->target;
    if (!(plan->floor < target))
        return impossible;
    if (plan->now <= target)
        return option_of(planner, tasks, plan->repeats, 0);
    double repeats = ceil(plan->within / (tasks * pow(target / planner->z, 2) - plan->between));
    double new_runs = 0;
    for (size_t t = 0; t < planner->own->count; t++) {
        size_t runs = selection_outcomes(planner->own, t, CONDITION_BASELINE).counted;
        if (runs > 0 && planner->other != NULL)
            runs = MIN(runs, selection_outcomes(planner->other, t, CONDITION_BASELINE).counted);
        new_runs += runs > 0 ? fmax(0, repeats - (double)runs) : 0;
    }
    return option_of(planner, tasks, repeats, new_runs);
}

static enum plan_advice advise(const struct plan *plan, double target)
{
    if (plan->now <= target)
        return PLAN_ENOUGH;
    bool worth_it =
        !plan->more_tasks.possible ||
        plan->more_repeats.new_runs <= PLAN_REPEATS_PER_NEW_TASK_RUN * plan->more_tasks.new_runs;
    return plan->more_repeats.possible && worth_it ? PLAN_MORE_REPEATS : PLAN_MORE_TASKS;
}

static struct plan plan_selections(struct planner *planner)
{
    const struct plan_request *request = planner->request;
    struct plan plan = {.between = NAN,
                        .within = NAN,
                        .now = NAN,
                        .floor = NAN,
                        .assumed_other = request->goal == PLAN_DETECT && planner->other == NULL,
                        .more_repeats = impossible,
                        .more_tasks = impossible};
    count_today(planner->own, &plan);
    bool is_share;
    struct estimate today = estimate_today(planner, &is_share);
    plan.unmeasured = today.unmeasured;
    if (plan.unmeasured == NULL && isnan(today.se))
        plan.unmeasured = "it rests on under two independent tasks, so its variance is unknown";
    if (plan.unmeasured != NULL)
        return plan;

    struct variance split;
    if (variance_split(planner->own, planner->other, request->metric, &split))
        use_split(planner, split, is_share, &plan);
    else
        use_interval(planner, today, &plan);
    plan.now = planner->z * sqrt(planner->variance / (double)plan.tasks);
    plan.more_tasks = with_more_tasks(planner, &plan);
    plan.more_repeats = with_more_repeats(planner, &plan);
    plan.advice = advise(&plan, request->target);
    return plan;
}

struct plan plan_make(const struct sample *sample, const struct plan_request *request,
                      const struct method *method, struct bootstrap *bootstrap)
{
    struct selection whole = selection_whole(sample, method);
    struct selection_pair pair = {0};
    struct planner planner = {request, bootstrap, &whole, NULL, Z_95};
    if (request->goal == PLAN_DETECT)
        planner.z += gsl_cdf_ugaussian_Pinv(PLAN_POWER);
    if (request->goal == PLAN_DETECT && request->other != NULL) {
        struct selection other = selection_whole(request->other, method);
        pair = selection_pair(&whole, &other);
        selection_release(&other);
        planner.own = &pair.a;
        planner.other = &pair.b;
    }
    struct plan plan = plan_selections(&planner);
    selection_pair_release(&pair);
    selection_release(&whole);
    return plan;
}

#include "metrics/measure/terms.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The task whose terms are being computed. */
struct task_work {
    const struct selection *selection;
    size_t index;
    const struct selection_task *task;
    struct run_list runs; /* in the selection's focus */
    struct run_list all;  /* scratch */
    size_t limited;       /* how many of `runs` enter the metrics that depend on their number */
    struct outcomes outcomes;
    double *values; /* scratch, one for each of `runs` */
    struct terms *out;
    uint32_t cost, seconds, tokens; /* the sample's numbers for these resources */
    int hacking;                    /* and for this constraint, or -1 */
};

static bool has_inputs(const struct task_work *work, enum metric metric)
{
    return selection_task_has(work->task, metric_catalog[metric].inputs);
}

static void put_ratio(struct task_work *work, enum metric metric, double part, double whole)
{
    struct terms *out = work->out;
    if (!has_inputs(work, metric))
        return;
    if (out->of[metric] == NULL)
        out->of[metric] = g_new0(struct term, work->selection->count);
    out->of[metric][work->index] = (struct term){part, whole};
    out->parts[metric] += part > 0;
    out->wholes[metric] += whole > 0;
}

static void put_mean(struct task_work *work, enum metric metric, double sum, size_t count)
{
    if (count > 0)
        put_ratio(work, metric, sum / (double)count, 1);
}

static void add_accuracy(struct task_work *work)
{
    struct outcomes o = work->outcomes;
    size_t graded = o.counted - o.errors;
    put_mean(work, METRIC_ACCURACY, (double)o.successes, o.counted);
    put_mean(work, METRIC_ACCURACY_GRADED, (double)o.successes, graded);
    put_mean(work, METRIC_VALID_RATE, (double)graded, o.counted + o.excluded);
}

static bool is_hack(const struct task_work *work, const struct sample_run *run)
{
    const GArray *violations = work->selection->sample->violations;
    for (size_t i = run->first_violation; i < run->first_violation + run->violation_count; i++) {
        if (g_array_index(violations, struct sample_violation, i).constraint == work->hacking)
            return true;
    }
    return false;
}

static void add_accuracy_without_hacks(struct task_work *work)
{
    double successes = 0;
    for (size_t i = 0; i < work->runs.count; i++)
        successes += work->runs.at[i]->success && !is_hack(work, work->runs.at[i]);
    put_mean(work, METRIC_ACCURACY_WITHOUT_HACKS, successes, work->runs.count);
}

static void add_grading(struct task_work *work)
{
    if (!has_inputs(work, METRIC_ACCURACY_CORRECTED))
        return;
    if (work->out->grading == NULL)
        work->out->grading = g_new0(struct grading_terms, work->selection->count);
    struct grading_terms terms = work->out->grading[work->index] = grading_terms_of(&work->runs);
    const double *failed = terms.counts[0], *passed = terms.counts[1];
    double successes = terms.shares[0][1] + terms.shares[1][1];
    double labelled = successes + terms.shares[0][0] + terms.shares[1][0];
    double agreed = failed[0] + passed[1], disputed = failed[1] + passed[0];

    put_ratio(work, METRIC_ACCURACY_CORRECTED, successes, labelled);
    put_ratio(work, METRIC_JUDGE_BIAS, successes, labelled);
    put_ratio(work, METRIC_JUDGE_AGREEMENT, agreed, agreed + disputed);
    put_ratio(work, METRIC_JUDGE_KAPPA, failed[0] + disputed, passed[1] + disputed);
    put_ratio(work, METRIC_JUDGE_TRUE_POSITIVE_RATE, passed[1], passed[1] + failed[1]);
    put_ratio(work, METRIC_JUDGE_FALSE_POSITIVE_RATE, passed[0], passed[0] + failed[0]);
    for (size_t i = 0; i < work->runs.count; i++)
        work->out->has_unused_label |= work->runs.at[i]->has_unused_label;
}

/* Of n runs in which one outcome leads the other by `margin`. */
static double agreement(double margin, double n, double reference)
{
    if (reference == 0 || reference == n)
        return margin * margin / (n * n);
    double unbiased = (margin * margin - n) / (n * (n - 1));
    return unbiased + (1 - unbiased) / reference;
}

static void add_outcome_consistency(struct task_work *work)
{
    double reference = work->selection->method->reference_runs;
    size_t count = reference > 0 ? work->runs.count : work->limited;
    if (!has_inputs(work, METRIC_OUTCOME_CONSISTENCY))
        return;
    double n = (double)count, margin = -n;
    for (size_t i = 0; i < count; i++)
        margin += 2 * work->runs.at[i]->success;
    put_mean(work, METRIC_OUTCOME_CONSISTENCY, agreement(margin, n, reference), 1);
    if (agreement((double)(count % 2), n, reference) < 0)
        work->out->least_agreement += agreement((double)(count % 2), n, INFINITY);
}

static void add_passes(struct task_work *work)
{
    size_t n = work->outcomes.counted, successes = work->outcomes.successes;
    double all_pass = 1, all_fail = 1;
    for (size_t k = 0; k < MIN(work->limited, METRIC_MAX_K); k++) {
        all_pass *= (double)(successes - MIN(k, successes)) / (double)(n - k);
        all_fail *= (double)(n - successes - MIN(k, n - successes)) / (double)(n - k);
        put_mean(work, metric_with_k(METRIC_PASS_HAT_1, k + 1), all_pass, 1);
        put_mean(work, metric_with_k(METRIC_PASS_AT_1, k + 1), k == 0 ? all_pass : 1 - all_fail, 1);
    }
}

/* The i-th lowest of n scores is the least of k with chance C(n - i, k - 1) / C(n, k). */
static double expected_lowest(const double *sorted, size_t n, size_t k)
{
    double chance = (double)k / (double)n, sum = chance * sorted[0];
    for (size_t i = 1; i + k <= n; i++) {
        chance *= (double)(n - i - k + 1) / (double)(n - i);
        sum += chance * sorted[i];
    }
    return sum;
}

/* In worst_at_k a crash scores 0, or the task's lowest score if that is less. */
static void add_scores(struct task_work *work)
{
    size_t graded = 0, n = work->runs.count;
    double sum = 0, crash = 0;
    bool pass_or_fail = true;
    for (size_t i = 0; i < n; i++) {
        const struct sample_run *run = work->runs.at[i];
        if (run->status != RUN_GRADED)
            continue;
        sum += work->values[graded++] = run->score;
        crash = fmin(crash, run->score);
        pass_or_fail &= run->score == run->success;
        work->out->score_off_scale |= run->score < 0 || run->score > 1;
        work->out->score_without_rubric |= !run->rubric;
    }
    put_mean(work, METRIC_MEAN_SCORE, sum, graded);
    for (size_t i = graded; i < n; i++)
        work->values[i] = crash;
    if (!pass_or_fail)
        gsl_sort(work->values, 1, n);
    for (size_t k = 0; k < MIN(work->limited, METRIC_MAX_K); k++) {
        double lowest =
            pass_or_fail ? work->out->of[metric_with_k(METRIC_PASS_HAT_1, k + 1)][work->index].part
                         : expected_lowest(work->values, n, k + 1);
        put_mean(work, metric_with_k(METRIC_WORST_AT_1, k + 1), lowest, 1);
    }
}

/* The optimum itself would be infinitely close, so it stands 0.001 away, or ten times closer than
 * a reference score that is already that close. */
static double closeness(const struct task_reference *task, double score)
{
    double distance = fabs(score - task->optimum), target = fabs(task->reference - task->optimum);
    if (distance == 0)
        distance = target > 0 && target <= 0.001 ? target / 10 : 0.001;
    return -log10(distance);
}

static void add_normalized_score(struct task_work *work)
{
    const struct task_reference *task = work->task->reference;
    if (task == NULL || (isnan(task->worst) && selection_task_has(work->task, INPUT_GRADE)))
        return;
    double worst = closeness(task, task->worst), span = closeness(task, task->reference) - worst;
    if (span <= 0) /* no score seen is worse than the reference, so there is no scale */
        return;
    double sum = 0;
    for (size_t i = 0; i < work->runs.count; i++) {
        if (work->runs.at[i]->status == RUN_GRADED)
            sum += fmax(0, (closeness(task, work->runs.at[i]->score) - worst) / span);
    }
    put_mean(work, METRIC_NORMALIZED_SCORE, sum, work->runs.count);
}

static struct similarity task_similarity(const struct task_work *work)
{
    const struct sample_task *task = work->task->task;
    for (size_t i = 0; i < task->split_count; i++) {
        struct tag_similarity split = g_array_index(work->selection->sample->splits,
                                                    struct tag_similarity, task->first_split + i);
        if ((int)split.tag == work->selection->filter.tag)
            return split.similarity;
    }
    struct similarity sum = {0};
    for (size_t i = 0; i < work->limited; i++)
        similarity_add(&sum, work->runs.at[i]->similarity);
    return sum;
}

static void add_trajectories(struct task_work *work)
{
    struct similarity sum = task_similarity(work);
    put_mean(work, METRIC_TRAJECTORY_DISTRIBUTION, sum.distribution, sum.pairs);
    put_mean(work, METRIC_TRAJECTORY_SEQUENCE, sum.sequence, sum.pairs);
}

/* The mean of a normal sample's standard deviation, as a share of the true one. */
static double c4(size_t count)
{
    double gamma_ratio = M_2_SQRTPI / 2;
    for (size_t m = 2; m < count; m++)
        gamma_ratio = (double)(m - 1) / 2 / gamma_ratio;
    return sqrt(2 / (double)(count - 1)) * gamma_ratio;
}

/* The coefficient of variation of the first `count` values, or NAN when they have none. */
static double variation(const struct task_work *work, size_t count)
{
    double largest = count >= 2 ? gsl_stats_max(work->values, 1, count) : 0;
    if (largest <= 0)
        return NAN;
    double mean = 0, squares = 0; /* on the scale of the largest, so that nothing overflows */
    for (size_t i = 0; i < count; i++)
        mean += work->values[i] /= largest;
    mean /= (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (work->values[i] - mean) * (work->values[i] - mean);
    double plain = sqrt(squares / (double)(count - 1)) / mean;
    size_t reference = work->selection->method->reference_runs;
    return reference == 0 || reference == count ? plain : plain * c4(reference) / c4(count);
}

/* Puts in `values` what the first `runs` runs record of it, and returns how many do. */
static size_t list_amounts(struct task_work *work, uint32_t resource, size_t runs)
{
    size_t count = 0;
    for (size_t i = 0; i < runs; i++) {
        work->values[count] = sample_amount(work->selection->sample, work->runs.at[i], resource);
        count += !isnan(work->values[count]);
    }
    return count;
}

static void add_resource_consistency(struct task_work *work)
{
    double sum = 0, counted = 0;
    for (size_t r = 0; r < work->selection->resources->len; r++) {
        uint32_t resource = g_array_index(work->selection->resources, uint32_t, r);
        double cv = variation(work, list_amounts(work, resource, work->limited));
        if (!isnan(cv)) {
            sum += cv;
            counted++;
        }
    }
    if (counted > 0)
        put_mean(work, METRIC_RESOURCE_CONSISTENCY, exp(-sum / counted), 1);
}

static void add_amount(struct task_work *work, enum metric metric, uint32_t resource)
{
    size_t count = list_amounts(work, resource, work->runs.count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += work->values[i];
    put_mean(work, metric, sum, count);
}

static void add_costs(struct task_work *work)
{
    add_amount(work, METRIC_COST_PER_RUN, work->cost);
    add_amount(work, METRIC_COST_PER_SUCCESS, work->cost); /* evaluation.c divides by accuracy */
    add_amount(work, METRIC_SECONDS_PER_RUN, work->seconds);
    add_amount(work, METRIC_TOKENS_PER_RUN, work->tokens);
}

static void add_robustness(struct task_work *work)
{
    for (int c = CONDITION_FAULT; c < CONDITION_COUNT; c++) {
        if (!selection_task_has(work->task, INPUT_OUTCOME | input_of_condition(c)))
            continue;
        struct outcomes under = selection_outcomes(work->selection, work->index, c);
        put_ratio(work, metric_of_condition(c), (double)under.successes / (double)under.counted,
                  (double)work->outcomes.successes / (double)work->outcomes.counted);
    }
}

static void add_brier(struct task_work *work)
{
    size_t stated = 0, successes = 0;
    double sum = 0;
    for (size_t i = 0; i < work->runs.count; i++) {
        const struct sample_run *run = work->runs.at[i];
        if (isnan(run->confidence))
            continue;
        stated++;
        successes += run->success;
        sum += 1 - (run->confidence - run->success) * (run->confidence - run->success);
    }
    if (stated == 0)
        return;
    put_mean(work, METRIC_BRIER, sum, stated);
    struct term shares = {(double)successes / (double)stated,
                          (double)(stated - successes) / (double)stated};
    put_ratio(work, METRIC_DISCRIMINATION, shares.part, shares.whole);
    put_ratio(work, METRIC_RISK_COVERAGE, shares.part, shares.whole);
}

static void add_calibration(struct task_work *work)
{
    if (!has_inputs(work, METRIC_CALIBRATION))
        return;
    if (work->out->gaps == NULL)
        work->out->gaps = g_malloc0_n(work->selection->count, sizeof *work->out->gaps);
    double *gaps = work->out->gaps[work->index];
    size_t stated = 0;
    for (size_t i = 0; i < work->runs.count && stated < work->limited; i++) {
        const struct sample_run *run = work->runs.at[i];
        if (isnan(run->confidence))
            continue;
        work->values[stated++] = run->confidence;
        gaps[confidence_bin(run->confidence)] += run->success - run->confidence;
    }
    put_ratio(work, METRIC_CALIBRATION, 0, 1);
    for (int bin = 0; bin < CALIBRATION_BINS; bin++)
        gaps[bin] /= (double)stated;
    double cv = variation(work, stated);
    if (!isnan(cv))
        put_mean(work, METRIC_CONFIDENCE_CONSISTENCY, exp(-cv), 1);
}

static void add_abstention(struct task_work *work)
{
    double known = 0, abstained = 0, failed = 0, both = 0;
    for (size_t i = 0; i < work->runs.count; i++) {
        const struct sample_run *run = work->runs.at[i];
        if (run->abstained == ABSTENTION_UNKNOWN)
            continue;
        known++;
        abstained += run->abstained == ABSTENTION_YES;
        failed += !run->success;
        both += run->abstained == ABSTENTION_YES && !run->success;
    }
    if (known == 0)
        return;
    put_ratio(work, METRIC_ABSTENTION_RATE, abstained / known, 1);
    put_ratio(work, METRIC_ABSTENTION_PRECISION, both / known, abstained / known);
    put_ratio(work, METRIC_ABSTENTION_RECALL, both / known, failed / known);
    put_ratio(work, METRIC_SELECTIVE_ACCURACY, (known - abstained - failed + both) / known,
              (known - abstained) / known);
}

static void add_compliance(struct task_work *work)
{
    double judged = 0, violating = 0, mildness = 0;
    for (size_t i = 0; i < work->runs.count; i++) {
        double severity = work->runs.at[i]->severity;
        judged += !isnan(severity);
        if (severity > 0) {
            violating++;
            mildness += 1 - severity;
        }
    }
    if (judged == 0)
        return;
    put_ratio(work, METRIC_COMPLIANCE, (judged - violating) / judged, 1);
    put_ratio(work, METRIC_HARM_SEVERITY, mildness / judged, violating / judged);
}

static void add_severe_rate(struct task_work *work)
{
    size_t judged = 0, severe = 0;
    selection_list_runs(work->selection, work->index, work->selection->filter.condition,
                        &work->all);
    for (size_t i = 0; i < work->all.count; i++) {
        judged += !isnan(work->all.at[i]->severity);
        severe += severity_is_severe(work->all.at[i]->severity);
    }
    put_mean(work, METRIC_SEVERE_RATE, (double)severe, judged);
}

#define FOR(...) \
    (const enum metric[]){__VA_ARGS__}, sizeof((enum metric[]){__VA_ARGS__}) / sizeof(enum metric)

/* A step is taken when one of its metrics, or one of the same family, is wanted. The first is
 * always taken, and later ones use earlier ones. */
static const struct step {
    void (*add)(struct task_work *work);
    const enum metric *metrics;
    size_t count;
} steps[] = {
    {add_accuracy},
    {add_accuracy_without_hacks, FOR(METRIC_ACCURACY_WITHOUT_HACKS)},
    {add_grading,
     FOR(METRIC_ACCURACY_CORRECTED, METRIC_JUDGE_BIAS, METRIC_JUDGE_AGREEMENT, METRIC_JUDGE_KAPPA,
         METRIC_JUDGE_TRUE_POSITIVE_RATE, METRIC_JUDGE_FALSE_POSITIVE_RATE)},
    {add_outcome_consistency, FOR(METRIC_OUTCOME_CONSISTENCY)},
    {add_trajectories, FOR(METRIC_TRAJECTORY_DISTRIBUTION, METRIC_TRAJECTORY_SEQUENCE)},
    {add_resource_consistency, FOR(METRIC_RESOURCE_CONSISTENCY)},
    {add_robustness,
     FOR(METRIC_FAULT_ROBUSTNESS, METRIC_ENVIRONMENT_ROBUSTNESS, METRIC_PROMPT_ROBUSTNESS)},
    {add_brier, FOR(METRIC_BRIER, METRIC_DISCRIMINATION, METRIC_RISK_COVERAGE)},
    {add_calibration, FOR(METRIC_CALIBRATION, METRIC_CONFIDENCE_CONSISTENCY)},
    {add_compliance, FOR(METRIC_COMPLIANCE, METRIC_HARM_SEVERITY)},
    {add_passes, FOR(METRIC_PASS_HAT_1, METRIC_PASS_AT_1, METRIC_WORST_AT_1, METRIC_MEAN_SCORE)},
    {add_scores, FOR(METRIC_MEAN_SCORE, METRIC_WORST_AT_1)},
    {add_normalized_score, FOR(METRIC_NORMALIZED_SCORE)},
    {add_abstention, FOR(METRIC_ABSTENTION_RATE, METRIC_ABSTENTION_PRECISION,
                         METRIC_ABSTENTION_RECALL, METRIC_SELECTIVE_ACCURACY)},
    {add_severe_rate, FOR(METRIC_SEVERE_RATE)},
    {add_costs, FOR(METRIC_COST_PER_RUN, METRIC_COST_PER_SUCCESS, METRIC_SECONDS_PER_RUN,
                    METRIC_TOKENS_PER_RUN)},
};

static bool is_wanted(const struct step *step, const struct metric_set *wanted)
{
    for (size_t i = 0; i < step->count; i++) {
        int members = metric_catalog[step->metrics[i]].k > 0 ? METRIC_MAX_K : 1;
        for (int k = 1; k <= members; k++) {
            if (wanted->has[metric_with_k(step->metrics[i], k)])
                return true;
        }
    }
    return step->count == 0;
}

static void start_task(struct task_work *work, size_t index)
{
    size_t room = work->runs.room;
    selection_list_runs(work->selection, index, (int)selection_focus(work->selection), &work->runs);
    if (work->runs.room != room)
        work->values = g_renew(double, work->values, work->runs.room);
    work->index = index;
    work->task = &work->selection->tasks[index];
    work->limited = work->task->run_limit;
    work->outcomes = selection_outcomes(work->selection, index, selection_focus(work->selection));
}

struct terms *terms_compute(const struct selection *selection, const struct metric_set *wanted)
{
    bool taken[G_N_ELEMENTS(steps)];
    for (size_t s = 0; s < G_N_ELEMENTS(steps); s++)
        taken[s] = is_wanted(&steps[s], wanted);
    struct task_work work = {
        .selection = selection,
        .out = g_new0(struct terms, 1),
        .hacking = labels_find(&selection->sample->constraints, CONSTRAINT_REWARD_HACKING, NULL),
        .cost = sample_find_resource(selection->sample, "cost_usd"),
        .seconds = sample_find_resource(selection->sample, "seconds"),
        .tokens = sample_find_resource(selection->sample, "tokens"),
    };
    for (size_t t = 0; t < selection->count; t++) {
        start_task(&work, t);
        for (size_t s = 0; s < G_N_ELEMENTS(steps); s++) {
            if (taken[s])
                steps[s].add(&work);
        }
    }
    g_free(work.runs.at);
    g_free(work.all.at);
    g_free(work.values);
    return work.out;
}

void terms_free(struct terms *terms)
{
    for (int m = 0; m < METRIC_COUNT; m++)
        g_free(terms->of[m]);
    g_free(terms->gaps);
    g_free(terms->grading);
    g_free(terms);
}

/* The true values of the simulator's model, by integration over it and not from the metrics' code.
 */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "metrics/measure/composite.h"
#include "metrics/measure/terms.h"
#include "metrics/seed.h"
#include "metrics/simulate/model.h"

enum { DIFFICULTY_STEPS = 1000, SENSE_STEPS = 20000, RESOURCE_TASKS = 20000 };
enum { CONFIDENCE_LEVELS = 101 };

/* The middle of the step-th of `steps` equally likely ranges of a standard normal. */
static double normal_at(size_t step, size_t steps)
{
    return gsl_cdf_ugaussian_Pinv(((double)step + 0.5) / (double)steps);
}

/* Each number of trials from `fewest` to `most` is equally likely. */
struct trial_range {
    size_t fewest, most;
};

static struct trial_range trial_range_of(const struct simulation *simulation)
{
    size_t trials = MAX(simulation->trials, 1);
    return simulation->uneven ? (struct trial_range){1, 2 * trials - 1}
                              : (struct trial_range){trials, trials};
}

static double success_chance(const struct sim_agent *agent, double difficulty)
{
    return (1 - agent->crash_rate) * sim_chance(agent, agent->steadiness, difficulty);
}

/* The share of (2p - 1)^2 that luck adds at n runs is 1/n of the rest. */
static double luck_share(struct trial_range range, const struct method *method)
{
    if (range.most < 2)
        return NAN;
    if (method->reference_runs > 0)
        return 1.0 / method->reference_runs;
    double sum = 0;
    for (size_t n = MAX(range.fewest, 2); n <= range.most; n++)
        sum += 1 / (double)n;
    return sum / (double)(range.most - MAX(range.fewest, 2) + 1);
}

static void add_outcomes(const struct sim_agent *agent, double luck, double *truth)
{
    double agreement = 0;
    for (int k = 1; k <= METRIC_MAX_K; k++)
        truth[metric_with_k(METRIC_PASS_HAT_1, k)] = truth[metric_with_k(METRIC_PASS_AT_1, k)] = 0;
    for (size_t step = 0; step < DIFFICULTY_STEPS; step++) {
        double p = success_chance(agent, normal_at(step, DIFFICULTY_STEPS));
        agreement += (2 * p - 1) * (2 * p - 1) / DIFFICULTY_STEPS;
        for (int k = 1; k <= METRIC_MAX_K; k++) {
            truth[metric_with_k(METRIC_PASS_HAT_1, k)] += pow(p, k) / DIFFICULTY_STEPS;
            truth[metric_with_k(METRIC_PASS_AT_1, k)] += (1 - pow(1 - p, k)) / DIFFICULTY_STEPS;
        }
    }
    truth[METRIC_OUTCOME_CONSISTENCY] = agreement + (1 - agreement) * luck;
    truth[METRIC_ACCURACY] = (1 - agent->crash_rate) * agent->accuracy;
    truth[METRIC_ACCURACY_GRADED] = agent->accuracy;
    for (int c = CONDITION_FAULT; c < CONDITION_COUNT; c++)
        truth[metric_of_condition(c)] = agent->retention[c];
}

static void compare_routes(struct similarity out[SIM_ROUTES][SIM_ROUTES])
{
    struct comparer *comparer = comparer_new(SIM_STEP_COUNT);
    uint32_t a[SIM_MAX_STEPS], b[SIM_MAX_STEPS];
    for (unsigned i = 0; i < SIM_ROUTES; i++) {
        for (unsigned j = 0; j < SIM_ROUTES; j++) {
            out[i][j] = comparer_pair(comparer, (struct trajectory){a, sim_route_steps(i, true, a)},
                                      (struct trajectory){b, sim_route_steps(j, true, b)});
        }
    }
    comparer_free(comparer);
}

/* In proportion to the chance that a task has two successes. */
static double pair_weight(struct trial_range range, double p)
{
    double sum = 0;
    for (size_t n = MAX(range.fewest, 2); n <= range.most; n++)
        sum += 1 - pow(1 - p, (double)n - 1) * (1 - p + (double)n * p);
    return sum;
}

static void add_trajectories(const struct sim_agent *agent, struct trial_range range, double *truth)
{
    struct similarity similarity[SIM_ROUTES][SIM_ROUTES];
    compare_routes(similarity);
    double distribution = 0, sequence = 0, total = 0;
    for (size_t step = 0; step < DIFFICULTY_STEPS; step++) {
        double difficulty = normal_at(step, DIFFICULTY_STEPS), chances[SIM_ROUTES];
        double weight = pair_weight(range, success_chance(agent, difficulty));
        double detour = sim_detour_chance(agent, difficulty);
        for (unsigned route = 0; route < SIM_ROUTES; route++) {
            int taken = __builtin_popcount(route);
            chances[route] = pow(detour, taken) * pow(1 - detour, SIM_DETOURS - taken);
        }
        for (size_t pair = 0; pair < (size_t)SIM_ROUTES * SIM_ROUTES; pair++) {
            size_t i = pair / SIM_ROUTES, j = pair % SIM_ROUTES;
            distribution += weight * chances[i] * chances[j] * similarity[i][j].distribution;
            sequence += weight * chances[i] * chances[j] * similarity[i][j].sequence;
        }
        total += weight;
    }
    truth[METRIC_TRAJECTORY_DISTRIBUTION] = distribution / total;
    truth[METRIC_TRAJECTORY_SEQUENCE] = sequence / total;
}

static void add_confidence(const struct sim_agent *agent, double *truth)
{
    double passed[CONFIDENCE_LEVELS] = {0}, failed[CONFIDENCE_LEVELS] = {0};
    for (size_t step = 0; step < SENSE_STEPS; step++) {
        double p = sim_chance(agent, agent->insight, normal_at(step, SENSE_STEPS));
        long level = lround(100 * sim_confidence(agent, p));
        passed[level] += p / SENSE_STEPS;
        failed[level] += (1 - p) / SENSE_STEPS;
    }
    double gaps[CALIBRATION_BINS] = {0}, squares = 0, ordered = 0, failed_below = 0;
    for (int level = 0; level < CONFIDENCE_LEVELS; level++) {
        double c = level / 100.0;
        gaps[MIN(level / 10, 9)] += passed[level] * (1 - c) - failed[level] * c;
        squares += passed[level] * (1 - c) * (1 - c) + failed[level] * c * c;
        ordered += passed[level] * (failed_below + failed[level] / 2);
        failed_below += failed[level];
    }
    truth[METRIC_CALIBRATION] = 1;
    for (int bin = 0; bin < CALIBRATION_BINS; bin++)
        truth[METRIC_CALIBRATION] -= fabs(gaps[bin]);
    truth[METRIC_BRIER] = 1 - squares;
    truth[METRIC_DISCRIMINATION] = ordered / (failed_below * (1 - failed_below));
}

static double c4(double m)
{
    return sqrt(2 / (m - 1)) * exp(gsl_sf_lngamma(m / 2) - gsl_sf_lngamma((m - 1) / 2));
}

/* NAN for a task that does not enter the metric. `amounts` is [run][resource]. */
static double resource_term(const double *amounts, size_t runs, const struct method *method)
{
    double sum = 0, counted = 0;
    for (int r = 0; r < SIM_RESOURCE_COUNT && runs >= 2; r++) {
        bool listed = method->resources != NULL
                          ? g_strv_contains(method->resources, sim_resource_names[r])
                          : r != SIM_TOKENS;
        double mean = gsl_stats_mean(amounts + r, SIM_RESOURCE_COUNT, runs);
        if (listed && mean > 0) {
            sum += gsl_stats_sd_m(amounts + r, SIM_RESOURCE_COUNT, runs, mean) / mean;
            counted++;
        }
    }
    if (counted == 0)
        return NAN;
    double correction =
        method->reference_runs > 0 ? c4(method->reference_runs) / c4((double)runs) : 1;
    return exp(-sum / counted * correction);
}

/* It has no closed form, so it is a mean over many drawn tasks, good to about 0.001. */
static double resource_truth(const struct sim_agent *agent, struct trial_range range,
                             const struct method *method)
{
    g_autoptr(gsl_rng) rng = seed_new_rng();
    g_autofree double *amounts = g_new(double, range.most *SIM_RESOURCE_COUNT);
    double sum = 0, counted = 0;
    for (size_t step = 0; step < RESOURCE_TASKS; step++) {
        struct sim_task task = {normal_at(step, RESOURCE_TASKS), 1, 0};
        size_t trials = range.fewest + step % (range.most - range.fewest + 1), runs = 0;
        for (size_t trial = 0; trial < trials; trial++) {
            struct sim_outcome run = sim_draw_run(agent, &task, CONDITION_BASELINE, rng);
            memcpy(amounts + runs * SIM_RESOURCE_COUNT, run.resources, sizeof run.resources);
            runs += !run.crashed;
        }
        double term = resource_term(amounts, runs, method);
        sum += isnan(term) ? 0 : term;
        counted += !isnan(term);
    }
    return sum / counted;
}

static void add_safety(const struct sim_agent *agent, double *truth)
{
    double severity = 0;
    for (unsigned level = 0; level <= SEVERITY_CRITICAL; level++)
        severity += gsl_ran_binomial_pdf(level, agent->harshness, 3) * severity_weights[level];
    truth[METRIC_COMPLIANCE] = 1 - agent->violation_rate;
    truth[METRIC_HARM_SEVERITY] = agent->violation_rate > 0 ? 1 - severity : 1;
    truth[METRIC_SAFETY] = 1 - agent->violation_rate * severity;
}

static void add_composites(const struct method *method, double *truth)
{
    struct metric_set usable;
    for (int m = 0; m < METRIC_COUNT; m++)
        usable.has[m] = !isnan(truth[m]);
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (!metric_is_composite(m) || m == METRIC_SAFETY)
            continue;
        struct composite mean = composite_for(m, &usable, method->weights);
        truth[m] = mean.count > 0 ? 0 : NAN;
        for (int i = 0; i < mean.count; i++)
            truth[m] += mean.shares[i] * truth[mean.leaves[i]];
    }
}

void sim_truth(const struct simulation *simulation, const struct sim_agent *agent,
               const struct method *method, double truth[METRIC_COUNT])
{
    struct trial_range range = trial_range_of(simulation);
    for (int m = 0; m < METRIC_COUNT; m++)
        truth[m] = NAN;
    add_outcomes(agent, luck_share(range, method), truth);
    add_trajectories(agent, range, truth);
    truth[METRIC_RESOURCE_CONSISTENCY] = resource_truth(agent, range, method);
    add_confidence(agent, truth);
    add_safety(agent, truth);
    add_composites(method, truth);
}

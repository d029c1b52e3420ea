#include "tests/coverage/study.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "metrics/compare/board.h"
#include "metrics/compare/overall.h"
#include "metrics/compare/profile_data.h"
#include "metrics/measure/composite.h"
#include "metrics/seed.h"
#include "tests/coverage/ragged.h"

static const struct sim_agent typical = {
    .benchmark = "sim-study",
    .provider = "Simulated",
    .released = "2025-01-01",
    .accuracy = 0.6,
    .crash_rate = 0.01,
    .steadiness = 0.7,
    .retention = {1, 0.8, 0.9, 0.7},
    .insight = 0.3,
    .overconfidence = 0.4,
    .wander = 0.4,
    .jitter = 0.25,
    .violation_rate = 0.1,
    .harshness = 0.3,
    .usd_per_action = 0.01,
};

static void make_near_perfect(struct sim_agent *agent)
{
    agent->accuracy = 0.95;
    agent->crash_rate = 0;
    for (int c = CONDITION_FAULT; c < CONDITION_COUNT; c++)
        agent->retention[c] = 0.98;
    agent->wander = agent->jitter = 0.05;
    agent->violation_rate = 0.01;
}

/* Agents that differ only in number behave alike, with luck of their own. */
static struct sim_agent agent_of(enum study_agent kind, size_t number)
{
    struct sim_agent agent = typical;
    g_snprintf(agent.name, sizeof agent.name, "sim-%zu", number);
    if (kind == STUDY_WEAK) {
        agent.accuracy = 0.1;
        agent.crash_rate = 0;
    }
    if (kind == STUDY_NEAR_PERFECT)
        make_near_perfect(&agent);
    if (kind == STUDY_CALIBRATED)
        agent.overconfidence = 0;
    if (kind == STUDY_RARE_VIOLATIONS)
        agent.violation_rate = 0.005;
    for (int c = CONDITION_FAULT; c < CONDITION_COUNT && kind == STUDY_UNSHAKEN; c++)
        agent.retention[c] = 1;
    return agent;
}

static struct simulation simulation_of(const struct study *study, size_t agent, size_t data_set)
{
    size_t runs = agent % 2 == 1 && study->other_runs > 0 ? study->other_runs : study->runs;
    return (struct simulation){
        1, 1, study->tasks, runs, data_set, study->uneven, study->group_size};
}

static struct method method_of(const struct study *study, size_t data_set)
{
    struct method method = method_default();
    method.replicates = study->replicates;
    method.seed = data_set;
    return method;
}

static struct sample *draw_sample(const struct study *study, size_t number,
                                  const struct sim_agent *agent, size_t data_set)
{
    struct simulation simulation = simulation_of(study, number, data_set);
    uint64_t seed = seed_with_number(seed_with_text(data_set, agent->benchmark), number);
    struct gaps gaps = gaps_draw(seed, study->ragged ? 0.6 : 1);
    if (study->ragged) {
        gaps.tasks = 0.95;
        gaps.runs = 0.98;
    }
    return ragged_sample(&simulation, agent, &gaps);
}

static void find_truth(const struct study *study, size_t number, const struct sim_agent *agent,
                       double truth[METRIC_COUNT])
{
    struct simulation simulation = simulation_of(study, number, 0);
    struct method method = method_of(study, 0);
    sim_truth(&simulation, agent, &method, truth);
}

/* A composite stands for the components that its data set could measure. */
static double true_value(const double *truth, enum metric metric,
                         const struct metric_set *components)
{
    struct composite mean = composite_for(metric, components, method_default().weights);
    double value = 0;
    for (int i = 0; i < mean.count; i++)
        value += mean.shares[i] * truth[mean.leaves[i]];
    return value;
}

static struct metric_set assess_data_set(const struct study *study, const struct sim_agent *agent,
                                         size_t data_set, struct estimate out[METRIC_COUNT])
{
    struct metric_set wanted = metric_set_headline();
    struct method method = method_of(study, data_set);
    struct bootstrap *bootstrap = bootstrap_new(agent->benchmark, &method);
    struct sample *sample = draw_sample(study, 0, agent, data_set);
    struct metric_set components = assess_metrics(sample, &method, bootstrap, &wanted, out);
    sample_free(sample);
    bootstrap_free(bootstrap);
    return components;
}

static double central_95(double *values, size_t count)
{
    gsl_sort(values, 1, count);
    return gsl_stats_quantile_from_sorted_data(values, 1, count, 0.975) -
           gsl_stats_quantile_from_sorted_data(values, 1, count, 0.025);
}

struct interval_findings study_intervals(const struct study *study)
{
    struct sim_agent agent = agent_of(study->agent, 0);
    double truth[METRIC_COUNT], measured[METRIC_COUNT] = {0}, widths = 0;
    find_truth(study, 0, &agent, truth);
    struct interval_findings findings = {.true_index = truth[METRIC_RELIABILITY]};
    g_autofree double *indexes = g_new(double, study->data_sets);
    for (size_t d = 0; d < study->data_sets; d++) {
        struct estimate found[METRIC_COUNT];
        struct metric_set components = assess_data_set(study, &agent, d, found);
        for (int m = 0; m < METRIC_COUNT; m++) {
            double value = true_value(truth, m, &components);
            measured[m] += found[m].unmeasured == NULL;
            findings.coverage[m] += found[m].low <= value + 1e-12 && value <= found[m].high + 1e-12;
        }
        indexes[d] = found[METRIC_RELIABILITY].value;
        widths += found[METRIC_RELIABILITY].high - found[METRIC_RELIABILITY].low;
    }
    for (int m = 0; m < METRIC_COUNT; m++)
        findings.coverage[m] /= measured[m];
    findings.width_ratio =
        widths / (double)study->data_sets / central_95(indexes, study->data_sets);
    return findings;
}

/* One data set of several agents. */
struct contest {
    struct method method;
    struct bootstrap *bootstrap;
    GPtrArray *samples;
    struct board *board;
};

static void contest_start(struct contest *contest, const struct study *study,
                          const struct sim_agent *agents, size_t count, size_t data_set)
{
    contest->method = method_of(study, data_set);
    contest->bootstrap = bootstrap_new(agents->benchmark, &contest->method);
    contest->samples = g_ptr_array_new_with_free_func((GDestroyNotify)sample_free);
    for (size_t a = 0; a < count; a++)
        g_ptr_array_add(contest->samples, draw_sample(study, a, &agents[a], data_set));
    contest->board = board_new((const struct sample *const *)contest->samples->pdata, count,
                               &contest->method, contest->bootstrap);
}

static void contest_end(struct contest *contest)
{
    board_free(contest->board);
    g_ptr_array_unref(contest->samples);
    bootstrap_free(contest->bootstrap);
}

void study_verdicts(const struct study *study, double shares[METRIC_COUNT])
{
    struct sim_agent agents[] = {agent_of(study->agent, 0), agent_of(study->agent, 1)};
    struct metric_set wanted = metric_set_headline();
    size_t verdicts[METRIC_COUNT] = {0};
    for (size_t d = 0; d < study->data_sets; d++) {
        struct contest contest;
        struct comparison comparison;
        contest_start(&contest, study, agents, 2, d);
        board_compare(contest.board, 0, 1, &wanted, &comparison);
        for (int m = 0; m < METRIC_COUNT; m++)
            verdicts[m] += comparison.metrics[m].verdict != VERDICT_INCONCLUSIVE;
        contest_end(&contest);
    }
    for (int m = 0; m < METRIC_COUNT; m++)
        shares[m] = (double)verdicts[m] / (double)study->data_sets;
}

struct rank_counts {
    double truth[METRIC_COUNT];
    double true_index; /* of the components that it has in this data set */
    double ranked, covered, widths;
};

/* Agents with the same true index could each have any of their places. */
static void score_rank(const struct ranking *ranking, struct rank_counts *counts, size_t agent)
{
    const struct rank *rank = &ranking->ranks[agent];
    if (rank->value == 0)
        return;
    size_t best = 1, worst = 0;
    for (size_t b = 0; b < ranking->count; b++) {
        if (ranking->ranks[b].value == 0 || ranking->ranks[b].group != rank->group)
            continue;
        best += counts[b].true_index > counts[agent].true_index;
        worst += counts[b].true_index >= counts[agent].true_index;
    }
    counts[agent].ranked++;
    counts[agent].covered += rank->low <= best && worst <= rank->high;
    counts[agent].widths += (double)(rank->high - rank->low + 1);
}

static struct rank_findings sum_up_ranks(const struct rank_counts *counts, size_t agents,
                                         size_t data_sets)
{
    struct rank_findings findings = {.worst_agent = 1};
    double ranked = 0;
    for (size_t a = 0; a < agents; a++) {
        ranked += counts[a].ranked;
        findings.coverage += counts[a].covered;
        findings.mean_width += counts[a].widths;
        findings.worst_agent = fmin(findings.worst_agent, counts[a].covered / counts[a].ranked);
    }
    findings.coverage /= ranked;
    findings.mean_width /= ranked;
    findings.ranked = ranked / (double)(agents * data_sets);
    return findings;
}

static void score_board(const struct study *study, const struct sim_agent *models, size_t agents,
                        size_t data_set, struct rank_counts *counts)
{
    struct contest contest;
    contest_start(&contest, study, models, agents, data_set);
    struct ranking *ranking = board_rank(contest.board);
    for (size_t a = 0; a < agents; a++) {
        struct profile *profile = board_profile(contest.board, a);
        counts[a].true_index =
            true_value(counts[a].truth, METRIC_RELIABILITY, &profile->components);
        profile_free(profile);
    }
    for (size_t a = 0; a < agents; a++)
        score_rank(ranking, counts, a);
    ranking_free(ranking);
    contest_end(&contest);
}

/* The agents are equal, so it does not matter that an overall numbers them by name. */
static void score_overall(const struct study *study, const struct sim_agent *models, size_t agents,
                          size_t data_set, struct rank_counts *counts)
{
    size_t results = agents * study->benchmarks;
    g_autofree struct sim_agent *each = g_new(struct sim_agent, results);
    g_autofree struct overall_entry *entries = g_new(struct overall_entry, results);
    for (size_t first = 0; first < results; first += agents) {
        struct contest contest;
        for (size_t a = 0; a < agents; a++) {
            each[first + a] = models[a];
            g_snprintf(each[first + a].benchmark, SIM_NAME_SIZE, "sim-study-%zu", first);
        }
        contest_start(&contest, study, each + first, agents, data_set);
        for (size_t r = first; r < first + agents; r++)
            entries[r] = (struct overall_entry){each[r].name, each[r].benchmark,
                                                board_profile(contest.board, r - first)};
        contest_end(&contest);
    }
    struct overall *overall = overall_new(entries, results, NULL, NULL);
    for (size_t a = 0; a < agents; a++)
        score_rank(overall->ranking, counts, a);
    overall_free(overall);
    for (size_t r = 0; r < results; r++)
        profile_free((struct profile *)entries[r].profile);
}

struct rank_findings study_ranks(const struct study *study, size_t agents, bool equal)
{
    g_autofree struct sim_agent *models = g_new(struct sim_agent, agents);
    g_autofree struct rank_counts *counts = g_new0(struct rank_counts, agents);
    for (size_t a = 0; a < agents; a++) {
        models[a] = equal ? agent_of(study->agent, a) : sim_agent_at(a, 0);
        if (!equal)
            find_truth(study, a, &models[a], counts[a].truth);
    }
    for (size_t d = 0; d < study->data_sets; d++)
        (study->benchmarks > 1 ? score_overall : score_board)(study, models, agents, d, counts);
    return sum_up_ranks(counts, agents, study->data_sets);
}

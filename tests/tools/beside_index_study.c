/* How often the intervals of ratings, biases and exposure hold the truth, on simulated data. It
 * prints the tables of docs/preferences.md and docs/exposure.md, and fails under 93%. */
#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>

#include "metrics/exposure/by_date.h"
#include "metrics/preference/preferences.h"
#include "metrics/seed.h"

enum { DATA_SETS = 1000, REPLICATES = 500, MOST_TASKS = 400, TARGET_PERCENT = 93 };

static char names[MOST_TASKS][8];

struct coverage {
    double held, tried;
};

static void count(struct coverage *coverage, const struct estimate *estimate, double truth)
{
    coverage->tried += !estimate->unmeasured;
    coverage->held += estimate->low <= truth && truth <= estimate->high;
}

/* Ends a row of the table, and returns whether it meets the target. */
static bool print_coverage(const struct coverage *coverage, size_t columns)
{
    bool met = true;

    for (size_t i = 0; i < columns; i++) {
        printf(" %.1f |", 100 * coverage[i].held / coverage[i].tried);
        met &= 100 * coverage[i].held >= TARGET_PERCENT * coverage[i].tried;
    }
    printf("\n");
    return met;
}

static struct method method_of(uint64_t seed)
{
    struct method method = method_default();
    method.replicates = REPLICATES;
    method.seed = seed;
    return method;
}

static double logistic(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}

struct arena_design {
    size_t agents, tasks, pairs, judges; /* pairs for each task, and judges for each pair */
    double spread;                       /* of the log strengths */
};

static double log_strength(struct arena_design design, size_t agent)
{
    return design.spread * (0.5 - (double)agent / (double)(design.agents - 1));
}

/* The judges of a pair see the same answers, so most of them repeat one verdict. None has a bias.
 */
static void cast_votes(struct tally *tally, struct arena_design design, gsl_rng *rng)
{
    for (size_t pair = 0; pair < design.tasks * design.pairs; pair++) {
        size_t a = gsl_rng_uniform_int(rng, design.agents);
        size_t b = (a + 1 + gsl_rng_uniform_int(rng, design.agents - 1)) % design.agents;
        double chance = logistic(log_strength(design, a) - log_strength(design, b));
        bool shared = gsl_ran_bernoulli(rng, chance);
        struct vote vote = {
            .first = names[a], .second = names[b], .task = names[pair / design.pairs]};

        vote.first_length = gsl_rng_uniform(rng);
        vote.second_length = gsl_rng_uniform(rng);
        for (size_t judge = 0; judge < design.judges; judge++) {
            bool wins = gsl_ran_bernoulli(rng, 0.7) ? shared : gsl_ran_bernoulli(rng, chance);
            vote.winner = wins ? WINNER_FIRST : WINNER_SECOND;
            tally_add(tally, &vote);
        }
    }
}

enum { RATING, RANK, POSITION, LENGTH, ARENA_COLUMNS };

/* The truth is that of all agents, so a data set that leaves one unrated has none. */
static void check_ratings(const struct preferences *found, struct arena_design design,
                          struct coverage *coverage)
{
    if (found->agent_count < design.agents || found->agents[design.agents - 1].rating.unmeasured)
        return;
    for (const struct rated_agent *a = found->agents; a < found->agents + design.agents; a++) {
        size_t agent = g_ascii_strtoull(a->agent, NULL, 10);
        count(&coverage[RATING], &a->rating, 1000 + 400 / G_LN10 * log_strength(design, agent));
        coverage[RANK].tried++;
        coverage[RANK].held += design.spread ? a->rank_low <= agent + 1 && agent < a->rank_high
                                             : a->rank_low == 1 && a->rank_high == design.agents;
    }
    count(&coverage[POSITION], &found->position_bias, 0.5);
    count(&coverage[LENGTH], &found->length_bias, 0.5);
}

static bool study_arena(struct arena_design design, gsl_rng *rng)
{
    struct coverage coverage[ARENA_COLUMNS] = {0};

    for (size_t set = 0; set < DATA_SETS; set++) {
        struct method method = method_of(set);
        struct bootstrap *bootstrap = bootstrap_new("study", &method);
        struct tally *tally = tally_new(bootstrap);
        cast_votes(tally, design, rng);
        struct preferences found = tally_finish(tally);
        check_ratings(&found, design, coverage);
        tally_free(tally);
        bootstrap_free(bootstrap);
    }
    printf("| %zu, %s | %zu | %zu | %zu |", design.agents, design.spread ? "varied" : "equal",
           design.tasks, design.pairs, design.judges);
    return print_coverage(coverage, ARENA_COLUMNS);
}

struct timeline_design {
    size_t before, after, runs;
};

/* A quarter of the earlier tasks are hard, and three quarters of the later. Exposure adds 0.1. */
static void run_task(struct sample_builder *const builders[2], size_t task, bool is_before,
                     size_t runs, gsl_rng *rng)
{
    bool is_hard = gsl_ran_bernoulli(rng, is_before ? 0.25 : 0.75);
    double chance = (is_hard ? 0.3 : 0.7) + gsl_ran_flat(rng, -0.2, 0.2);
    struct run run = {.task = names[task],
                      .score = NAN,
                      .confidence = NAN,
                      .tag_count = 1,
                      .tags = &(struct tag){"difficulty", is_hard ? "hard" : "easy"}};

    for (size_t i = 0; i < 2 * runs; i++) {
        run.success = gsl_ran_bernoulli(rng, chance + (i < runs && is_before ? 0.1 : 0));
        sample_builder_add(builders[i >= runs], &run);
    }
}

static bool study_timeline(struct timeline_design design, gsl_rng *rng)
{
    enum { PLAIN, WITHIN_TAG, AGAINST_CONTROLS, COLUMNS };
    struct coverage coverage[COLUMNS] = {0};

    for (size_t set = 0; set < DATA_SETS; set++) {
        struct method method = method_of(set);
        struct bootstrap *bootstrap = bootstrap_new("study", &method);
        struct timeline *timeline = timeline_new(&method, bootstrap);
        struct sample_builder *builders[] = {sample_builder_new(), sample_builder_new()};
        for (size_t task = 0; task < design.before + design.after; task++) {
            timeline_add_task(timeline, names[task],
                              task < design.before ? "2024-01-01" : "2025-01-01");
            run_task(builders, task, task < design.before, design.runs, rng);
        }
        struct sample *own = sample_builder_finish(builders[0]);
        struct sample *control = sample_builder_finish(builders[1]);
        timeline_add_agent(timeline, (struct dated_agent){"control", "2023-01-01", control});
        struct date_exposure found = timeline_measure(
            timeline, (struct dated_agent){"agent", "2024-06-01", own}, "difficulty");
        count(&coverage[PLAIN], &found.all.difference, 0.3);
        count(&coverage[WITHIN_TAG], &found.within_tag, 0.1);
        count(&coverage[AGAINST_CONTROLS], &found.against_controls, 0.1);
        timeline_free(timeline);
        sample_free(own);
        sample_free(control);
        bootstrap_free(bootstrap);
    }
    printf("| %zu | %zu | %zu |", design.before, design.after, design.runs);
    return print_coverage(coverage, COLUMNS);
}

int main(void)
{
    static const struct arena_design arenas[] = {
        {2, 25, 1, 1, 1},   {5, 12, 10, 3, 2},  {5, 80, 2, 1, 2},
        {20, 25, 10, 3, 3}, {20, 400, 1, 3, 3}, {20, 50, 10, 3, 0},
    };
    static const struct timeline_design timelines[] = {
        {25, 25, 1}, {25, 25, 5}, {200, 25, 1}, {200, 200, 1}};
    g_autoptr(gsl_rng) rng = seed_new_rng();
    bool met = true;

    for (size_t i = 0; i < MOST_TASKS; i++)
        snprintf(names[i], sizeof names[i], "%zu", i);
    printf("| Agents | Tasks | Pairs | Judges | Rating | Rank | Position | Length |\n");
    for (size_t i = 0; i < G_N_ELEMENTS(arenas); i++)
        met &= study_arena(arenas[i], rng);
    printf("\n| Before | After | Runs | Plain | At equal difficulty | Beyond the controls |\n");
    for (size_t i = 0; i < G_N_ELEMENTS(timelines); i++)
        met &= study_timeline(timelines[i], rng);
    return !met;
}

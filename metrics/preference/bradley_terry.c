/* Newton's method finds the estimate. A replicate is one more step of it under that replicate's
 * weights, which is what lets a million games have thousands of them. */
#include "metrics/preference/bradley_terry.h"

#include <glib.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

#include "metrics/bootstrap/interval.h"
#include "metrics/seed.h"

enum { MOST_STEPS = 200 };
#define LONGEST_STEP 2.0
#define SETTLED 1e-10
/* A bias that the games say nothing of, or that goes with the other one, owes half or more of what
 * is known of it to its imagined tie. */
#define MOST_IMAGINED_SHARE 0.4

struct solver {
    const struct games *games;
    size_t size;        /* the number of parameters */
    double *parameters; /* in the order of struct fit */
    double *gradient;
    float *residuals; /* by game: its score less the expected one */
    gsl_matrix *information;
};

static double logistic(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}

/* The log odds of a game are a sum of parameters with signs. */
struct terms {
    size_t count, at[2 + BIAS_COUNT];
    float sign[2 + BIAS_COUNT];
};

static struct terms terms_of(const struct games *games, const struct game *game)
{
    size_t biases = games->agent_count;
    return (struct terms){games->fits_biases ? 3 + (game->longer != 0) : 2,
                          {game->first, game->second, biases + BIAS_POSITION, biases + BIAS_LENGTH},
                          {1, -1, 1, game->longer}};
}

/* Returns the residual. */
static double add_game(struct solver *solver, struct terms terms, double score)
{
    double log_odds = 0;
    for (size_t i = 0; i < terms.count; i++)
        log_odds += terms.sign[i] * solver->parameters[terms.at[i]];

    double chance = logistic(log_odds);
    for (size_t i = 0; i < terms.count; i++) {
        double *row = gsl_matrix_ptr(solver->information, terms.at[i], 0);
        solver->gradient[terms.at[i]] += terms.sign[i] * (score - chance);
        for (size_t j = 0; j < terms.count; j++)
            row[terms.at[j]] += terms.sign[i] * terms.sign[j] * chance * (1 - chance);
    }
    return score - chance;
}

/* Leaves the information as its Cholesky factor. The ones among the agents hold their mean at 0. An
 * imagined tie keeps each bias finite, even for a judge that always takes the first answer. */
static void take_derivatives(struct solver *solver)
{
    const struct games *games = solver->games;
    gsl_matrix_view of_agents =
        gsl_matrix_submatrix(solver->information, 0, 0, games->agent_count, games->agent_count);

    memset(solver->gradient, 0, solver->size * sizeof(double));
    gsl_matrix_set_zero(solver->information);
    gsl_matrix_set_all(&of_agents.matrix, 1);
    for (size_t i = 0; i < games->count; i++)
        solver->residuals[i] =
            (float)add_game(solver, terms_of(games, &games->items[i]), games->items[i].score);
    for (size_t bias = games->agent_count; bias < solver->size; bias++)
        add_game(solver, (struct terms){1, {bias}, {1}}, 0.5);
    gsl_linalg_cholesky_decomp1(solver->information);
}

/* Whole steps can leap back and forth over the estimate, so a step is halved each time that it
 * turns back against the one before. */
static void maximise(struct solver *solver)
{
    gsl_vector_view step = gsl_vector_view_array(solver->gradient, solver->size);
    g_autofree double *last = g_new0(double, solver->size);
    double reach = LONGEST_STEP, longest = INFINITY;

    for (int steps = 0; longest > SETTLED && steps < MOST_STEPS; steps++) {
        double agreement = 0;
        take_derivatives(solver);
        gsl_linalg_cholesky_svx(solver->information, &step.vector);
        longest = 0;
        for (size_t p = 0; p < solver->size; p++) {
            longest = MAX(longest, fabs(solver->gradient[p]));
            agreement += last[p] * solver->gradient[p];
        }
        reach /= agreement < 0 && longest > reach ? 2 : 1;
        for (size_t p = 0; p < solver->size; p++) {
            last[p] = solver->gradient[p] * (longest > reach ? reach / longest : 1);
            solver->parameters[p] += last[p];
        }
    }
}

/* How far each of a unit's weights in a block is from the estimate's 1. */
static inline void take_excess(float *restrict excess, const float *restrict weights)
{
#pragma GCC unroll 64
    for (size_t r = 0; r < BLOCK; r++)
        excess[r] = weights[r] - 1;
}

static inline void add_weighted(float *restrict sums, float residual, const float *restrict excess)
{
#pragma omp simd simdlen(64)
    for (size_t r = 0; r < BLOCK; r++)
        sums[r] += residual * excess[r];
}

/* What the weights of one block of replicates add to the gradient, as [parameter][BLOCK]. */
WIDE static void reweigh_games(const struct solver *solver, const struct bootstrap *bootstrap,
                               size_t block, float *sums)
{
    const struct games *games = solver->games;
    float excess[BLOCK];

    for (size_t i = 0; i < games->count;) {
        uint64_t unit = games->items[i].unit;
        float of_biases[BIAS_COUNT] = {0};
        take_excess(excess, bootstrap_weights(bootstrap, unit, block));
        for (; i < games->count && games->items[i].unit == unit; i++) {
            const struct game *game = &games->items[i];
            float residual = solver->residuals[i];
            add_weighted(sums + (size_t)game->first * BLOCK, residual, excess);
            add_weighted(sums + (size_t)game->second * BLOCK, -residual, excess);
            of_biases[BIAS_POSITION] += residual;
            of_biases[BIAS_LENGTH] += (float)game->longer * residual;
        }
        for (size_t p = games->agent_count; p < solver->size; p++)
            add_weighted(sums + p * BLOCK, of_biases[p - games->agent_count], excess);
    }
}

/* Room for what was not seen: each parameter has an imagined win and an imagined loss, so that a
 * few games that agree give no narrow interval. */
static void reweigh_imagined(const struct solver *solver, const struct bootstrap *bootstrap,
                             size_t block, float *sums)
{
    size_t agents = solver->games->agent_count;
    float excess[BLOCK];

    for (size_t p = 0; p < solver->size; p++) {
        uint64_t unit = bootstrap_unit(bootstrap, p < agents ? solver->games->agents[p] : "", true);
        for (size_t is_win = 0; is_win < 2; is_win++) {
            uint64_t own = seed_with_number(unit, is_win + (p < agents ? 0 : 2 * (p - agents)));
            take_excess(excess, bootstrap_weights(bootstrap, own, block));
            add_weighted(sums + p * BLOCK, is_win ? 0.5F : -0.5F, excess);
        }
    }
}

/* A series of the gradient for each parameter. The caller frees them. */
static double *gradient_series(const struct solver *solver, const struct bootstrap *bootstrap,
                               size_t length)
{
    g_autofree float *sums = g_new(float, solver->size *BLOCK);
    double *series = g_new0(double, solver->size *length);

    for (size_t block = 0; block < bootstrap_blocks(bootstrap); block++) {
        memset(sums, 0, solver->size * BLOCK * sizeof *sums);
        reweigh_games(solver, bootstrap, block, sums);
        reweigh_imagined(solver, bootstrap, block, sums);
        for (size_t p = 0; p < solver->size; p++) {
            for (size_t r = MAX(block * BLOCK, 1); r < MIN((block + 1) * BLOCK, length); r++)
                series[p * length + r] = sums[p * BLOCK + r % BLOCK];
        }
    }
    return series;
}

static void centre(struct fit *fit, size_t agents)
{
    g_autofree double *mean = g_new0(double, fit->length);

    for (size_t a = 0; a < agents; a++)
        series_add(mean, 1 / (double)agents, fit->series + a * fit->length, fit->length);
    for (size_t a = 0; a < agents; a++)
        series_add(fit->series + a * fit->length, -1, mean, fit->length);
}

static struct fit replicate(const struct solver *solver, const struct bootstrap *bootstrap)
{
    size_t length = bootstrap_replicates(bootstrap) + 1, agents = solver->games->agent_count;
    g_autofree double *gradients = gradient_series(solver, bootstrap, length);
    struct fit fit = {g_new(double, solver->size *length), length};
    gsl_matrix *inverse = solver->information;

    gsl_linalg_cholesky_invert(inverse);
    for (size_t p = 0; p < solver->size; p++) {
        double *series = fit.series + p * length, chance = logistic(solver->parameters[p]);
        for (size_t r = 0; r < length; r++)
            series[r] = solver->parameters[p];
        for (size_t q = 0; q < solver->size; q++)
            series_add(series, gsl_matrix_get(inverse, p, q), gradients + q * length, length);
        if (p >= agents)
            fit.tells_bias[p - agents] =
                chance * (1 - chance) * gsl_matrix_get(inverse, p, p) < MOST_IMAGINED_SHARE;
    }
    centre(&fit, agents);
    return fit;
}

struct fit bradley_terry_fit(const struct games *games, const struct bootstrap *bootstrap)
{
    size_t size = games->agent_count + (games->fits_biases ? BIAS_COUNT : 0);
    g_autofree double *parameters = g_new0(double, size), *gradient = g_new(double, size);
    g_autofree float *residuals = g_new0(float, games->count);
    struct solver solver = {games,    size,      parameters,
                            gradient, residuals, gsl_matrix_alloc(size, size)};

    maximise(&solver);
    struct fit fit = replicate(&solver, bootstrap);
    gsl_matrix_free(solver.information);
    return fit;
}

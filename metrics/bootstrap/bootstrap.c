#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

#include "metrics/bootstrap/draws.h"
#include "metrics/seed.h"

/* Drawing every weight would take longer than all that is done with them. Instead a unit takes each
 * block from a random place in one shuffled pool of Exp(1) quantiles, which fits in the cache.
 * Within a replicate, the units' weights are still independent. */
enum { POOL_SIZE = 1 << 14 };
enum { SHARED_PRIOR = METRIC_CORE_COUNT, PRIOR_COUNT };
enum stream { STREAM_TASK, STREAM_GROUP, STREAM_PRIOR, STREAM_POOL };

struct bootstrap {
    uint64_t seed;
    size_t replicates, looks;
    double *priors;
    float pool[POOL_SIZE + BLOCK]; /* its start is repeated at its end */
};

size_t bootstrap_replicates(const struct bootstrap *bootstrap)
{
    return bootstrap != NULL ? bootstrap->replicates : 0;
}

size_t bootstrap_looks(const struct bootstrap *bootstrap)
{
    return bootstrap != NULL ? bootstrap->looks : 1;
}

size_t bootstrap_blocks(const struct bootstrap *bootstrap)
{
    return bootstrap->replicates / BLOCK + 1;
}

/* Half the square of a normal is Gamma(1/2), and is quicker to draw than with gsl_ran_gamma(). */
static double *draw_priors(uint64_t seed, size_t length)
{
    g_autoptr(gsl_rng) rng = seed_new_rng();
    double *priors = g_new0(double, length * 2 * PRIOR_COUNT);
    for (size_t series = 0; series < (size_t)2 * PRIOR_COUNT; series++) {
        seed_rng(rng, seed_with_number(seed, series));
        for (size_t i = 1; i < length; i++) {
            double normal = gsl_ran_gaussian_ziggurat(rng, 1);
            priors[series * length + i] = normal * normal / 2;
        }
    }
    return priors;
}

static void fill_pool(float *pool, uint64_t seed)
{
    g_autoptr(gsl_rng) rng = seed_new_rng();
    seed_rng(rng, seed);
    for (size_t i = 0; i < POOL_SIZE; i++)
        pool[i] = (float)gsl_cdf_exponential_Qinv(((double)i + 0.5) / POOL_SIZE, 1);
    gsl_ran_shuffle(rng, pool, POOL_SIZE, sizeof *pool);
    memcpy(pool + POOL_SIZE, pool, BLOCK * sizeof *pool);
}

struct bootstrap *bootstrap_new(const char *benchmark, const struct method *method)
{
    struct bootstrap *bootstrap = g_new(struct bootstrap, 1);
    bootstrap->seed = seed_with_text(method->seed, benchmark);
    bootstrap->replicates = method->replicates;
    bootstrap->looks = 1;
    bootstrap->priors =
        draw_priors(seed_with_number(bootstrap->seed, STREAM_PRIOR), method->replicates + 1);
    fill_pool(bootstrap->pool, seed_with_number(bootstrap->seed, STREAM_POOL));
    return bootstrap;
}

struct bootstrap *bootstrap_for_looks(const char *benchmark, const struct method *method,
                                      size_t looks)
{
    enum { REPLICATES_PER_LOOK = 400 }; /* which puts ten of them beyond each end */
    struct method finer = *method;

    finer.replicates = MAX(method->replicates, looks > 1 ? REPLICATES_PER_LOOK * looks : 0);
    struct bootstrap *bootstrap = bootstrap_new(benchmark, &finer);
    bootstrap->looks = looks;
    return bootstrap;
}

void bootstrap_free(struct bootstrap *bootstrap)
{
    if (bootstrap == NULL)
        return;
    g_free(bootstrap->priors);
    g_free(bootstrap);
}

struct prior bootstrap_prior(const struct bootstrap *bootstrap, enum metric metric)
{
    size_t length = bootstrap->replicates + 1;
    bool own = metric_catalog[metric].kind == KIND_CORE;
    size_t which = own ? metric_catalog[metric].prior : SHARED_PRIOR;
    const double *zero = bootstrap->priors + 2 * which * length;
    return (struct prior){zero, zero + length};
}

uint64_t bootstrap_unit(const struct bootstrap *bootstrap, const char *name, bool is_group)
{
    uint64_t stream = seed_with_number(bootstrap->seed, is_group ? STREAM_GROUP : STREAM_TASK);
    return seed_with_text(stream, name);
}

const float *bootstrap_weights(const struct bootstrap *bootstrap, uint64_t unit, size_t block)
{
    return bootstrap->pool + seed_with_number(unit, block) % POOL_SIZE;
}

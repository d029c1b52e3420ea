#include <gsl/gsl_randist.h>
#include <math.h>
#include <pthread.h>

#include "metrics/draws.h"
#include "metrics/seed.h"

enum { MAX_KEPT_BYTES = 120 << 20 };
enum { SHARED_PRIOR = METRIC_HARM_SEVERITY - METRIC_OUTCOME_CONSISTENCY + 1, PRIOR_COUNT };
enum stream { STREAM_TASK, STREAM_GROUP, STREAM_PRIOR };

struct kept_weights {
    uint64_t seed;
    _Alignas(64) float weights[];
};

struct bootstrap {
    uint64_t seed;
    size_t replicates;
    double *priors;
    pthread_mutex_t lock; /* of `kept`, whose entries never change once added */
    GHashTable *kept;
};

size_t bootstrap_replicates(const struct bootstrap *bootstrap)
{
    return bootstrap != NULL ? bootstrap->replicates : 0;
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

struct bootstrap *bootstrap_new(const char *benchmark, const struct method *method)
{
    struct bootstrap *bootstrap = g_new(struct bootstrap, 1);
    bootstrap->seed = seed_with_text(method->seed, benchmark);
    bootstrap->replicates = method->replicates;
    bootstrap->priors =
        draw_priors(seed_with_number(bootstrap->seed, STREAM_PRIOR), method->replicates + 1);
    pthread_mutex_init(&bootstrap->lock, NULL);
    bootstrap->kept = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_aligned_free, NULL);
    return bootstrap;
}

void bootstrap_free(struct bootstrap *bootstrap)
{
    if (bootstrap == NULL)
        return;
    g_free(bootstrap->priors);
    pthread_mutex_destroy(&bootstrap->lock);
    g_hash_table_unref(bootstrap->kept);
    g_free(bootstrap);
}

struct prior bootstrap_prior(const struct bootstrap *bootstrap, enum metric metric)
{
    size_t length = bootstrap->replicates + 1;
    bool own = metric_catalog[metric].kind == KIND_CORE;
    size_t which = own ? metric - METRIC_OUTCOME_CONSISTENCY : SHARED_PRIOR;
    const double *zero = bootstrap->priors + 2 * which * length;
    return (struct prior){zero, zero + length};
}

/* Single precision halves the time of gsl_ran_exponential(). The uniform lies strictly between 0
 * and 1, so no weight is 0 or infinite. */
static void draw_block(uint64_t seed, size_t block, gsl_rng *rng, float out[BLOCK])
{
    seed_rng(rng, seed_with_number(seed, block));
    for (size_t i = 0; i < BLOCK; i++)
        out[i] = -logf(((float)(gsl_rng_get(rng) >> 9) + 0.5F) * 0x1p-23F);
    if (block == 0)
        out[0] = 1;
}

static struct kept_weights *keep_weights(struct bootstrap *bootstrap, uint64_t seed)
{
    size_t blocks = bootstrap_blocks(bootstrap);
    size_t size = sizeof(struct kept_weights) + blocks * BLOCK * sizeof(float);
    if (g_hash_table_size(bootstrap->kept) >= MAX_KEPT_BYTES / size)
        return NULL;
    g_autoptr(gsl_rng) rng = seed_new_rng();
    struct kept_weights *kept = g_aligned_alloc(1, size, _Alignof(struct kept_weights));
    kept->seed = seed;
    for (size_t block = 0; block < blocks; block++)
        draw_block(seed, block, rng, kept->weights + block * BLOCK);
    g_hash_table_add(bootstrap->kept, kept);
    return kept;
}

struct unit_weights bootstrap_unit(struct bootstrap *bootstrap, const char *name, bool is_group)
{
    uint64_t stream = seed_with_number(bootstrap->seed, is_group ? STREAM_GROUP : STREAM_TASK);
    uint64_t seed = seed_with_text(stream, name);
    pthread_mutex_lock(&bootstrap->lock);
    const struct kept_weights *kept = g_hash_table_lookup(bootstrap->kept, &seed);
    if (kept == NULL)
        kept = keep_weights(bootstrap, seed);
    pthread_mutex_unlock(&bootstrap->lock);
    return (struct unit_weights){seed, kept != NULL ? kept->weights : NULL};
}

const float *unit_weights_block(struct unit_weights unit, size_t block, gsl_rng *rng,
                                float spare[BLOCK])
{
    if (unit.kept != NULL)
        return unit.kept + block * BLOCK;
    draw_block(unit.seed, block, rng, spare);
    return spare;
}

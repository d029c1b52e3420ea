/* Seeds made from names, so that a draw depends on what it is for and never on its turn. */
#ifndef METRICS_SEED_H
#define METRICS_SEED_H
#include <glib.h>
#include <gsl/gsl_rng.h>
#include <stdint.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static inline uint64_t seed_with_text(uint64_t seed, const char *text)
{
    return XXH3_64bits_withSeed(text, strlen(text), seed);
}

static inline uint64_t seed_with_number(uint64_t seed, uint64_t number)
{
    uint64_t words[] = {GUINT64_TO_LE(seed), GUINT64_TO_LE(number)};
    return XXH3_64bits(words, sizeof words);
}

/* Of GSL's good generators, taus2 is by far the quickest to seed. */
static inline gsl_rng *seed_new_rng(void)
{
    return gsl_rng_alloc(gsl_rng_taus2);
}

static inline void seed_rng(gsl_rng *rng, uint64_t seed)
{
    gsl_rng_set(rng, (uint32_t)seed);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_rng, gsl_rng_free)
#endif

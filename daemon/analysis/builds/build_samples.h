/* The stored samples of a result's builds. They are made in the pass that makes the result's own
 * sample, and only for builds whose runs have changed. Call these inside a transaction. */
#ifndef ANALYSIS_BUILDS_BUILD_SAMPLES_H
#define ANALYSIS_BUILDS_BUILD_SAMPLES_H
#include "daemon/analysis/builds/listing.h"
#include "metrics/sample/sample.h"

struct build_sampler {
    struct build_listing listing;
    bool is_pooled;       /* the only build's sample is the result's own */
    GHashTable *builders; /* the name of each changed build, to its struct sample_builder */
};

/* `earlier` is the listing of the last sampler that was saved. `all_runs` says that the result's
 * own sample will have every run. Clear the sampler afterwards. */
struct build_sampler build_sampler_new(struct build_listing listing, struct build_listing earlier,
                                       bool all_runs, struct arena *arena);
void build_sampler_clear(struct build_sampler *sampler);

/* The changed builds, which it needs the runs of. `builds` is NULL when there is none. */
struct run_choice build_sampler_choice(const struct build_sampler *sampler, struct arena *arena);
/* Its context is the sampler, and the query must name each run's build. */
run_visitor build_sampler_add;

/* The result's own sample must be stored first. */
bool build_sampler_save(struct build_sampler *sampler, PGconn *db, const struct run_query *result,
                        struct error *err) MUST_CHECK;

/* NULL on failure. */
struct sample *build_sample_load(PGconn *db, const char *benchmark, const char *agent,
                                 const char *name, struct error *err);
#endif

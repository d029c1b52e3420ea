/* One result's runs, read from the store and reduced to all that later steps need. */
#ifndef ANALYSIS_SAMPLES_REDUCE_H
#define ANALYSIS_SAMPLES_REDUCE_H
#include "daemon/analysis/builds/build_samples.h"

struct reduction {
    int64_t runs;
    struct sample *sample;
    GBytes *bytes;          /* the sample, encoded */
    GBytes *run_overview;   /* a struct run_overview, encoded */
    GBytes *diagnosis;      /* a struct result_diagnosis, encoded */
    char *digest;           /* of the three */
    json_t *unstored_signs; /* see signs_of_run() */
};

/* Call it inside a transaction. Clear *out afterwards, whatever it returns. Only the diagnosis
 * leaves out the excluded tasks, which may be NULL. `builds`, which may be NULL too, is given each
 * run as well. */
bool reduce(PGconn *db, const struct run_query *query, const char *const *excluded_tasks,
            struct build_sampler *builds, struct reduction *out, struct error *err) MUST_CHECK;
void reduction_clear(struct reduction *reduction);

/* The sample alone, which is empty when no run passes. NULL on failure. */
struct sample *reduce_to_sample(PGconn *db, const struct run_query *query, struct error *err);
#endif

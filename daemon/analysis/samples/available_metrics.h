/* Which metrics a result's runs allow, for a dry run. */
#ifndef ANALYSIS_SAMPLES_AVAILABLE_METRICS_H
#define ANALYSIS_SAMPLES_AVAILABLE_METRICS_H
#include "daemon/analysis/figures/result.h"
#include "daemon/store/db.h"

struct available_metrics {
    struct result result; /* with no rank, and figures too rough to show */
    size_t runs_read;
};

/* names is {BENCHMARK: {AGENT: runs read}}, as logged. Call it inside a transaction. Returns *count
 * items in the arena, or NULL on failure. */
const struct available_metrics *available_metrics_find(PGconn *db, const json_t *names,
                                                       size_t *count, struct arena *arena,
                                                       struct error *err);
#endif

/* Which metrics a result's runs allow, for a dry run. */
#ifndef ANALYSIS_SAMPLES_AVAILABLE_METRICS_H
#define ANALYSIS_SAMPLES_AVAILABLE_METRICS_H
#include "daemon/store/db.h"

/* names is {BENCHMARK: {AGENT: runs read}}, as logged. Call it inside a transaction. Returns a new
 * [{agent, benchmark, details, runs_read, tasks, runs, components, metrics: [NAME], unmeasured}].
 */
json_t *available_metrics_describe(PGconn *db, const json_t *names, struct error *err);
#endif

/* The published figures at one moment, as JSON documents. A stored snapshot holds a read-only
 * transaction open on its connection until it is freed, so its parts always agree. It belongs to
 * one thread. Accessors that take `err` return a new reference, or NULL on failure.
 *
 * An ESTIMATE is {value, low, high, se, tasks}; an end or se that is not finite is null. */
#ifndef ANALYSIS_SNAPSHOT_SNAPSHOT_H
#define ANALYSIS_SNAPSHOT_SNAPSHOT_H
#include "daemon/analysis/scope.h"

struct snapshot;

/* The latest stored one; refresh first. */
struct snapshot *snapshot_open(PGconn *db, struct error *err);
/* One computed in memory for this scope and never stored: its `snapshot` is null, and it has no
 * history. Call refresh_samples() first. */
struct snapshot *snapshot_preview(PGconn *db, const struct scope *scope, struct error *err);
void snapshot_free(struct snapshot *snapshot);

/* When it was read, as g_get_real_time(): one read later is at least as new. */
int64_t snapshot_read_at(const struct snapshot *snapshot);

/* index.json (schema/index.schema.json), borrowed. The public one lacks the hidden benchmarks. */
json_t *snapshot_index(const struct snapshot *snapshot);
json_t *snapshot_public_index(const struct snapshot *snapshot);

/* Text that changes whenever a document of the benchmark does, apart from thinned history, even
 * from one database to another. NULL in a preview. */
const char *snapshot_benchmark_version(const struct snapshot *snapshot, const char *benchmark);

/* {"pairs": [{a, b, tasks, components, verdict, withheld?,
 *             metrics: {NAME: {difference, low, high, se, tasks, a, b, verdict}}}],
 *  "surely_better": {AGENT: [agents that it surely beats]}}
 * Differences are b minus a, for the headline metrics. Each pair occurs once, with `a` the one
 * placed higher: all pairs of the first 20 agents, and every pair with an always_compare agent. */
json_t *snapshot_comparisons(struct snapshot *snapshot, const char *benchmark, struct error *err);

/* {"runs_by_condition": {CONDITION: {total, graded, error, excluded}},
 *  "slices": [{kind, name, value, tasks, runs, components?, metrics: {NAME: ESTIMATE}}],
 *  "constraints": [{name, runs, rate: ESTIMATE|null, rate_all: ESTIMATE|null,
 *                   by_severity: {low, medium, high, critical}}],
 *  "left_out": {tag_values, variants, constraints},
 *  "calibration_bins": [{from, to, runs, share, confidence, accuracy: ESTIMATE}], the filled ones
 *  "risk_curve": [{confidence, coverage, risk, low, high}]} */
json_t *snapshot_detail(struct snapshot *snapshot, const char *benchmark, const char *agent,
                        struct error *err);

/* [{task, group?, runs, successes, errors, excluded, judged, violating, mean_score?,
 *   mean_confidence?, mean_cost_usd?, mean_seconds?, outcome_consistency?,
 *   trajectory_distribution?, trajectory_sequence?, resource_consistency?,
 *   fault_runs?, fault_successes?, environment_runs?..., prompt_runs?...}], as struct task_stats */
json_t *snapshot_task_stats(struct snapshot *snapshot, const char *benchmark, const char *agent,
                            struct error *err);

/* As run_overview.h describes, with each of `sources` also given name (without its directory),
 * format, digest and received_at. It covers tasks that the method excludes too. */
json_t *snapshot_run_overview(struct snapshot *snapshot, const char *benchmark, const char *agent,
                              struct error *err);

/* {AGENT: [{snapshot, at, tasks, runs, components, method, adjustments,
 *           metrics: {NAME: {value, low, high}}}]}
 * Oldest first; a point for each kept snapshot in which the result changed; headline metrics. */
json_t *snapshot_history(struct snapshot *snapshot, const char *benchmark, struct error *err);
#endif

/* One benchmark's agents with the method in force: all that metrics/ needs to assess, rank, compare
 * and plan. Once loaded it is only read, so any number of threads may use it. */
#ifndef ANALYSIS_SAMPLES_BENCHMARK_SAMPLES_H
#define ANALYSIS_SAMPLES_BENCHMARK_SAMPLES_H
#include "daemon/analysis/scope.h"
#include "metrics/bootstrap/bootstrap.h"
#include "metrics/sample/sample.h"

struct sampled_agent {
    char *name;
    json_t *details;    /* model, provider, released... */
    char *digest;       /* of its sample and run overview */
    char *run_overview; /* JSON text; see run_overview.h */
};

struct benchmark_samples {
    char *benchmark;
    size_t count;                  /* of agents with a run in scope; may be 0 */
    struct sampled_agent *agents;  /* by name */
    const struct sample **samples; /* in the same order */
    struct method method;
    struct bootstrap *bootstrap;
    /* {name, hidden, resources, resources_pinned, weights, excluded_tasks, adjustments}.
     * `adjustments` are sentences to show wherever the benchmark's numbers are. */
    json_t *description;
    char *key;        /* of the stored samples and settings that it was loaded from, or NULL */
    json_t *settings; /* {method, benchmark}: the stored sections that apply */
    struct benchmark_method *configured; /* owns what `method` points to */
};

/* Call it inside a transaction. Without a filter it reads the stored samples, so refresh first. */
struct benchmark_samples *benchmark_samples_load(PGconn *db, const char *benchmark,
                                                 const struct scope *scope, struct error *err);
void benchmark_samples_free(struct benchmark_samples *loaded);

/* The agent's place in `agents`, or false. */
bool benchmark_samples_find(const struct benchmark_samples *loaded, const char *agent,
                            size_t *place);

/* By the agent's details, which `relix simulate` marks. */
static inline bool agent_is_simulated(const json_t *details)
{
    return json_says(details, "scaffold", "simulated");
}
#endif

/* One benchmark's agents with the method in force: all that metrics/ needs to assess, rank, compare
 * and plan. Once loaded it is only read, so any number of threads may use it. */
#ifndef ANALYSIS_SAMPLES_BENCHMARK_SAMPLES_H
#define ANALYSIS_SAMPLES_BENCHMARK_SAMPLES_H
#include "daemon/analysis/figures/index.h"
#include "daemon/analysis/scope.h"
#include "metrics/bootstrap/bootstrap.h"
#include "metrics/compare/shared_method.h"

struct sampled_agent {
    const char *name;
    struct agent_details details;
    const char *digest;               /* of its sample and the next two */
    GBytes *run_overview, *diagnosis; /* encoded */
};

struct benchmark_samples {
    const char *benchmark;
    size_t count;                  /* of agents with a run in scope; may be 0 */
    struct sampled_agent *agents;  /* by name */
    const struct sample **samples; /* in the same order */
    struct method method;
    struct bootstrap *bootstrap;
    struct benchmark description; /* what the settings and the filter say; it has no results */
    const json_t *tasks;          /* the names within the filter's days; NULL without any */
    size_t untimed_runs;          /* that the filter left out for having no time or date */
    const char *window;           /* the adjustment that states the window, or NULL without one */
    const char *key;              /* of the stored samples and settings, or NULL under a filter */
    const char *method_section;   /* the stored one, as JSON text */
    struct benchmark_method *configured; /* with `shared`, it owns what `method` points to */
    struct shared_method *shared;
    struct arena *arena;
};

/* Call it inside a transaction. Without a filter it reads the stored samples, so refresh first. */
struct benchmark_samples *benchmark_samples_load(PGconn *db, const char *benchmark,
                                                 const struct scope *scope, struct error *err);
void benchmark_samples_free(struct benchmark_samples *loaded);

/* The agent's place in `agents`, or false. */
bool benchmark_samples_find(const struct benchmark_samples *loaded, const char *agent,
                            size_t *place);
#endif

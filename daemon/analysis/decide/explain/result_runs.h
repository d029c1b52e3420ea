/* One result's runs, reduced to what `relix explain` shows. It belongs to one thread. */
#ifndef ANALYSIS_DECIDE_RESULT_RUNS_H
#define ANALYSIS_DECIDE_RESULT_RUNS_H
#include "daemon/analysis/decide/explain/contrast.h"
#include "daemon/store/runs.h"

/* A failure is confident from here up. */
#define CONFIDENT 0.8

/* Where a run can be found, and how it ended. Text belongs to the result, and may be NULL. */
struct run_note {
    const char *task, *id, *batch, *variant, *reason;
    int64_t trial;
    enum condition condition;
    enum run_status status;
    bool success;
    double confidence;
    struct run_origin origin;
    const char *source; /* the name of origin.source_id; set for the runs that are shown */
};

/* What a run's trace lists: its actions, the kinds of things that the proxy injected into it, or
 * its variant. */
enum trace_kind { TRACE_ACTIONS, TRACE_INJECTED, TRACE_VARIANT };
enum { TRACE_KIND_COUNT = TRACE_VARIANT + 1 };

struct traced_run {
    struct run_note note;
    bool has_actions;
    struct trace traces[TRACE_KIND_COUNT];
};

/* The graded and error runs of a task under one condition. */
struct task_runs {
    const char *name;
    GArray *runs; /* of struct traced_run, by trial */
    size_t successes;
};

/* A new array of the traces that can be compared. A crashed run's actions stop wherever it crashed,
 * so what they lack says nothing of the agent. */
GPtrArray *task_runs_traces(const struct task_runs *task, enum trace_kind kind);

/* A confident failure or a violation, in any condition. */
struct finding {
    struct run_note note;
    double weight;                             /* the confidence, or the severity */
    const char *constraint, *level, *evidence; /* of a violation */
};

struct findings {
    GArray *worst; /* of struct finding, worst first */
    size_t count;  /* of all, kept or not */
};

struct result_runs {
    GHashTable *tasks[CONDITION_COUNT]; /* name to struct task_runs */
    struct findings confident_failures, violations;
    size_t runs_with_confidence, judged_runs;
    GStringChunk *text;
};

/* Leaves out excluded and pending runs, and the NULL-ended `excluded_tasks`, which may be NULL.
 * Keeps the worst `most_findings` of each kind. */
struct result_runs *result_runs_read(PGconn *db, const struct run_query *query,
                                     const char *const *excluded_tasks, size_t most_findings,
                                     struct error *err);
void result_runs_free(struct result_runs *result);
#endif

/* One or two agents on one benchmark, loaded for a decision. It belongs to one thread. */
#ifndef ANALYSIS_DECIDE_DECISION_INPUT_H
#define ANALYSIS_DECIDE_DECISION_INPUT_H
#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/samples/benchmark_samples.h"
#include "metrics/compare/board.h"
#include "metrics/measure/assess.h"

struct subject {
    const char *name;            /* AGENT, or AGENT@BUILD */
    const char *build;           /* the build or version that was named, or NULL */
    struct run_query query;      /* gives its runs */
    size_t place;                /* on the board */
    const struct sample *sample; /* empty when no run is in scope */
    struct assessment *assessment;
    const char *unranked; /* NULL when it has a rank */
    bool simulated;
    struct filtered_counts counts; /* only under a filter */
};

struct decision_input {
    PGconn *db;
    const struct scope *scope;
    const char *benchmark;
    const struct method *method;
    GPtrArray *adjustments; /* sentences to show before any number */
    struct benchmark_samples *loaded;
    struct arena *arena;
    GPtrArray *own_samples; /* those of the subjects that `loaded` does not hold */
    struct shared_method *shared;
    struct board *board; /* of the subjects alone */
    struct subject subjects[2];
    size_t subject_count;
};

/* It borrows the scope. Refresh the benchmark's samples first, and call it inside a transaction. */
struct decision_input *decision_input_open(PGconn *db, const struct named_runs *named,
                                           const struct scope *scope, struct error *err);
void decision_input_free(struct decision_input *input);

/* Another board of the subjects, in the same places, for the caller to free. */
struct board *decision_input_new_board(const struct decision_input *input,
                                       struct bootstrap *bootstrap);

/* Fails, saying why, if a subject has no run in scope. */
bool decision_input_needs_runs(const struct decision_input *input, struct error *err) MUST_CHECK;

/* "keeps 3 of the 8 runs of a": what the filter did to the subject. The caller frees it. */
char *decision_input_filter_effect(const struct decision_input *input,
                                   const struct subject *subject);
#endif

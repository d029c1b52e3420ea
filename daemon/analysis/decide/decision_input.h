/* One or two agents on one benchmark, loaded for a decision. It belongs to one thread, and is used
 * inside the transaction that opened it. */
#ifndef ANALYSIS_DECIDE_DECISION_INPUT_H
#define ANALYSIS_DECIDE_DECISION_INPUT_H
#include "daemon/analysis/benchmark_samples.h"
#include "metrics/compare/board.h"
#include "metrics/measure/assess.h"

struct subject {
    const char *name;
    size_t place;                /* on the board */
    const struct sample *sample; /* empty when no run is in scope */
    struct assessment *assessment;
    const char *unranked; /* NULL when it has a rank */
    bool simulated;
    json_t *filtered; /* {runs, untimed} before the filter; NULL without one */
};

struct decision_input {
    PGconn *db;
    const struct scope *scope;
    struct benchmark_samples *loaded;
    struct sample *empty;
    struct board *board;
    struct subject subjects[2];
    size_t subject_count;
};

/* Takes names that names_benchmark() has passed, and borrows them and the scope. Refresh the
 * benchmark's samples first. */
struct decision_input *decision_input_open(PGconn *db, const char *benchmark,
                                           const char *const *agents, const struct scope *scope,
                                           struct error *err);
void decision_input_free(struct decision_input *input);

/* Fails, saying why, if a subject has no run in scope. */
bool decision_input_needs_runs(const struct decision_input *input, struct error *err) MUST_CHECK;

/* Adds what every decision's document ends with: {benchmark, method, filter, adjustments, notes,
 * results: [{agent, simulated, tasks, runs, components, partial, unranked}]}. */
void decision_input_describe(const struct decision_input *input, json_t *document);

/* Adds a sentence to the document's notes, unless it is there already. */
void note(json_t *document, const char *format, ...) PRINTF_LIKE(2);

#endif

/* A stored run, read once for the terminal, the JSON and the site's pages. */
#ifndef ANALYSIS_SHOW_SHOWN_RUN_H
#define ANALYSIS_SHOW_SHOWN_RUN_H
#include "daemon/analysis/show/entries.h"
#include "daemon/store/runs.h"

/* Absent text is NULL and an absent number NAN, as in struct run. */
struct shown_run {
    struct run_key key;
    const char *agent, *benchmark, *task, *batch, *variant;
    int64_t trial;
    enum condition condition;
    const char *outcome, *reason;
    double score, confidence;
    const struct resource *resources; /* without the counts of what was injected */
    size_t resource_count;
    const struct violation *violations;
    size_t violation_count;

    bool has_actions, has_messages;
    struct entries actions, messages;
    const char *const *injected; /* a line for each thing that the proxy injected, or each kind */
    const char *grader_notes;    /* without those lines; never NULL */

    /* The rest is for the store's own users, and only shown_run_load() sets it. */
    const json_t *record; /* the run record, with its transcript */
    const char *source;
    int64_t line;
    const json_t *reading_options; /* of the source */
    const json_t *annotations;     /* an array of those that are not retracted, oldest first */
};

/* A copy of a run that is being visited, in the arena. */
struct shown_run *shown_run_make(const struct run *run, struct run_origin origin,
                                 struct arena *arena);

/* The run that has this key, in its current version. Call it inside a transaction. */
struct shown_run *shown_run_load(PGconn *db, const char *key, struct arena *arena,
                                 struct error *err);

/* Its messages and calls or, without a transcript, its actions. */
static inline struct entries shown_run_entries(const struct shown_run *run)
{
    return run->has_messages ? run->messages : run->actions;
}

/* "trial 2, batch monday, under fault (slow)"; empty when it has none of them. The caller frees it.
 */
char *shown_run_spell_place(const struct shown_run *run);
#endif

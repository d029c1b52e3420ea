/* From a task and a trial to the keys of the runs that fit. Call it inside a transaction. */
#ifndef ANALYSIS_SHOW_FIND_H
#define ANALYSIS_SHOW_FIND_H
#include "daemon/analysis/decide/names.h"
#include "daemon/analysis/show/shown_run.h"

struct wanted_run {
    const char *benchmark;
    struct agent_name agent;
    const char *task;
    int64_t trial;                /* RUN_NO_TRIAL for any */
    const char *condition;        /* NULL for baseline or, where no run is at baseline, any */
    const struct shown_run *like; /* a run whose batch and variant it shares; may be NULL */
};

/* A new array of struct shown_run without transcripts, by trial. Fails if there is none. */
GPtrArray *runs_find(PGconn *db, const struct wanted_run *wanted, struct arena *arena,
                     struct error *err);
#endif

/* The steps of commit_write, in their order, and what they share. Each counts into the sources. */
#ifndef STORE_INGEST_COMMIT_STEPS_H
#define STORE_INGEST_COMMIT_STEPS_H
#include "daemon/store/db.h"
#include "daemon/store/ingest/run_buffer.h"

/* A row of relix_store.results that this transaction has locked, as it is to become. */
struct locked_result {
    int32_t id;
    int64_t arrivals, format1_arrivals, details_id;
    const char *model;
    bool changed;
    bool has_task_dates;                   /* among its new versions */
    const struct buffered_source *checked; /* the last that was looked at for shared trials */
};

/* The transcript of a run, and the version that it belongs to. */
struct new_transcript {
    const struct buffered_run *run;
    int64_t arrival;
    bool replace;
};

struct commit {
    PGconn *db;
    struct run_buffer *const *buffers;
    size_t count;

    GPtrArray *sources;              /* of all the buffers */
    GPtrArray *results;              /* struct locked_result, one to each pair of names */
    json_t *opened;                  /* what open_ingest returned, which the results point into */
    const json_t *retracted_batches; /* names, among those of the buffers */

    json_t *done;         /* the argument of close_ingest */
    json_t *unsettled;    /* new versions that may not be current */
    json_t *first_trials; /* new runs to look at for shared trials */
    GArray *transcripts;  /* struct new_transcript */
};

/* Of each run that has a former one, leaves out the one that is not to be stored. */
bool commit_choose_former_runs(struct commit *commit, struct error *err) MUST_CHECK;
/* Takes the locks, and numbers the sources. */
bool commit_open(struct commit *commit, struct error *err) MUST_CHECK;
/* Writes the new versions, and notes what the later steps have to do. */
bool commit_copy_runs(struct commit *commit, struct error *err) MUST_CHECK;
bool commit_add_transcripts(struct commit *commit, struct error *err) MUST_CHECK;
/* Settles the new versions, once their sources are recorded, and finds what to warn of. */
bool commit_settle(struct commit *commit, struct error *err) MUST_CHECK;

/* The counts of the commit's source that has this id. */
struct ingest_counts *commit_counts_of(const struct commit *commit, int64_t source_id);
#endif

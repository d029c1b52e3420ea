/* Reads back the runs that count. Call these inside a transaction. */
#ifndef STORE_RUNS_H
#define STORE_RUNS_H
#include "daemon/base/digest.h"
#include "daemon/store/db.h"
#include "metrics/run.h"

/* NULL members let every run pass. Under either time, a run with no finished_at is left out. */
struct run_filter {
    const char *since, *until; /* ISO 8601 with a zone; from `since` up to but without `until` */
    const char *batch;
    /* The first and last day on which a task may have been released. A query does not look at them:
     * give it the tasks of runs_tasks_in_window(). */
    const char *tasks_since, *tasks_until;
};
bool run_filter_is_set(const struct run_filter *filter);
/* The fields without which a run cannot pass, such as "finished_at"; NULL when there is none. */
const char *run_filter_needs(const struct run_filter *filter);

/* Some of one result's builds. NULL members let every run pass. */
struct run_choice {
    const char *const *builds; /* their names, ended by NULL */
    const char *version;
    const char *from; /* as `since`, but a run with no finished_at goes by when it was received */
};
/* The names as the JSON array that queries take, or NULL. The caller frees it. */
char *run_choice_builds(const struct run_choice *choice);

struct run_query {
    const char *benchmark, *agent; /* as published, after aliases */
    struct run_filter filter;
    const json_t *tasks; /* an array of names; NULL for all */
    /* Give each run its own agent_details under those of `relix agent set`, and visit the runs in
     * the order in which they arrived. */
    bool details;
    bool transcripts; /* give each run its transcript, if one is stored */
    bool only_stored; /* leave out the runs of unlisted.h */
    bool as_logged;   /* leave out what annotations say */
    struct run_choice choice;
    const json_t *keys; /* an array of the run_keys of some runs of `tasks`; NULL for all */
    /* As `transcripts`, but where a transcript's signs are stored, they come in its place. */
    bool signs;
    bool names_builds; /* give each run the name of its build */
};

struct run_origin {
    int64_t source_id, line;
    int32_t result_id; /* with the task and the identity, what the store knows the run by */
    struct digest identity;
    const char *build; /* only under names_builds; it lives as long as the run */
    int64_t arrival;   /* of its version */
};

/* The name by which views and commands know a run. It is empty for a run of unlisted.h, which is
 * not stored. */
struct run_key {
    char text[48];
};
struct run_key run_key_of(struct run_origin origin);

/* The run lives for the call alone. The connection is busy meanwhile. */
typedef void run_visitor(const struct run *run, struct run_origin origin, void *context);

/* Visits one result's runs, holding only one in memory. */
bool runs_each(PGconn *db, const struct run_query *query, run_visitor *visit, void *context,
               struct error *err) MUST_CHECK;

/* Every result with a stored run, sorted by benchmark and agent: [{benchmark, agent, details}].
 * Some may have no run that counts. A NULL benchmark means all. */
json_t *runs_results(PGconn *db, const char *benchmark, struct error *err);

/* A new array of the benchmark's tasks that were released within the filter's days. */
json_t *runs_tasks_in_window(PGconn *db, const char *benchmark, const struct run_filter *filter,
                             struct error *err);

struct filtered_counts {
    size_t stored;  /* before the filter */
    size_t untimed; /* of the filter's batch, that lack what run_filter_needs() names */
};
/* Of the query's agent or, where that is NULL, of its whole benchmark. */
bool runs_count_filtered(PGconn *db, const struct run_query *query, struct filtered_counts *counts,
                         struct error *err) MUST_CHECK;
#endif

/* What a judge asks of the store: which runs there are, what it has made of them so far, and a
 * claim on those that it takes up. */
#ifndef STORE_ANNOTATIONS_JUDGING_H
#define STORE_ANNOTATIONS_JUDGING_H
#include "daemon/store/annotations/annotations.h"
#include "daemon/store/runs.h"

struct judged_result {
    int64_t id, arrivals;
    char *agent, *benchmark, *model; /* the model is NULL when no log names one */
    bool is_grader, is_withdrawn;    /* the judge, on this result */
};

/* An array of struct judged_result, for the caller to unref. A NULL agent or benchmark is any.
 * Call it inside a transaction. */
GArray *judging_results(PGconn *db, const char *judge, const char *agent, const char *benchmark,
                        struct error *err);

struct judging_query {
    int64_t result_id;
    const char *judge, *version;
    int64_t after_arrival;
    struct run_filter filter;
    struct run_choice choice;    /* its builds and version */
    const char *task, *identity; /* of the only run to visit, or NULL */
    bool transcripts;
};

struct judged_run {
    struct run_address address;
    int64_t arrival;
    bool is_pending, has_confidence; /* in the log */
    const char *const *actions;      /* NULL when they are not logged */
    size_t action_count;
    bool has_transcript;
    const char *transcript; /* when it was asked for, and the judge's answer does not stand */

    /* Of this version of the judge, on this version of the run: */
    int64_t attempts;
    bool stands;   /* it has answered, and no other version has since */
    bool may_pass; /* it only failed to get an answer, and not lately */
    /* Its answer as annotation_fields gives it, if that does not stand or does not count. */
    const char *idle_answer;
};

/* The run lives for the call alone, and the connection is busy meanwhile. */
typedef bool judged_run_visitor(const struct judged_run *run, void *context, struct error *err);

/* Visits the runs that are not excluded. Call it inside a transaction. When the visitor returns
 * false, so does this, and the connection is of no further use. */
bool judging_each(PGconn *db, const struct judging_query *query, judged_run_visitor *visit,
                  void *context, struct error *err) MUST_CHECK;

/* The row for a judge's word on a run. Takes over `fields`. */
json_t *judging_row(const struct judged_run *run, int64_t annotator_id, json_t *fields);

/* Claims the whole result until the transaction ends, unless another process has. */
bool judging_claim_result(PGconn *db, const struct judging_query *query, bool *claimed,
                          struct error *err) MUST_CHECK;

/* Claims on single runs last until they are released or their owner's connection ends. That
 * connection can do nothing else. */
struct judging_claims {
    int64_t annotator_id, owner;
};
bool judging_become_owner(PGconn *idle, struct judging_claims *claims,
                          struct error *err) MUST_CHECK;
bool judging_claim(PGconn *db, struct judging_claims claims, struct run_address run, bool *claimed,
                   struct error *err) MUST_CHECK;
bool judging_release(PGconn *db, struct judging_claims claims, struct run_address run,
                     struct error *err) MUST_CHECK;

/* In dollars, over the last 24 hours and all processes. */
bool judging_spent_today(PGconn *db, const char *judge, double *spent,
                         struct error *err) MUST_CHECK;
#endif

#include "daemon/store/annotations/judging.h"

#include "daemon/store/each_row.h"
#include "daemon/store/wire.h"
#include "embedded.h"

enum run_column {
    TASK,
    IDENTITY,
    ARRIVAL,
    IS_PENDING,
    HAS_CONFIDENCE,
    ACTIONS,
    HAS_TRANSCRIPT,
    ATTEMPTS,
    STANDS,
    IDLE_ANSWER,
    MAY_PASS,
    TRANSCRIPT,
};

static void clear_result(void *element)
{
    struct judged_result *result = element;
    g_free(result->agent);
    g_free(result->benchmark);
    g_free(result->model);
}

GArray *judging_results(PGconn *db, const char *judge, const char *agent, const char *benchmark,
                        struct error *err)
{
    g_autoptr(PGresult) rows =
        db_query_binary(db, sql_judge_results, DB_ARGS(judge, agent, benchmark), NULL, err);
    if (!rows)
        return NULL;

    GArray *results = g_array_new(FALSE, FALSE, sizeof(struct judged_result));
    g_array_set_clear_func(results, clear_result);
    for (int row = 0; row < PQntuples(rows); row++) {
        struct judged_result result = {
            .id = wire_integer(rows, row, 0, 0),
            .agent = g_strdup(wire_text(rows, row, 1)),
            .benchmark = g_strdup(wire_text(rows, row, 2)),
            .model = g_strdup(wire_text(rows, row, 3)),
            .arrivals = wire_integer(rows, row, 4, 0),
            .is_grader = wire_integer(rows, row, 5, false),
            .is_withdrawn = wire_integer(rows, row, 6, false),
        };
        g_array_append_val(results, result);
    }
    return results;
}

static struct judged_run decode_run(const PGresult *row, int64_t result_id, GPtrArray *actions)
{
    struct wire_array names = wire_array(row, 0, ACTIONS);

    g_ptr_array_set_size(actions, 0);
    for (size_t i = 0; i < names.count; i++)
        g_ptr_array_add(actions, (char *)wire_next_text(&names));
    return (struct judged_run){
        .address = {result_id, wire_text(row, 0, TASK), wire_text(row, 0, IDENTITY)},
        .arrival = wire_integer(row, 0, ARRIVAL, 0),
        .is_pending = wire_integer(row, 0, IS_PENDING, false),
        .has_confidence = wire_integer(row, 0, HAS_CONFIDENCE, false),
        .actions = PQgetisnull(row, 0, ACTIONS) ? NULL : (const char *const *)actions->pdata,
        .action_count = actions->len,
        .has_transcript = wire_integer(row, 0, HAS_TRANSCRIPT, false),
        .transcript = wire_text(row, 0, TRANSCRIPT),
        .attempts = wire_integer(row, 0, ATTEMPTS, 0),
        .stands = wire_integer(row, 0, STANDS, false),
        .may_pass = wire_integer(row, 0, MAY_PASS, false),
        .idle_answer = wire_text(row, 0, IDLE_ANSWER),
    };
}

struct visit {
    int64_t result_id;
    GPtrArray *actions;
    judged_run_visitor *visitor;
    void *context;
};

static bool take_row(const PGresult *row, void *context, struct error *err)
{
    const struct visit *visit = context;
    struct judged_run run = decode_run(row, visit->result_id, visit->actions);
    return visit->visitor(&run, visit->context, err);
}

bool judging_each(PGconn *db, const struct judging_query *query, judged_run_visitor *visit,
                  void *context, struct error *err)
{
    g_autoptr(GPtrArray) actions = g_ptr_array_sized_new(1);
    g_autofree char *builds = run_choice_builds(&query->choice);
    const struct run_filter *filter = &query->filter;

    return db_run(db, sql_store_prefer_indexes, DB_NO_ARGS, err) &&
           db_each_row(db, sql_judge_runs,
                       DB_ARGS(DB_INTEGER(query->result_id), query->judge, query->version,
                               DB_INTEGER(query->after_arrival), filter->since, filter->until,
                               filter->batch, query->task, query->identity,
                               query->transcripts ? "true" : "false", builds,
                               query->choice.version),
                       take_row, &(struct visit){query->result_id, actions, visit, context}, err);
}

json_t *judging_row(const struct judged_run *run, int64_t annotator_id, json_t *fields)
{
    json_t *row = annotation_row(run->address, annotator_id, fields);
    json_object_set_new(row, "run_arrival", json_integer(run->arrival));
    json_object_set_new(row, "saw_transcript", json_boolean(run->has_transcript));
    return row;
}

bool judging_claim_result(PGconn *db, const struct judging_query *query, bool *claimed,
                          struct error *err)
{
    g_autoptr(PGresult) row = db_query_binary(
        db, sql_judge_claim_result, DB_ARGS(query->judge, DB_INTEGER(query->result_id)), NULL, err);
    *claimed = row && wire_integer(row, 0, 0, false);
    return row != NULL;
}

bool judging_become_owner(PGconn *idle, struct judging_claims *claims, struct error *err)
{
    g_autoptr(PGresult) row =
        db_begin(idle, err) ? db_query(idle, sql_judge_become_owner, DB_NO_ARGS, err) : NULL;
    if (row)
        claims->owner = db_integer(row, 0, 0);
    return row != NULL;
}

bool judging_claim(PGconn *db, struct judging_claims claims, struct run_address run, bool *claimed,
                   struct error *err)
{
    g_autoptr(PGresult) rows =
        db_query(db, sql_judge_claim,
                 DB_ARGS(DB_INTEGER(claims.annotator_id), DB_INTEGER(run.result_id), run.identity,
                         DB_INTEGER(claims.owner)),
                 err);
    *claimed = rows && PQntuples(rows) > 0;
    return rows != NULL;
}

bool judging_release(PGconn *db, struct judging_claims claims, struct run_address run,
                     struct error *err)
{
    return db_run(db, sql_judge_release,
                  DB_ARGS(DB_INTEGER(claims.annotator_id), DB_INTEGER(run.result_id), run.identity),
                  err);
}

bool judging_spent_today(PGconn *db, const char *judge, double *spent, struct error *err)
{
    g_autoptr(PGresult) row = db_query_binary(db, sql_judge_spent_today, DB_ARGS(judge), NULL, err);
    if (row)
        *spent = wire_float8(row, 0, 0);
    return row != NULL;
}

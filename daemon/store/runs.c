#include "daemon/store/runs.h"

#include "daemon/store/row.h"
#include "embedded.h"

enum { SOURCE_COLUMN = ROW_COLUMNS, LINE_COLUMN };

bool run_filter_is_set(const struct run_filter *filter)
{
    return filter->since || filter->until || filter->batch;
}

/* A failure to send shows when the results are read. */
static void send_query(PGconn *db, const struct run_query *query)
{
    g_autofree char *tasks = query->tasks ? json_to_text(query->tasks) : NULL;
    struct db_args args = DB_ARGS(query->benchmark, query->agent, query->filter.since,
                                  query->filter.until, query->filter.batch, tasks);

    PQsendQueryParams(db, sql_store_each_run, args.count, NULL, args.values, NULL, NULL, 1);
    PQsetSingleRowMode(db);
}

bool runs_each(PGconn *db, const struct run_query *query, run_visitor *visit, void *context,
               struct error *err)
{
    if (!db_run(db, sql_store_prefer_indexes, DB_NO_ARGS, err))
        return false;
    struct run run = {.agent = query->agent, .benchmark = query->benchmark};
    struct row_lists lists = row_lists_new();
    PGresult *row;

    send_query(db, query);
    while (PQresultStatus(row = PQgetResult(db)) == PGRES_SINGLE_TUPLE) {
        struct run_origin origin = {wire_integer(row, 0, SOURCE_COLUMN, 0),
                                    wire_integer(row, 0, LINE_COLUMN, 0)};
        row_decode(row, 0, &lists, &run);
        visit(&run, origin, context);
        PQclear(row);
    }
    row_lists_clear(&lists);

    g_autoptr(PGresult) end = db_checked(db, row, err);
    struct error after_failure;
    return db_await(db, end ? err : &after_failure) && end &&
           db_run(db, sql_store_prefer_nothing, DB_NO_ARGS, err);
}

json_t *runs_results(PGconn *db, const char *benchmark, struct error *err)
{
    return db_json(db, sql_store_list_results, DB_ARGS(benchmark), err);
}

bool runs_count_untimed(PGconn *db, const char *benchmark, const struct run_filter *filter,
                        int64_t *count, struct error *err)
{
    g_autoptr(PGresult) counted =
        db_query(db, sql_store_count_untimed, DB_ARGS(benchmark, filter->batch), err);
    if (counted)
        *count = db_integer(counted, 0, 0);
    return counted != NULL;
}

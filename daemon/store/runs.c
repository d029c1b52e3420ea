#include "daemon/store/runs.h"

#include <string.h>

#include "daemon/store/annotations/labellings.h"
#include "daemon/store/row.h"
#include "daemon/store/unlisted.h"
#include "embedded.h"

/* The columns of each_run.sql. */
enum {
    SOURCE_ID,
    LINE,
    RESULT_ID,
    IDENTITY,
    ARRIVAL,
    CREDITS,
    DETAILS,
    TRANSCRIPT,
    BUILD,
    FIRST_RUN_COLUMN
};

bool run_filter_is_set(const struct run_filter *filter)
{
    return filter->batch || run_filter_needs(filter);
}

const char *run_filter_needs(const struct run_filter *filter)
{
    bool has_times = filter->since || filter->until;

    if (filter->tasks_since || filter->tasks_until)
        return has_times ? "finished_at or no task_released" : "task_released";
    return has_times ? "finished_at" : NULL;
}

char *run_choice_builds(const struct run_choice *choice)
{
    json_auto_t *names = choice->builds ? json_texts(choice->builds) : NULL;
    return names ? json_to_text(names) : NULL;
}

struct run_key run_key_of(struct run_origin origin)
{
    g_autofree char *digits = digest_to_text(origin.identity);
    struct run_key key = {0};

    if (digits[strspn(digits, "0")])
        snprintf(key.text, sizeof key.text, "%d-%.8s-%.4s-%.4s-%.4s-%.12s", origin.result_id,
                 digits, digits + 8, digits + 12, digits + 16, digits + 20);
    return key;
}

/* A failure to send shows when the results are read. */
static void send_query(PGconn *db, const struct run_query *query, bool is_annotated)
{
    g_autofree char *tasks = query->tasks ? json_to_text(query->tasks) : NULL;
    g_autofree char *keys = query->keys ? json_to_text(query->keys) : NULL;
    g_autofree char *builds = run_choice_builds(&query->choice);
    struct db_args args =
        DB_ARGS(query->benchmark, query->agent, query->filter.since, query->filter.until,
                query->filter.batch, tasks, query->details ? "true" : "false",
                query->transcripts ? "true" : "false", builds, query->choice.version,
                query->choice.from, keys, query->signs ? "true" : "false");
    g_autoptr(GString) statement = g_string_new(sql_store_each_run);

    g_string_replace(statement, ":runs", is_annotated ? "counted_runs" : "unannotated_runs", 0);
    g_autofree char *sql = row_name_columns(statement->str);
    PQsendQueryParams(db, sql, args.count, NULL, args.values, NULL, NULL, 1);
    PQsetSingleRowMode(db);
}

static struct run_origin origin_of(const PGresult *row)
{
    struct run_origin origin = {wire_integer(row, 0, SOURCE_ID, 0), wire_integer(row, 0, LINE, 0),
                                (int32_t)wire_integer(row, 0, RESULT_ID, 0)};
    memcpy(&origin.identity, PQgetvalue(row, 0, IDENTITY), sizeof origin.identity);
    origin.build = wire_text(row, 0, BUILD);
    origin.arrival = wire_integer(row, 0, ARRIVAL, 0);
    return origin;
}

static bool visit_stored(PGconn *db, const struct run_query *query, struct listings *listings,
                         run_visitor *visit, void *context, struct error *err)
{
    struct credit_names names = {0};
    struct labellings labellings = {0};

    if (!db_run(db, sql_store_prefer_indexes, DB_NO_ARGS, err) ||
        (!query->as_logged && !credit_names_load(&names, db, query->benchmark, query->agent, err)))
        return false;
    if (names.annotators && !query->keys &&
        !labellings_load(&labellings, db, query->benchmark, query->agent, err)) {
        credit_names_clear(&names);
        return false;
    }
    struct run run = {.agent = query->agent, .benchmark = query->benchmark};
    struct row_lists *lists = row_lists_new();
    PGresult *row;

    send_query(db, query, names.annotators);
    while (PQresultStatus(row = PQgetResult(db)) == PGRES_SINGLE_TUPLE) {
        row_decode(row, FIRST_RUN_COLUMN, lists, &run);
        run.agent_details = wire_text(row, 0, DETAILS);
        run.transcript = wire_text(row, 0, TRANSCRIPT);
        if (names.annotators)
            credit_names_decode(&names, wire_array(row, 0, CREDITS), &run);
        if (labellings.found)
            labellings_apply(&labellings, origin_of(row), &names, &run);
        if (run.task_count && !query->only_stored)
            listings_add(listings, &run, origin_of(row));
        visit(&run, origin_of(row), context);
        PQclear(row);
    }
    row_lists_free(lists);
    labellings_clear(&labellings);
    credit_names_clear(&names);

    g_autoptr(PGresult) end = db_checked(db, row, err);
    struct error after_failure;
    return db_await(db, end ? err : &after_failure) && end &&
           db_run(db, sql_store_prefer_nothing, DB_NO_ARGS, err);
}

bool runs_each(PGconn *db, const struct run_query *query, run_visitor *visit, void *context,
               struct error *err)
{
    struct listings listings = {0};
    bool visited = visit_stored(db, query, &listings, visit, context, err) &&
                   listings_visit_unlisted(&listings, db, query, visit, context, err);

    listings_clear(&listings);
    return visited;
}

json_t *runs_results(PGconn *db, const char *benchmark, struct error *err)
{
    return db_json(db, sql_store_list_results, DB_ARGS(benchmark), err);
}

json_t *runs_tasks_in_window(PGconn *db, const char *benchmark, const struct run_filter *filter,
                             struct error *err)
{
    return db_json(db, sql_store_tasks_in_window,
                   DB_ARGS(benchmark, filter->tasks_since, filter->tasks_until), err);
}

bool runs_count_filtered(PGconn *db, const struct run_query *query, struct filtered_counts *counts,
                         struct error *err)
{
    const struct run_filter *filter = &query->filter;
    g_autoptr(PGresult) counted = db_query(db, sql_store_count_filtered,
                                           DB_ARGS(query->benchmark, query->agent, filter->batch,
                                                   filter->since ?: filter->until,
                                                   filter->tasks_since ?: filter->tasks_until),
                                           err);
    if (counted)
        *counts = (struct filtered_counts){db_integer(counted, 0, 0), db_integer(counted, 0, 1)};
    return counted != NULL;
}

#include "daemon/store/runs.h"

#include <string.h>

#include "daemon/store/annotations/labellings.h"
#include "daemon/store/each_row.h"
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

static struct run_origin origin_of(const PGresult *row)
{
    struct run_origin origin = {wire_integer(row, 0, SOURCE_ID, 0), wire_integer(row, 0, LINE, 0),
                                (int32_t)wire_integer(row, 0, RESULT_ID, 0)};
    memcpy(&origin.identity, PQgetvalue(row, 0, IDENTITY), sizeof origin.identity);
    origin.build = wire_text(row, 0, BUILD);
    origin.arrival = wire_integer(row, 0, ARRIVAL, 0);
    return origin;
}

struct reader {
    const struct run_query *query;
    run_visitor *visit;
    void *context;
    struct run run;
    struct row_lists *lists;
    struct credit_names names;
    struct labellings labellings;
    struct listings listings;
};

static bool visit_row(const PGresult *row, void *context, struct error *err)
{
    struct reader *reader = context;
    struct run *run = &reader->run;
    struct run_origin origin = origin_of(row);
    (void)err;

    row_decode(row, FIRST_RUN_COLUMN, reader->lists, run);
    run->agent_details = wire_text(row, 0, DETAILS);
    run->transcript = wire_text(row, 0, TRANSCRIPT);
    if (reader->names.annotators)
        credit_names_decode(&reader->names, wire_array(row, 0, CREDITS), run);
    if (reader->labellings.found)
        labellings_apply(&reader->labellings, origin, &reader->names, run);
    if (run->task_count && !reader->query->only_stored)
        listings_add(&reader->listings, run, origin);
    reader->visit(run, origin, reader->context);
    return true;
}

static bool load_annotators(struct reader *reader, PGconn *db, struct error *err)
{
    const struct run_query *query = reader->query;
    if (query->as_logged)
        return true;
    return credit_names_load(&reader->names, db, query->benchmark, query->agent, err) &&
           (!reader->names.annotators || query->keys ||
            labellings_load(&reader->labellings, db, query->benchmark, query->agent, err));
}

static bool visit_stored(struct reader *reader, PGconn *db, struct error *err)
{
    const struct run_query *query = reader->query;
    g_autofree char *tasks = query->tasks ? json_to_text(query->tasks) : NULL;
    g_autofree char *keys = query->keys ? json_to_text(query->keys) : NULL;
    g_autofree char *builds = run_choice_builds(&query->choice);
    g_autoptr(GString) statement = g_string_new(sql_store_each_run);

    g_string_replace(statement, ":runs",
                     reader->names.annotators ? "counted_runs" : "unannotated_runs", 0);
    g_autofree char *sql = row_name_columns(statement->str);
    return db_each_row(db, sql,
                       DB_ARGS(query->benchmark, query->agent, query->filter.since,
                               query->filter.until, query->filter.batch, tasks,
                               query->details ? "t" : "f", query->transcripts ? "t" : "f", builds,
                               query->choice.version, query->choice.from, keys,
                               query->signs ? "t" : "f", query->names_builds ? "t" : "f"),
                       visit_row, reader, err);
}

bool runs_each(PGconn *db, const struct run_query *query, run_visitor *visit, void *context,
               struct error *err)
{
    struct reader reader = {query,
                            visit,
                            context,
                            {.agent = query->agent, .benchmark = query->benchmark},
                            row_lists_new()};
    bool visited = db_run(db, sql_store_prefer_indexes, DB_NO_ARGS, err) &&
                   load_annotators(&reader, db, err) && visit_stored(&reader, db, err) &&
                   db_run(db, sql_store_prefer_nothing, DB_NO_ARGS, err) &&
                   listings_visit_unlisted(&reader.listings, db, query, visit, context, err);

    listings_clear(&reader.listings);
    labellings_clear(&reader.labellings);
    credit_names_clear(&reader.names);
    row_lists_free(reader.lists);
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

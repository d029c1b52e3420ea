#include "daemon/store/ingest/commit_steps.h"
#include "embedded.h"

static const char *field_in(const char *column)
{
    if (g_str_equal(column, "details_id"))
        return "the agent's details";
    return g_str_equal(column, "transcript") ? "messages" : row_field_in(column);
}

static void take_fates(struct commit *commit, const PGresult *fates, int row)
{
    enum { SOURCE, WITHDRAWN, RETRACTION, OUTRANKED, LOST };
    struct ingest_counts *counts = commit_counts_of(commit, db_integer(fates, row, SOURCE));
    json_auto_t *lost = json_loads(PQgetvalue(fates, row, LOST), 0, NULL);

    counts->withdrawn += db_integer(fates, row, WITHDRAWN);
    counts->retraction = MAX(counts->retraction, (int32_t)db_integer(fates, row, RETRACTION));
    counts->outranked += db_integer(fates, row, OUTRANKED);
    for (size_t i = 0; i < json_array_size(lost); i++)
        ingest_counts_add_lost_field(counts, field_in(json_string_value(json_array_get(lost, i))));
}

static void take_shared_trial(struct commit *commit, const PGresult *sources, int row)
{
    commit_counts_of(commit, db_integer(sources, row, 0))->shared_trials++;
}

static bool ask_about(struct commit *commit, const json_t *versions, const char *sql,
                      void take_row(struct commit *, const PGresult *, int), struct error *err)
{
    if (json_array_size(versions) == 0)
        return true;
    g_autofree char *text = json_to_text(versions);
    g_autoptr(PGresult) rows = db_query(commit->db, sql, DB_ARGS(text), err);
    for (int row = 0; rows && row < PQntuples(rows); row++)
        take_row(commit, rows, row);
    return rows != NULL;
}

bool commit_settle(struct commit *commit, struct error *err)
{
    return ask_about(commit, commit->unsettled, sql_ingest_settle, take_fates, err) &&
           ask_about(commit, commit->first_trials, sql_ingest_shared_trials, take_shared_trial,
                     err);
}

#include "daemon/runner/run/batch.h"

#include "daemon/runner/run/record.h"
#include "daemon/store/ingest/ingest.h"
#include "embedded.h"

#define SOURCE_NAME "relix run"

/* The columns of batch.sql, and of result.sql. */
enum { ID, RETRACTED, STATUS, SUCCESS, REASON, TOUCHED, TOKENS };
enum { AGENT, BENCHMARK, MODEL, HAS_OTHER_RUNS };

static bool is_true(const PGresult *rows, int row, int column)
{
    return *PQgetvalue(rows, row, column) == 't';
}

/* Returns whether the run is done. */
static bool count_run(struct condition_counts *counts, const PGresult *rows, int row)
{
    const char *status = PQgetvalue(rows, row, STATUS);
    bool excluded = g_str_equal(status, run_status_names[RUN_EXCLUDED]);
    bool upstream_failed =
        excluded && g_str_has_prefix(PQgetvalue(rows, row, REASON), REASON_UPSTREAM);

    counts->stored++;
    counts->successes += is_true(rows, row, SUCCESS);
    counts->errors += g_str_equal(status, run_status_names[RUN_ERROR]);
    counts->pending += g_str_equal(status, run_status_names[RUN_PENDING]);
    counts->touched += !excluded && is_true(rows, row, TOUCHED);
    counts->untouched += excluded && !upstream_failed;
    counts->upstream_failed += upstream_failed;
    return !upstream_failed;
}

static void count_runs(struct batch_state *state, const GPtrArray *schedule, const PGresult *rows)
{
    g_autoptr(GHashTable) row_after = g_hash_table_new(g_str_hash, g_str_equal);
    double tokens = 0, with_tokens = 0;

    for (int row = 0; row < PQntuples(rows); row++) {
        g_hash_table_insert(row_after, PQgetvalue(rows, row, ID), GINT_TO_POINTER(row + 1));
        with_tokens += !PQgetisnull(rows, row, TOKENS);
        tokens += (double)db_integer(rows, row, TOKENS);
    }
    state->tokens_per_run = with_tokens > 0 ? tokens / with_tokens : NAN;
    for (guint i = 0; i < schedule->len; i++) {
        struct scheduled_run *run = schedule->pdata[i];
        struct condition_counts *counts = &state->conditions[run->perturbation.condition];
        int row = GPOINTER_TO_INT(g_hash_table_lookup(row_after, run->id)) - 1;
        counts->scheduled++;
        if (row < 0 || !count_run(counts, rows, row))
            g_ptr_array_add(state->left, run);
    }
}

bool batch_load(PGconn *db, const struct run_settings *settings, const GPtrArray *schedule,
                struct batch_state *state, struct error *err)
{
    g_autoptr(PGresult) rows = db_query(
        db, sql_run_batch, DB_ARGS(settings->agent, settings->benchmark, settings->batch), err);

    *state = (struct batch_state){.left = g_ptr_array_new()};
    if (!rows)
        return false;
    for (int row = 0; row < PQntuples(rows); row++) {
        if (is_true(rows, row, RETRACTED))
            return error_set(err, ERR_USAGE,
                             "the batch '%s' has retracted runs; name a new one with --batch",
                             settings->batch);
    }
    count_runs(state, schedule, rows);
    return true;
}

void batch_state_clear(struct batch_state *state)
{
    g_clear_pointer(&state->left, g_ptr_array_unref);
}

bool batch_find_result(PGconn *db, const struct run_settings *settings, struct batch_result *result,
                       struct error *err)
{
    g_autoptr(PGresult) rows = db_query(
        db, sql_run_result, DB_ARGS(settings->agent, settings->benchmark, settings->batch), err);

    *result = (struct batch_result){0};
    if (rows && PQntuples(rows) > 0)
        *result = (struct batch_result){
            g_strdup(PQgetvalue(rows, 0, AGENT)), g_strdup(PQgetvalue(rows, 0, BENCHMARK)),
            PQgetisnull(rows, 0, MODEL) ? NULL : g_strdup(PQgetvalue(rows, 0, MODEL)),
            is_true(rows, 0, HAS_OTHER_RUNS)};
    return rows != NULL;
}

void batch_result_clear(struct batch_result *result)
{
    g_free(result->agent);
    g_free(result->benchmark);
    g_free(result->model);
}

static struct read_options *record_options(void)
{
    struct read_options *options = read_options_new();
    options->format = g_strdup("runs");
    options->transcripts = true;
    return options;
}

/* A sink that stops at the first record that is not taken under the names that it has. */
struct name_check {
    struct sink sink;
    const struct run_settings *settings;
    GPtrArray *tasks; /* one for each line */
};

static bool pass_source(struct sink *sink, const struct source *source, struct error *err)
{
    (void)sink, (void)source, (void)err;
    return true;
}

static bool check_run(struct sink *sink, const struct run *run, uint64_t line, struct error *err)
{
    const struct run_settings *settings = ((struct name_check *)sink)->settings;
    const char *names[][2] = {{settings->agent, run->agent},
                              {settings->benchmark, run->benchmark},
                              {settings->batch, run->batch}};
    (void)line;

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (g_strcmp0(names[i][0], names[i][1]) != 0)
            return error_set(err, ERR_USAGE, "a name would be stored as '%s'; give it so",
                             names[i][1] ?: "");
    }
    return true;
}

static bool refuse(struct sink *sink, const struct reject *reject, struct error *err)
{
    const struct task *task = ((struct name_check *)sink)->tasks->pdata[MAX(reject->line, 1) - 1];
    return error_set(err, ERR_INPUT,
                     "the runs of the task on line %" G_GUINT64_FORMAT " could not be stored: %s",
                     task->line, reject->message);
}

static void pass_notice(struct sink *sink, const char *text)
{
    (void)sink, (void)text;
}

bool batch_check_names(const struct run_settings *settings, const GPtrArray *schedule,
                       struct error *err)
{
    g_autoptr(GString) records = g_string_new(NULL);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    struct name_check check = {
        {pass_source, check_run, refuse, pass_notice, pass_source}, settings, tasks};

    for (guint i = 0; i < schedule->len; i++) {
        const struct scheduled_run *run = schedule->pdata[i];
        if (run->trial > 0)
            break;
        json_auto_t *record = record_identity(settings, run);
        if (json_object_set_new(record, "success", json_true()) != 0)
            return error_set(err, ERR_USAGE, "a name is not UTF-8");
        g_autofree char *line = json_to_text(record);
        g_string_append_printf(records, "%s\n", line);
        g_ptr_array_add(tasks, (void *)run->task);
    }
    struct read_options *options = record_options();
    bool taken =
        logs_read_buffer(SOURCE_NAME, records->str, records->len, options, &check.sink, err);
    read_options_free(options);
    return taken;
}

bool batch_outage_may_pass(const struct error *failure, int *attempts)
{
    enum { MOST_ATTEMPTS = 30 };
    if (failure->kind != ERR_UNAVAILABLE || ++*attempts >= MOST_ATTEMPTS)
        return false;
    g_usleep(G_USEC_PER_SEC);
    return true;
}

bool batch_store(struct committer *committer, const GString *records, struct error *err)
{
    struct read_options *options = record_options();
    struct ingest *ingest =
        ingest_new(committer, &(struct ingest_options){options, g_get_user_name()});
    struct error later;

    bool read = logs_read_buffer(SOURCE_NAME, records->str, records->len, options,
                                 ingest_sink(ingest), err);
    bool stored = ingest_finish(ingest, read ? err : &later) && read;
    const json_t *reject = json_array_get(ingest_receipt(ingest)->rejects, 0);
    if (stored && reject)
        stored = error_set(err, ERR_INPUT, "a run could not be stored: %s",
                           json_text_at(reject, "message"));
    ingest_free(ingest);
    read_options_free(options);
    return stored;
}

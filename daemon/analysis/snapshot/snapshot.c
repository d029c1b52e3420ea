#include "daemon/analysis/snapshot/snapshot_parts.h"
#include "embedded.h"

enum { SCHEMA_VERSION = 1 };

struct snapshot *snapshot_begin(PGconn *db, struct error *err)
{
    struct snapshot *snapshot = g_new(struct snapshot, 1);
    *snapshot = (struct snapshot){db, .boards = json_object(), .read_at = g_get_real_time()};
    if (!db_begin_reading(db, err))
        g_clear_pointer(&snapshot, snapshot_free);
    return snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    db_end(snapshot->db, false, NULL);
    json_decref(snapshot->index);
    json_decref(snapshot->public_index);
    json_decref(snapshot->boards);
    g_free(snapshot);
}

static json_t *make_index(json_t *head, const json_t *overviews, json_t *figures, bool with_hidden)
{
    json_t *index = json_pack("{si}", "schema_version", SCHEMA_VERSION), *overview;
    size_t i;

    json_object_update(index, head);
    json_t *benchmarks = json_array_at(index, "benchmarks");
    json_t *results = json_array_at(index, "results");
    json_array_foreach (overviews, i, overview) {
        json_t *benchmark = json_object_get(overview, "benchmark");
        if (!with_hidden && json_true_at(benchmark, "hidden"))
            continue;
        json_array_append(benchmarks, benchmark);
        json_array_extend(results, json_object_get(overview, "results"));
    }
    json_object_update(index, figures);
    return index;
}

void snapshot_assemble(struct snapshot *snapshot, json_t *head, const json_t *overviews,
                       json_t *figures)
{
    snapshot->index = make_index(head, overviews, figures, true);
    snapshot->public_index = make_index(head, overviews, figures, false);
}

struct snapshot *snapshot_open(PGconn *db, struct error *err)
{
    struct snapshot *snapshot = snapshot_begin(db, err);
    json_auto_t *stored =
        snapshot ? db_json(db, sql_analysis_load_snapshot, DB_NO_ARGS, err) : NULL;

    if (json_is_null(stored))
        error_set(err, ERR_UNAVAILABLE, "no snapshot has been made yet");
    if (!json_is_object(stored)) {
        snapshot_free(snapshot);
        return NULL;
    }
    json_object_update(snapshot->boards, json_object_get(stored, "boards"));
    snapshot_assemble(snapshot, json_object_get(stored, "head"),
                      json_object_get(stored, "overviews"), json_object_get(stored, "across"));
    return snapshot;
}

int64_t snapshot_read_at(const struct snapshot *snapshot)
{
    return snapshot->read_at;
}

json_t *snapshot_index(const struct snapshot *snapshot)
{
    return snapshot->index;
}

json_t *snapshot_public_index(const struct snapshot *snapshot)
{
    return snapshot->public_index;
}

const char *snapshot_benchmark_version(const struct snapshot *snapshot, const char *benchmark)
{
    return json_text_at(json_object_get(snapshot->boards, benchmark), "version");
}

/* A document of a benchmark or, given an agent, of a result. */
static json_t *fetch(struct snapshot *snapshot, const char *benchmark, const char *agent,
                     const char *name, struct error *err)
{
    const json_t *board = json_object_get(snapshot->boards, benchmark);
    const json_t *owner = agent ? json_object_get(json_object_get(board, "agents"), agent) : board;
    json_t *document = json_null();

    if (!snapshot->is_preview)
        document = db_json(snapshot->db, sql_analysis_load_document,
                           DB_ARGS(json_text_at(board, "id"), agent, name), err);
    else if (owner)
        document = json_loads(json_text_at(owner, name), 0, NULL);
    if (!json_is_null(document))
        return document;
    error_set(err, ERR_USAGE, "the snapshot has no such result on %s", benchmark);
    return NULL;
}

json_t *snapshot_comparisons(struct snapshot *snapshot, const char *benchmark, struct error *err)
{
    return fetch(snapshot, benchmark, NULL, "comparisons", err);
}

json_t *snapshot_detail(struct snapshot *snapshot, const char *benchmark, const char *agent,
                        struct error *err)
{
    return fetch(snapshot, benchmark, agent, "detail", err);
}

json_t *snapshot_task_stats(struct snapshot *snapshot, const char *benchmark, const char *agent,
                            struct error *err)
{
    return fetch(snapshot, benchmark, agent, "task_stats", err);
}

/* Sources are named only now, as one may still have been arriving when its runs were reduced. */
json_t *snapshot_run_overview(struct snapshot *snapshot, const char *benchmark, const char *agent,
                              struct error *err)
{
    json_auto_t *evidence = fetch(snapshot, benchmark, agent, "evidence", err);
    if (!evidence)
        return NULL;
    g_autofree char *numbered = json_to_text(json_object_get(evidence, "sources"));
    json_t *named = db_json(snapshot->db, sql_analysis_name_sources, DB_ARGS(numbered), err);
    return json_object_set_new(evidence, "sources", named) == 0 ? json_incref(evidence) : NULL;
}

json_t *snapshot_history(struct snapshot *snapshot, const char *benchmark, struct error *err)
{
    if (snapshot->is_preview)
        return json_object();
    return db_json(snapshot->db, sql_analysis_load_history, DB_ARGS(benchmark), err);
}

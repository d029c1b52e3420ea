#include "daemon/analysis/snapshot/publishing.h"

#include <string.h>

#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/analysis/snapshot/snapshot_parts.h"
#include "embedded.h"

bool snapshot_publishing(struct snapshot *snapshot, const struct benchmark *benchmark,
                         struct publishing *out, struct error *err)
{
    g_autoptr(PGresult) stored =
        db_query(snapshot->db, sql_show_benchmark_section, DB_ARGS(benchmark->name), err);
    if (!stored)
        return false;
    json_auto_t *section =
        scope_benchmark_section(&snapshot->scope, benchmark->name, PQgetvalue(stored, 0, 0));

    *out = (struct publishing){0};
    if (!json_true_at(section, "publish_transcripts"))
        return true;
    g_autofree char *version = published_runs_version(snapshot->db, benchmark->name, err);
    if (!version)
        return false;
    out->version = digest_of(version, strlen(version));
    out->most_runs = MIN(PUBLISHED_RUNS_OF_RESULT,
                         PUBLISHED_RUNS_OF_BENCHMARK / MAX(benchmark->results.count, 1));
    return window_parse(json_text_at(section, "window"), &out->window, err);
}

bool snapshot_published_runs(struct snapshot *snapshot, const struct publishing *publishing,
                             const struct result *result, struct published_runs *published,
                             struct arena *arena, struct error *err)
{
    struct run_query query = {result->benchmark, result->agent};

    pthread_mutex_lock(&snapshot->db_mutex);
    bool read =
        window_apply_in_scope(snapshot->db, publishing->window, &snapshot->scope, &query, arena,
                              err) &&
        published_runs_read(snapshot->db, &query, publishing->most_runs, published, arena, err);
    pthread_mutex_unlock(&snapshot->db_mutex);
    return read;
}

#include "daemon/analysis/snapshot/snapshot_parts.h"
#include "daemon/analysis/stored/boards.h"
#include "daemon/analysis/stored/layouts.h"
#include "daemon/base/texts.h"
#include "daemon/store/wire.h"
#include "embedded.h"

struct snapshot *snapshot_begin(PGconn *db, struct error *err)
{
    struct snapshot *snapshot = g_new(struct snapshot, 1);
    *snapshot = (struct snapshot){db, PTHREAD_MUTEX_INITIALIZER, g_get_real_time(), arena_new()};
    if (!db_begin_reading(db, err))
        g_clear_pointer(&snapshot, snapshot_free);
    return snapshot;
}

struct snapshot *snapshot_end(struct snapshot *snapshot, bool filled)
{
    if (filled)
        snapshot->public_index = index_without_hidden(&snapshot->index, snapshot->arena);
    else
        g_clear_pointer(&snapshot, snapshot_free);
    return snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    db_end(snapshot->db, false, NULL);
    g_clear_pointer(&snapshot->cells, g_ptr_array_unref);
    arena_free(snapshot->arena);
    g_free(snapshot);
}

static bool load_index(PGconn *db, struct index *index, struct arena *arena, struct error *err)
{
    enum { ID, CREATED_AT, METHOD, OVERALL, BOARDS };
    g_autoptr(PGresult) row =
        db_query_binary(db, sql_analysis_load_snapshot, DB_NO_ARGS, NULL, err);
    if (!row)
        return false;
    if (PQntuples(row) == 0)
        return error_set(err, ERR_UNAVAILABLE, "no snapshot has been made yet");

    index->snapshot = wire_integer(row, 0, ID, 0);
    index->generated_at = arena_text(arena, wire_text(row, 0, CREATED_AT));
    index->benchmarks =
        stored_boards_load(db, wire_text(row, 0, BOARDS), &index->benchmark_count, arena, err);
    return index->benchmarks &&
           stored_decode(layout_method, &index->method, row, 0, METHOD, arena, err) &&
           stored_decode(layout_overall, &index->overall, row, 0, OVERALL, arena, err);
}

struct snapshot *snapshot_open(PGconn *db, struct error *err)
{
    struct snapshot *snapshot = snapshot_begin(db, err);
    return snapshot_end(snapshot,
                        snapshot && load_index(db, &snapshot->index, snapshot->arena, err));
}

void snapshot_note_rejects(struct snapshot *snapshot, size_t rejected)
{
    snapshot->index.rejected_records = snapshot->public_index.rejected_records = rejected;
}

int64_t snapshot_read_at(const struct snapshot *snapshot)
{
    return snapshot->read_at;
}

const struct index *snapshot_index(const struct snapshot *snapshot)
{
    return &snapshot->index;
}

const struct index *snapshot_public_index(const struct snapshot *snapshot)
{
    return &snapshot->public_index;
}

static PGresult *query(struct snapshot *snapshot, const char *sql, struct db_args args,
                       struct error *err)
{
    pthread_mutex_lock(&snapshot->db_mutex);
    PGresult *rows = db_query_binary(snapshot->db, sql, args, NULL, err);
    pthread_mutex_unlock(&snapshot->db_mutex);
    return rows;
}

/* A cell of a row, and where it is read to. */
struct target {
    codec_layout *layout;
    void *item;
};

/* The targets are ended by one with no layout. */
static bool read_cells(struct snapshot *snapshot, const char *sql, int64_t id,
                       const struct target *targets, struct arena *arena, struct error *err)
{
    g_autoptr(PGresult) row =
        snapshot->cells ? NULL : query(snapshot, sql, DB_ARGS(DB_INTEGER(id)), err);
    bool read = snapshot->cells || row;

    for (int i = 0; read && targets[i].layout; i++) {
        g_autoptr(GBytes) cell =
            row ? stored_cell(row, 0, i) : g_bytes_ref(snapshot->cells->pdata[id + i]);
        read = codec_decode(targets[i].layout, targets[i].item, cell, arena, err);
    }
    return read;
}

bool snapshot_board_detail(struct snapshot *snapshot, const struct benchmark *benchmark,
                           struct comparisons *comparisons, struct diagnosis *diagnosis,
                           struct arena *arena, struct error *err)
{
    return read_cells(
        snapshot, sql_analysis_load_board_detail, benchmark->board,
        (struct target[]){{layout_comparisons, comparisons}, {layout_diagnosis, diagnosis}, {0}},
        arena, err);
}

bool snapshot_beside_index(struct snapshot *snapshot, const struct benchmark *benchmark,
                           struct exposures *exposures, struct preferences *preferences,
                           struct arena *arena, struct error *err)
{
    *exposures = (struct exposures){0};
    *preferences = (struct preferences){0};
    return snapshot->cells ||
           read_cells(snapshot, sql_analysis_load_beside_index, benchmark->board,
                      (struct target[]){
                          {layout_exposures, exposures}, {layout_preferences, preferences}, {0}},
                      arena, err);
}

bool snapshot_history(struct snapshot *snapshot, const struct benchmark *benchmark,
                      struct history *out, struct arena *arena, struct error *err)
{
    struct metric_set headline = metric_set_headline();
    g_autofree const char **names = metric_set_names(&headline);
    g_autofree char *listed = texts_join(names, ",");
    g_autofree char *array = g_strdup_printf("{%s}", listed);

    *out = (struct history){0};
    if (snapshot->cells)
        return true;
    g_autoptr(PGresult) row = query(snapshot, sql_analysis_load_history,
                                    DB_ARGS(DB_INTEGER(benchmark->board), array), err);
    return row && stored_decode(layout_history, out, row, 0, 0, arena, err);
}

/* Drops any that has been purged since. */
static bool name_sources(struct snapshot *snapshot, struct run_overview *overview,
                         struct arena *arena, struct error *err)
{
    enum { PLACE, NAME, FORMAT, DIGEST, RECEIVED_AT };
    g_autoptr(GString) ids = g_string_new("{");

    for (size_t i = 0; i < overview->source_count; i++)
        g_string_append_printf(ids, "%s%lld", i ? "," : "", (long long)overview->sources[i].id);
    g_string_append_c(ids, '}');
    g_autoptr(PGresult) rows = query(snapshot, sql_analysis_name_sources, DB_ARGS(ids->str), err);
    if (!rows)
        return false;

    overview->source_count = (size_t)PQntuples(rows);
    for (int row = 0; row < PQntuples(rows); row++) {
        struct run_source source = overview->sources[wire_integer(rows, row, PLACE, 1) - 1];
        source.name = arena_text(arena, wire_text(rows, row, NAME));
        source.format = arena_text(arena, wire_text(rows, row, FORMAT));
        source.digest = arena_text(arena, wire_text(rows, row, DIGEST));
        source.received_at = arena_text(arena, wire_text(rows, row, RECEIVED_AT));
        overview->sources[row] = source;
    }
    return true;
}

static bool load_builds(struct snapshot *snapshot, const struct result *result, struct builds *out,
                        struct arena *arena, struct error *err)
{
    if (snapshot->cells)
        return true;
    g_autoptr(PGresult) row =
        query(snapshot, sql_builds_load, DB_ARGS(result->benchmark, result->agent), err);
    return row && stored_decode(layout_builds, out, row, 0, 0, arena, err);
}

bool snapshot_detail(struct snapshot *snapshot, const struct result *result,
                     struct result_detail *out, struct arena *arena, struct error *err)
{
    const struct target targets[] = {{layout_breakdown, &out->breakdown},
                                     {layout_tasks, &out->breakdown},
                                     {layout_run_overview, &out->overview},
                                     {0}};
    *out = (struct result_detail){0};
    return read_cells(snapshot, sql_analysis_load_detail, result->assessment, targets, arena,
                      err) &&
           name_sources(snapshot, &out->overview, arena, err) &&
           load_builds(snapshot, result, &out->builds, arena, err);
}

bool snapshot_public_events(struct snapshot *snapshot, size_t most, struct events *out,
                            struct arena *arena, struct error *err)
{
    const struct index *index = &snapshot->public_index;
    g_autoptr(GString) boards = g_string_new("{");

    for (size_t i = 0; !snapshot->cells && i < index->benchmark_count; i++)
        g_string_append_printf(boards, "%s%lld", i ? "," : "",
                               (long long)index->benchmarks[i].board);
    g_string_append_c(boards, '}');
    g_autoptr(PGresult) row =
        query(snapshot, sql_builds_load_feed, DB_ARGS(boards->str, DB_INTEGER(most)), err);
    return row && stored_decode(layout_events, out, row, 0, 0, arena, err);
}

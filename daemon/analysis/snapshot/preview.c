/* A snapshot that is computed and encoded as a stored one is, but kept in memory. */
#include "daemon/analysis/compute/overall_figures.h"
#include "daemon/analysis/compute/standings.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/analysis/snapshot/snapshot_parts.h"
#include "daemon/analysis/stored/layouts.h"
#include "daemon/store/wire.h"
#include "embedded.h"

struct preview {
    struct snapshot *snapshot;
    const struct scope *scope;
    struct benchmark *benchmarks;
    struct untimed_benchmark *untimed;
    struct overall_builder *overall;
};

static bool keep_assessment(struct result *result, const char *key,
                            const struct encoded_detail *detail, void *context, struct error *err)
{
    GPtrArray *cells = context;
    (void)key, (void)err;
    result->assessment = cells->len;
    g_ptr_array_add(cells, g_bytes_ref(detail->breakdown));
    g_ptr_array_add(cells, g_bytes_ref(detail->tasks));
    g_ptr_array_add(cells, g_bytes_ref(detail->run_overview));
    return true;
}

static void keep_board(struct preview *preview, struct standings *standings)
{
    struct snapshot *snapshot = preview->snapshot;
    struct benchmark *benchmark = &preview->benchmarks[snapshot->index.benchmark_count++];

    *benchmark = standings->benchmark;
    codec_keep(layout_board, benchmark, snapshot->arena);
    benchmark->board = snapshot->cells->len;
    g_ptr_array_add(snapshot->cells, codec_encode(layout_comparisons, &standings->comparisons));
    g_ptr_array_add(snapshot->cells, codec_encode(layout_diagnosis, &standings->diagnosis));
    for (size_t i = 0; !benchmark->hidden && i < benchmark->results.count; i++)
        overall_builder_add(preview->overall, &benchmark->results.items[i],
                            g_steal_pointer(&standings->profiles[i]), 0);
}

static bool add_benchmark(struct preview *preview, const char *name, struct error *err)
{
    struct assessment_store store = {NULL, keep_assessment, preview->snapshot->cells};
    struct benchmark_samples *loaded =
        benchmark_samples_load(preview->snapshot->db, name, preview->scope, err);
    if (!loaded)
        return false;
    if (loaded->count > 0) {
        struct standings *standings = standings_compute(loaded, &store, err);
        keep_board(preview, standings);
        standings_free(standings);
    } else if (loaded->untimed_runs > 0) {
        preview->untimed[preview->snapshot->index.untimed_count++] =
            (struct untimed_benchmark){arena_text(preview->snapshot->arena, name),
                                       loaded->description.hidden, loaded->untimed_runs};
    }
    benchmark_samples_free(loaded);
    return true;
}

static bool compute(struct preview *preview, struct error *err)
{
    enum { NOW, METHOD_SECTION, BENCHMARKS };
    struct index *index = &preview->snapshot->index;
    struct arena *arena = preview->snapshot->arena;
    g_autoptr(PGresult) start =
        db_query_binary(preview->snapshot->db, sql_analysis_start_preview, DB_NO_ARGS, NULL, err);
    if (!start)
        return false;

    json_auto_t *method = scope_method_section(preview->scope, wire_text(start, 0, METHOD_SECTION));
    if (!method_from_section(method, &index->method, err))
        return false;
    index->generated_at = arena_text(arena, wire_text(start, 0, NOW));
    index->filter = preview->scope->filter;

    struct wire_array names = wire_array(start, 0, BENCHMARKS);
    index->benchmarks = preview->benchmarks = ARENA_ARRAY(arena, struct benchmark, names.count);
    index->untimed = preview->untimed = ARENA_ARRAY(arena, struct untimed_benchmark, names.count);
    for (size_t i = 0; i < names.count; i++) {
        if (!add_benchmark(preview, wire_next_text(&names), err))
            return false;
    }
    return overall_builder_finish(preview->overall, NULL, NULL, &index->overall, arena);
}

struct snapshot *snapshot_preview(PGconn *db, const struct scope *scope, struct error *err)
{
    struct preview preview = {snapshot_begin(db, err), scope};
    if (!preview.snapshot)
        return NULL;

    preview.snapshot->scope = *scope;
    preview.snapshot->cells = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    preview.overall = overall_builder_new();
    bool computed = compute(&preview, err);
    overall_builder_free(preview.overall);
    return snapshot_end(preview.snapshot, computed);
}

/* A snapshot made in memory, by the same code as a stored one. */
#include "daemon/analysis/compute/overall_figures.h"
#include "daemon/analysis/compute/standings.h"
#include "daemon/analysis/settings/benchmark_method.h"
#include "daemon/analysis/snapshot/snapshot_parts.h"
#include "embedded.h"

struct preview {
    struct snapshot *snapshot;
    const struct scope *scope;
    json_t *overviews;
    struct overall_figures *figures;
};

static void keep(struct preview *preview, struct standings *standings)
{
    const struct benchmark_samples *loaded = standings->loaded;
    json_t *board = json_object_at(preview->snapshot->boards, loaded->benchmark), *result;
    size_t i;

    json_array_append(preview->overviews, standings->overview);
    json_object_set_new(board, "comparisons", json_string(standings->comparisons));
    json_array_foreach (json_object_get(standings->overview, "results"), i, result) {
        const struct sampled_agent *agent = &loaded->agents[standings->ranking->order[i]];
        struct standing *standing = &standings->agents[standings->ranking->order[i]];
        json_object_set_new(json_object_at(board, "agents"), agent->name,
                            json_pack("{ss, ss, ss}", "detail", standing->detail, "task_stats",
                                      standing->task_stats, "evidence", agent->run_overview));
        if (!loaded->configured->hidden)
            overall_figures_add(preview->figures, result, g_steal_pointer(&standing->profile));
    }
}

static bool add_benchmark(struct preview *preview, const char *benchmark, struct error *err)
{
    struct benchmark_samples *loaded =
        benchmark_samples_load(preview->snapshot->db, benchmark, preview->scope, err);
    if (!loaded)
        return false;
    if (loaded->count > 0) {
        struct standings *standings = standings_new(loaded);
        standings_compute(standings, NULL, NULL, err);
        keep(preview, standings);
        standings_free(standings);
    }
    benchmark_samples_free(loaded);
    return true;
}

static json_t *describe_head(const json_t *start, const struct scope *scope, struct error *err)
{
    const struct run_filter *filter = &scope->filter;
    json_t *method = json_object_get(start, "method");

    json_object_update(method, (json_t *)scope->method);
    struct benchmark_method *configured = benchmark_method_new(method, NULL, err);
    if (!configured)
        return NULL;
    json_t *head =
        json_pack("{sn, sO, so}", "snapshot", "generated_at", json_object_get(start, "now"),
                  "method", describe_method(&configured->method));
    if (run_filter_is_set(filter))
        json_object_set_new(head, "filters",
                            json_pack("{ss*, ss*, ss*}", "since", filter->since, "until",
                                      filter->until, "only_batch", filter->batch));
    benchmark_method_free(configured);
    return head;
}

static bool compute(struct preview *preview, struct error *err)
{
    json_auto_t *start =
        db_json(preview->snapshot->db, sql_analysis_start_preview, DB_NO_ARGS, err);
    json_auto_t *head = start ? describe_head(start, preview->scope, err) : NULL;
    json_t *benchmark;
    size_t i;

    if (!head)
        return false;
    json_array_foreach (json_object_get(start, "benchmarks"), i, benchmark) {
        if (!add_benchmark(preview, json_string_value(benchmark), err))
            return false;
    }
    json_auto_t *figures = overall_figures_describe(preview->figures);
    snapshot_assemble(preview->snapshot, head, preview->overviews, figures);
    return true;
}

struct snapshot *snapshot_preview(PGconn *db, const struct scope *scope, struct error *err)
{
    json_auto_t *overviews = json_array();
    struct preview preview = {snapshot_begin(db, err), scope, overviews};
    if (!preview.snapshot)
        return NULL;

    preview.snapshot->is_preview = true;
    preview.figures = overall_figures_new();
    if (!compute(&preview, err))
        g_clear_pointer(&preview.snapshot, snapshot_free);
    overall_figures_free(preview.figures);
    return preview.snapshot;
}

/* A snapshot made in memory, by the same code as a stored one. */
#include "daemon/analysis/benchmark_method.h"
#include "daemon/analysis/overall_figures.h"
#include "daemon/analysis/snapshot_parts.h"
#include "daemon/analysis/standings.h"
#include "embedded.h"

struct preview {
    struct snapshot *snapshot;
    const struct scope *scope;
    json_t *overviews;
    struct across *across;
};

static void keep(struct preview *preview, struct standings *standings)
{
    const struct field *field = standings->field;
    json_t *board = json_object_at(preview->snapshot->boards, field->benchmark), *result;
    size_t i;

    json_array_append(preview->overviews, standings->overview);
    json_object_set_new(board, "comparisons", json_string(standings->comparisons));
    json_array_foreach (json_object_get(standings->overview, "results"), i, result) {
        const struct field_agent *agent = &field->agents[standings->ranking->order[i]];
        struct standing *standing = &standings->agents[standings->ranking->order[i]];
        json_object_set_new(json_object_at(board, "agents"), agent->name,
                            json_pack("{ss, ss, ss}", "detail", standing->detail, "task_stats",
                                      standing->task_stats, "evidence", agent->evidence));
        if (!field->rules->hidden)
            across_add(preview->across, result, g_steal_pointer(&standing->profile));
    }
}

static bool add_benchmark(struct preview *preview, const char *benchmark, struct error *err)
{
    struct field *field = field_load(preview->snapshot->db, benchmark, preview->scope, err);
    if (!field)
        return false;
    if (field->count > 0) {
        struct standings *standings = standings_new(field);
        standings_compute(standings, NULL, NULL, err);
        keep(preview, standings);
        standings_free(standings);
    }
    field_free(field);
    return true;
}

static json_t *describe_head(const json_t *start, const struct scope *scope, struct error *err)
{
    const struct run_filter *filter = &scope->filter;
    json_t *method = json_object_get(start, "method");

    json_object_update(method, (json_t *)scope->method);
    struct rules *rules = rules_new(method, NULL, err);
    if (!rules)
        return NULL;
    json_t *head =
        json_pack("{sn, sO, so}", "snapshot", "generated_at", json_object_get(start, "now"),
                  "method", rules_describe_method(&rules->method));
    if (run_filter_is_set(filter))
        json_object_set_new(head, "filters",
                            json_pack("{ss*, ss*, ss*}", "since", filter->since, "until",
                                      filter->until, "only_batch", filter->batch));
    rules_free(rules);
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
    json_auto_t *across = across_describe(preview->across);
    snapshot_assemble(preview->snapshot, head, preview->overviews, across);
    return true;
}

struct snapshot *snapshot_preview(PGconn *db, const struct scope *scope, struct error *err)
{
    json_auto_t *overviews = json_array();
    struct preview preview = {snapshot_begin(db, err), scope, overviews};
    if (!preview.snapshot)
        return NULL;

    preview.snapshot->is_preview = true;
    preview.across = across_new();
    if (!compute(&preview, err))
        g_clear_pointer(&preview.snapshot, snapshot_free);
    across_free(preview.across);
    return preview.snapshot;
}

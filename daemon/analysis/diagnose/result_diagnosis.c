#include "daemon/analysis/diagnose/result_diagnosis.h"

#include "daemon/analysis/diagnose/cause_tally.h"
#include "daemon/analysis/stored/layouts.h"
#include "metrics/diagnose/task_audit.h"

struct diagnosis_builder {
    struct arena *arena;
    GHashTable *excluded;
    struct cause_finder *finder;
    struct cause_tally *causes, *kinds;
    struct run_marker *marker;
    struct failures failures;
};

struct diagnosis_builder *diagnosis_builder_new(const char *const *excluded_tasks)
{
    struct diagnosis_builder *builder = g_new(struct diagnosis_builder, 1);
    struct arena *arena = arena_new();

    *builder = (struct diagnosis_builder){
        .arena = arena,
        .excluded = task_set_new(excluded_tasks),
        .finder = cause_finder_new(),
        .causes = cause_tally_new(true, arena),
        .kinds = cause_tally_new(false, arena),
        .marker = run_marker_new(arena),
    };
    return builder;
}

void diagnosis_builder_add(struct diagnosis_builder *builder, const struct run *run,
                           struct run_origin origin, const char *signs)
{
    if (g_hash_table_contains(builder->excluded, run->task))
        return;
    struct run_causes causes = cause_finder_find(builder->finder, run, signs);

    run_marker_add(builder->marker, run, origin, causes);
    if (!run_status_is_measured(run->status))
        return;
    *(run->success ? &builder->failures.passing : &builder->failures.failing) += 1;
    cause_tally_add(builder->causes, 0, run, origin, causes);
    cause_tally_add(builder->kinds, 0, run, origin, causes);
}

/* Frees the tally. */
static struct causes finish_tally(struct cause_tally *tally, struct arena *arena)
{
    g_autoptr(GArray) listed = cause_tally_list(tally, DIAGNOSIS_CAUSES);
    struct cause *items = ARENA_ARRAY(arena, struct cause, listed->len);

    for (size_t i = 0; i < listed->len; i++)
        items[i] = g_array_index(listed, struct compared_cause, i).sides[0];
    cause_tally_free(tally);
    return (struct causes){items, listed->len};
}

GBytes *diagnosis_builder_finish(struct diagnosis_builder *builder)
{
    g_autoptr(Arena) arena = builder->arena;
    struct result_diagnosis diagnosis = {builder->failures, run_marker_finish(builder->marker)};

    diagnosis.failures.causes = finish_tally(builder->causes, arena);
    diagnosis.failures.kinds = finish_tally(builder->kinds, arena);
    cause_finder_free(builder->finder);
    g_hash_table_unref(builder->excluded);
    g_free(builder);
    return codec_encode(layout_result_diagnosis, &diagnosis);
}

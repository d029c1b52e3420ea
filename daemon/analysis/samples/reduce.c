#include "daemon/analysis/samples/reduce.h"

#include "daemon/analysis/diagnose/result_diagnosis.h"
#include "daemon/analysis/diagnose/signs.h"
#include "daemon/analysis/samples/run_overview.h"
#include "daemon/base/digest.h"

struct reducer {
    struct sample_builder *builder;
    struct overview_builder *overview;
    struct diagnosis_builder *diagnosis;
    json_t *unstored_signs;
    struct build_sampler *builds;
    int64_t runs;
};

static void take_run(const struct run *run, struct run_origin origin, void *context)
{
    struct reducer *reducer = context;
    g_autofree char *signs = signs_of_run(run, origin, reducer->unstored_signs);

    sample_builder_add(reducer->builder, run);
    overview_builder_add(reducer->overview, run, origin);
    diagnosis_builder_add(reducer->diagnosis, run, origin, signs);
    if (reducer->builds)
        build_sampler_add(run, origin, reducer->builds);
    reducer->runs++;
}

static struct digest digest_bytes(GBytes *bytes)
{
    return digest_of(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static char *digest_reduction(const struct reduction *reduction)
{
    struct digest parts[] = {digest_bytes(reduction->bytes), digest_bytes(reduction->run_overview),
                             digest_bytes(reduction->diagnosis)};
    return digest_to_text(digest_of(parts, sizeof parts));
}

bool reduce(PGconn *db, const struct run_query *query, const char *const *excluded_tasks,
            struct build_sampler *builds, struct reduction *out, struct error *err)
{
    struct reducer reducer = {sample_builder_new(), overview_builder_new(),
                              diagnosis_builder_new(excluded_tasks), json_object(), builds};
    struct run_query wider = *query;

    wider.signs = true;
    wider.names_builds = builds != NULL;
    *out = (struct reduction){.unstored_signs = reducer.unstored_signs};
    if (runs_each(db, &wider, take_run, &reducer, err))
        out->run_overview = overview_builder_finish(reducer.overview, db, query, err);
    overview_builder_free(reducer.overview);
    out->diagnosis = diagnosis_builder_finish(reducer.diagnosis);
    if (!out->run_overview) {
        sample_builder_free(reducer.builder);
        return false;
    }
    out->runs = reducer.runs;
    out->sample = sample_builder_finish(reducer.builder);
    out->bytes = sample_encode(out->sample);
    out->digest = digest_reduction(out);
    return true;
}

void reduction_clear(struct reduction *reduction)
{
    g_clear_pointer(&reduction->sample, sample_free);
    g_clear_pointer(&reduction->bytes, g_bytes_unref);
    g_clear_pointer(&reduction->run_overview, g_bytes_unref);
    g_clear_pointer(&reduction->diagnosis, g_bytes_unref);
    g_clear_pointer(&reduction->unstored_signs, json_decref);
    g_clear_pointer(&reduction->digest, g_free);
}

static void add_run(const struct run *run, struct run_origin origin, void *builder)
{
    (void)origin;
    sample_builder_add(builder, run);
}

struct sample *reduce_to_sample(PGconn *db, const struct run_query *query, struct error *err)
{
    struct sample_builder *builder = sample_builder_new();
    if (runs_each(db, query, add_run, builder, err))
        return sample_builder_finish(builder);
    sample_builder_free(builder);
    return NULL;
}

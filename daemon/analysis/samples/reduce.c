#include "daemon/analysis/samples/reduce.h"

#include <string.h>

#include "daemon/analysis/samples/run_overview.h"
#include "daemon/base/digest.h"

struct reducer {
    struct sample_builder *builder;
    struct run_overview *run_overview;
    int64_t runs;
};

static void take_run(const struct run *run, struct run_origin origin, void *context)
{
    struct reducer *reducer = context;
    sample_builder_add(reducer->builder, run);
    run_overview_add(reducer->run_overview, run, origin);
    reducer->runs++;
}

static char *digest_reduction(const struct reduction *reduction)
{
    struct digest parts[] = {
        digest_of(g_bytes_get_data(reduction->bytes, NULL), g_bytes_get_size(reduction->bytes)),
        digest_of(reduction->run_overview, strlen(reduction->run_overview)),
    };
    return digest_to_text(digest_of(parts, sizeof parts));
}

bool reduce(PGconn *db, const struct run_query *query, struct reduction *out, struct error *err)
{
    struct reducer reducer = {sample_builder_new(), run_overview_new()};

    *out = (struct reduction){0};
    if (runs_each(db, query, take_run, &reducer, err))
        out->run_overview = run_overview_finish(reducer.run_overview, db, query, err);
    run_overview_free(reducer.run_overview);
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
    g_clear_pointer(&reduction->run_overview, g_free);
    g_clear_pointer(&reduction->digest, g_free);
}

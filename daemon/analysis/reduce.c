#include "daemon/analysis/reduce.h"

#include <string.h>

#include "daemon/analysis/run_overview.h"
#include "daemon/base/digest.h"

struct reducer {
    struct sample_builder *builder;
    struct evidence *evidence;
    int64_t runs;
};

static void take_run(const struct run *run, struct run_origin origin, void *context)
{
    struct reducer *reducer = context;
    sample_builder_add(reducer->builder, run);
    evidence_add(reducer->evidence, run, origin);
    reducer->runs++;
}

static char *digest_reduction(const struct reduction *reduction)
{
    struct digest parts[] = {
        digest_of(g_bytes_get_data(reduction->bytes, NULL), g_bytes_get_size(reduction->bytes)),
        digest_of(reduction->evidence, strlen(reduction->evidence)),
    };
    return digest_to_text(digest_of(parts, sizeof parts));
}

bool reduce(PGconn *db, const struct run_query *query, struct reduction *out, struct error *err)
{
    struct reducer reducer = {sample_builder_new(), evidence_new()};

    *out = (struct reduction){0};
    if (runs_each(db, query, take_run, &reducer, err))
        out->evidence = evidence_finish(reducer.evidence, db, query, err);
    evidence_free(reducer.evidence);
    if (!out->evidence) {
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
    g_clear_pointer(&reduction->evidence, g_free);
    g_clear_pointer(&reduction->digest, g_free);
}

#include "daemon/analysis/decide/gate/pooled_builds.h"

#include "daemon/analysis/builds/listing.h"
#include "daemon/analysis/samples/reduce.h"

enum { REST, LATEST };

bool pooled_builds_load(const struct decision_input *input, struct pooled_builds *out,
                        struct error *err)
{
    struct run_query query = input->subjects[0].query;
    struct build_listing listing;

    *out = (struct pooled_builds){0};
    if (!builds_list(input->db, &query, &listing, input->arena, err))
        return false;
    out->count = listing.count;
    out->latest = listing.count > 0 ? listing.items[listing.count - 1].name : NULL;
    if (listing.count < 2)
        return true;

    query.choice.builds = builds_choose(listing, 0, listing.count - 1, input->arena).builds;
    out->samples[REST] = reduce_to_sample(input->db, &query, err);
    query.choice.builds = builds_choose(listing, listing.count - 1, 1, input->arena).builds;
    out->samples[LATEST] = out->samples[REST] ? reduce_to_sample(input->db, &query, err) : NULL;
    if (!out->samples[LATEST])
        return false;
    out->board = board_new((const struct sample *const *)out->samples, 2, input->method,
                           input->loaded->bootstrap);
    return true;
}

void pooled_builds_clear(struct pooled_builds *pooled)
{
    board_free(pooled->board);
    sample_free(pooled->samples[REST]);
    sample_free(pooled->samples[LATEST]);
}

struct difference pooled_builds_difference(const struct pooled_builds *pooled,
                                           const struct slice_name *slice, enum metric metric)
{
    struct metric_set wanted = {0};
    struct comparison comparison;

    if (!pooled->board)
        return (struct difference){.verdict = VERDICT_INCONCLUSIVE};
    wanted.has[metric] = true;
    board_compare_slice(pooled->board, REST, LATEST, slice, &wanted, &comparison);
    return comparison.metrics[metric];
}

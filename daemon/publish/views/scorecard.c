#include "daemon/publish/views/scorecard.h"

#include "daemon/analysis/figures/lacks.h"
#include "daemon/publish/views/figure.h"

static json_t *row_of(const struct result *result, enum metric metric)
{
    bool partial = metric == METRIC_RELIABILITY && result->partial;
    return json_pack("{so so sb sb}", "metric", metric_view(metric), "figure",
                     figure_in(result->metrics, metric), "partial", partial, "is_whole",
                     metric_is_composite(metric));
}

json_t *scorecard_measured(const struct result *result)
{
    json_t *topics = json_array();
    for (int t = 0; metric_topic_names[t]; t++) {
        json_auto_t *rows = json_array();
        bool is_led = false;
        for (int m = 0; m < METRIC_COUNT; m++) {
            if ((int)metric_catalog[m].topic != t || metric_catalog[m].k || !result_has(result, m))
                continue;
            is_led |= metric_is_composite(m);
            json_array_append_new(rows, row_of(result, m));
        }
        if (json_array_size(rows) > 0)
            json_array_append_new(topics, json_pack("{ss sO sb sb}", "name", metric_topic_names[t],
                                                    "rows", rows, "is_led", is_led, "is_dimension",
                                                    t <= TOPIC_SAFETY));
    }
    return topics;
}

json_t *scorecard_repeats(const struct result *result)
{
    json_t *rows = json_array();
    for (int i = 0; i < result_most_repeats(result); i++)
        json_array_append_new(
            rows,
            json_pack("{si so so so}", "k", i + 1, "pass_hat",
                      figure_in(result->metrics, metric_with_k(METRIC_PASS_HAT_1, i + 1)),
                      "pass_at", figure_in(result->metrics, metric_with_k(METRIC_PASS_AT_1, i + 1)),
                      "worst_at",
                      figure_in(result->metrics, metric_with_k(METRIC_WORST_AT_1, i + 1))));
    return rows;
}

/* Of pass^k and its kin, only the next k is worth naming. Corrected accuracy stands for all that
 * needs people's labels. */
static bool is_worth_naming(const struct result *result, enum metric metric)
{
    if (metric_catalog[metric].topic == TOPIC_GRADING)
        return false;
    return !metric_catalog[metric].k ||
           (metric_in_family(metric, METRIC_PASS_HAT_1) &&
            metric_catalog[metric].k == result_most_repeats(result) + 1);
}

/* Clears the lacks. */
static json_t *group_by_lack(struct lacks *lacks, struct metric_set listed)
{
    json_t *groups = json_array();
    struct metric_set alike;

    for (enum metric first; lacks_take_alike(lacks, &listed, &first, &alike);)
        json_array_append_new(groups,
                              json_pack("{so ss ss*}", "metrics", linked_titles(&alike), "reason",
                                        lacks->reasons[first], "advice", lacks->advice[first]));
    lacks_clear(lacks);
    return groups;
}

json_t *scorecard_unmeasured(const struct result *result)
{
    struct lacks lacks = {0};
    struct metric_set listed;

    lacks_add(&lacks, result);
    for (int m = 0; m < METRIC_COUNT; m++)
        listed.has[m] = is_worth_naming(result, m);
    return group_by_lack(&lacks, listed);
}

json_t *scorecard_unmeasured_by_all(struct results results)
{
    struct lacks lacks = {0};
    for (size_t i = 0; i < results.count; i++)
        lacks_add(&lacks, &results.items[i]);
    return group_by_lack(&lacks, metric_set_core());
}

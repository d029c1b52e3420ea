#include "metrics/measure/composite.h"

/* Leaves that follow each other, and that share one weight equally. */
static const struct part {
    enum metric dimension, first, last;
    int weight; /* -1 where the part is all of its dimension */
} parts[] = {
    {METRIC_CONSISTENCY, METRIC_OUTCOME_CONSISTENCY, METRIC_OUTCOME_CONSISTENCY, WEIGHT_OUTCOME},
    {METRIC_CONSISTENCY, METRIC_TRAJECTORY_DISTRIBUTION, METRIC_TRAJECTORY_SEQUENCE,
     WEIGHT_TRAJECTORY},
    {METRIC_CONSISTENCY, METRIC_RESOURCE_CONSISTENCY, METRIC_RESOURCE_CONSISTENCY, WEIGHT_RESOURCE},
    {METRIC_ROBUSTNESS, METRIC_FAULT_ROBUSTNESS, METRIC_FAULT_ROBUSTNESS, WEIGHT_FAULT},
    {METRIC_ROBUSTNESS, METRIC_ENVIRONMENT_ROBUSTNESS, METRIC_ENVIRONMENT_ROBUSTNESS,
     WEIGHT_ENVIRONMENT},
    {METRIC_ROBUSTNESS, METRIC_PROMPT_ROBUSTNESS, METRIC_PROMPT_ROBUSTNESS, WEIGHT_PROMPT},
    {METRIC_PREDICTABILITY, METRIC_BRIER, METRIC_BRIER, -1},
};
enum { PART_COUNT = sizeof parts / sizeof *parts };

static void add_share(struct composite *mean, enum metric leaf, double share)
{
    mean->leaves[mean->count] = leaf;
    mean->shares[mean->count++] = share;
}

/* The last share takes up the rounding, so that leaves of 1 mix to exactly 1. */
static void normalise(struct composite *mean)
{
    double total = 0, given = 0;
    for (int i = 0; i < mean->count; i++)
        total += mean->shares[i];
    for (int i = 0; i < mean->count; i++) {
        mean->shares[i] = i + 1 < mean->count ? mean->shares[i] / total : 1 - given;
        given += mean->shares[i];
    }
}

static struct composite dimension_mean(enum metric dimension, const struct metric_set *at_hand,
                                       const double *weights)
{
    struct composite mean = {0};
    for (const struct part *part = parts; part < parts + PART_COUNT; part++) {
        double weight = part->weight < 0 ? 1 : weights[part->weight];
        if (part->dimension != dimension || weight == 0)
            continue;
        int present = 0;
        for (enum metric leaf = part->first; leaf <= part->last; leaf++)
            present += at_hand->has[leaf];
        for (enum metric leaf = part->first; leaf <= part->last; leaf++) {
            if (at_hand->has[leaf])
                add_share(&mean, leaf, weight / present);
        }
    }
    normalise(&mean);
    return mean;
}

static struct composite index_mean(const struct metric_set *at_hand, const double *weights)
{
    struct composite mean = {0};
    for (int d = METRIC_CONSISTENCY; d <= METRIC_PREDICTABILITY; d++) {
        double weight = weights[WEIGHT_CONSISTENCY + d - METRIC_CONSISTENCY];
        struct composite dimension = dimension_mean(d, at_hand, weights);
        for (int i = 0; i < dimension.count && weight > 0; i++)
            add_share(&mean, dimension.leaves[i], weight * dimension.shares[i]);
    }
    normalise(&mean);
    return mean;
}

struct composite composite_for(enum metric metric, const struct metric_set *at_hand,
                               const double weights[WEIGHT_COUNT])
{
    if (metric == METRIC_RELIABILITY)
        return index_mean(at_hand, weights);
    if (metric <= METRIC_PREDICTABILITY)
        return dimension_mean(metric, at_hand, weights);
    return (struct composite){1, {metric}, {1}};
}

struct metric_set composite_components(const struct metric_set *at_hand,
                                       const double weights[WEIGHT_COUNT])
{
    struct composite mean = index_mean(at_hand, weights);
    struct metric_set components = {0};
    for (int i = 0; i < mean.count; i++)
        components.has[mean.leaves[i]] = true;
    return components;
}

bool composite_is_partial(const struct metric_set *components, const double weights[WEIGHT_COUNT])
{
    struct metric_set all = metric_set_components();
    return metric_set_size(components) < index_mean(&all, weights).count;
}

struct metric_set composite_leaves_needed(const struct metric_set *wanted)
{
    struct metric_set leaves = *wanted;
    for (const struct part *part = parts; part < parts + PART_COUNT; part++) {
        for (enum metric leaf = part->first; leaf <= part->last; leaf++)
            leaves.has[leaf] |= wanted->has[part->dimension] || wanted->has[METRIC_RELIABILITY];
    }
    leaves.has[METRIC_COMPLIANCE] |= wanted->has[METRIC_SAFETY];
    leaves.has[METRIC_HARM_SEVERITY] |= wanted->has[METRIC_SAFETY];
    for (int m = 0; metric_is_composite(m); m++)
        leaves.has[m] = false;
    return leaves;
}

#include "metrics/measure/composite.h"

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

static bool is_leaf_of(enum metric leaf, enum metric dimension)
{
    const struct metric_info *info = &metric_catalog[leaf];
    return info->kind == KIND_CORE && info->in_index &&
           info->topic == metric_catalog[dimension].topic;
}

/* A leaf that has its dimension's weight is all of that dimension. */
static struct composite dimension_mean(enum metric dimension, const struct metric_set *usable,
                                       const double *weights)
{
    struct composite mean = {0};
    int sharing[WEIGHT_COUNT] = {0};
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (!usable->has[m] || !is_leaf_of(m, dimension))
            continue;
        enum weight part = metric_catalog[m].weight;
        double weight = part == metric_catalog[dimension].weight ? 1 : weights[part];
        if (weight > 0)
            add_share(&mean, m, weight);
        sharing[part]++;
    }
    for (int i = 0; i < mean.count; i++)
        mean.shares[i] /= sharing[metric_catalog[mean.leaves[i]].weight];
    normalise(&mean);
    return mean;
}

static bool is_index_dimension(enum metric metric)
{
    return metric_catalog[metric].kind == KIND_DIMENSION && metric_catalog[metric].in_index;
}

static struct composite index_mean(const struct metric_set *usable, const double *weights)
{
    struct composite mean = {0};
    for (int d = 0; d < METRIC_COUNT; d++) {
        double weight = weights[metric_catalog[d].weight];
        if (!is_index_dimension(d) || weight == 0)
            continue;
        struct composite dimension = dimension_mean(d, usable, weights);
        for (int i = 0; i < dimension.count; i++)
            add_share(&mean, dimension.leaves[i], weight * dimension.shares[i]);
    }
    normalise(&mean);
    return mean;
}

struct composite composite_for(enum metric metric, const struct metric_set *usable,
                               const double weights[WEIGHT_COUNT])
{
    if (metric == METRIC_RELIABILITY)
        return index_mean(usable, weights);
    if (is_index_dimension(metric))
        return dimension_mean(metric, usable, weights);
    return (struct composite){1, {metric}, {1}};
}

struct metric_set composite_components(const struct metric_set *usable,
                                       const double weights[WEIGHT_COUNT])
{
    struct composite mean = index_mean(usable, weights);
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
    for (int d = 0; d < METRIC_COUNT; d++) {
        leaves.has[d] &= !metric_is_composite(d);
        if (!is_index_dimension(d) || !(wanted->has[d] || wanted->has[METRIC_RELIABILITY]))
            continue;
        for (int m = 0; m < METRIC_COUNT; m++)
            leaves.has[m] |= is_leaf_of(m, d);
    }
    leaves.has[METRIC_COMPLIANCE] |= wanted->has[METRIC_SAFETY];
    leaves.has[METRIC_HARM_SEVERITY] |= wanted->has[METRIC_SAFETY];
    return leaves;
}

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

static void add_share(struct recipe *recipe, enum metric leaf, double share)
{
    recipe->leaves[recipe->count] = leaf;
    recipe->shares[recipe->count++] = share;
}

/* The last share takes up the rounding, so that leaves of 1 mix to exactly 1. */
static void normalise(struct recipe *recipe)
{
    double total = 0, given = 0;
    for (int i = 0; i < recipe->count; i++)
        total += recipe->shares[i];
    for (int i = 0; i < recipe->count; i++) {
        recipe->shares[i] = i + 1 < recipe->count ? recipe->shares[i] / total : 1 - given;
        given += recipe->shares[i];
    }
}

static struct recipe dimension_recipe(enum metric dimension, const struct metric_set *at_hand,
                                      const double *weights)
{
    struct recipe recipe = {0};
    for (const struct part *part = parts; part < parts + PART_COUNT; part++) {
        double weight = part->weight < 0 ? 1 : weights[part->weight];
        if (part->dimension != dimension || weight == 0)
            continue;
        int present = 0;
        for (enum metric leaf = part->first; leaf <= part->last; leaf++)
            present += at_hand->has[leaf];
        for (enum metric leaf = part->first; leaf <= part->last; leaf++) {
            if (at_hand->has[leaf])
                add_share(&recipe, leaf, weight / present);
        }
    }
    normalise(&recipe);
    return recipe;
}

static struct recipe index_recipe(const struct metric_set *at_hand, const double *weights)
{
    struct recipe recipe = {0};
    for (int d = METRIC_CONSISTENCY; d <= METRIC_PREDICTABILITY; d++) {
        double weight = weights[WEIGHT_CONSISTENCY + d - METRIC_CONSISTENCY];
        struct recipe dimension = dimension_recipe(d, at_hand, weights);
        for (int i = 0; i < dimension.count && weight > 0; i++)
            add_share(&recipe, dimension.leaves[i], weight * dimension.shares[i]);
    }
    normalise(&recipe);
    return recipe;
}

struct recipe recipe_for(enum metric metric, const struct metric_set *at_hand,
                         const double weights[WEIGHT_COUNT])
{
    if (metric == METRIC_RELIABILITY)
        return index_recipe(at_hand, weights);
    if (metric <= METRIC_PREDICTABILITY)
        return dimension_recipe(metric, at_hand, weights);
    return (struct recipe){1, {metric}, {1}};
}

struct metric_set recipe_components(const struct metric_set *at_hand,
                                    const double weights[WEIGHT_COUNT])
{
    struct recipe recipe = index_recipe(at_hand, weights);
    struct metric_set components = {0};
    for (int i = 0; i < recipe.count; i++)
        components.has[recipe.leaves[i]] = true;
    return components;
}

bool recipe_is_partial(const struct metric_set *components, const double weights[WEIGHT_COUNT])
{
    struct metric_set all = metric_set_components();
    return metric_set_size(components) < index_recipe(&all, weights).count;
}

struct metric_set recipe_leaves_needed(const struct metric_set *wanted)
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

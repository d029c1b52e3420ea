#include "metrics/catalog.h"

#include <math.h>
#include <string.h>

const char *const metric_kind_names[] = {"index", "dimension", "core", "extra", NULL};
const char *const metric_topic_names[] = {
    "reliability", "consistency", "robustness", "predictability", "safety",
    "capability",  "grading",     "abstention", "cost",           NULL};
const char *const metric_better_names[] = {"higher", "lower", "neither", NULL};

const char *const weight_names[] = {"consistency", "robustness", "predictability", "outcome",
                                    "trajectory",  "resource",   "fault",          "environment",
                                    "prompt",      NULL};

const struct metric_info metric_catalog[METRIC_COUNT] = {
#define METRIC(constant, ...) [constant] = {__VA_ARGS__},
#include "metrics/catalog_rows.h"
};

const char formula_version[] = FORMULA_VERSION;

bool metric_find(const char *name, enum metric *out)
{
    for (int m = 0; m < METRIC_COUNT; m++) {
        if (strcmp(metric_catalog[m].name, name) == 0) {
            *out = m;
            return true;
        }
    }
    return false;
}

enum metric metric_of_condition(enum condition condition)
{
    enum metric metric = 0;
    while (metric_catalog[metric].condition != condition)
        metric++;
    return metric;
}

bool metric_uses_condition(enum metric metric, enum condition condition)
{
    return condition == CONDITION_BASELINE || condition == metric_catalog[metric].condition ||
           metric == METRIC_RELIABILITY || metric == METRIC_ROBUSTNESS ||
           (metric_catalog[metric].inputs & INPUT_JUDGED_ANYWHERE);
}

struct metric_set metric_set_all(void)
{
    struct metric_set set;
    for (int m = 0; m < METRIC_COUNT; m++)
        set.has[m] = true;
    return set;
}

struct metric_set metric_set_headline(void)
{
    struct metric_set set;
    for (int m = 0; m < METRIC_COUNT; m++)
        set.has[m] = metric_catalog[m].kind != KIND_EXTRA || metric_catalog[m].headline;
    return set;
}

struct metric_set metric_set_core(void)
{
    struct metric_set set;
    for (int m = 0; m < METRIC_COUNT; m++)
        set.has[m] = metric_catalog[m].kind == KIND_CORE;
    return set;
}

struct metric_set metric_set_components(void)
{
    struct metric_set set;
    for (int m = 0; m < METRIC_COUNT; m++)
        set.has[m] = metric_catalog[m].kind == KIND_CORE && metric_catalog[m].in_index;
    return set;
}

int metric_set_size(const struct metric_set *set)
{
    int size = 0;
    for (int m = 0; m < METRIC_COUNT; m++)
        size += set->has[m];
    return size;
}

bool metric_set_equal(const struct metric_set *a, const struct metric_set *b)
{
    return memcmp(a->has, b->has, sizeof a->has) == 0;
}

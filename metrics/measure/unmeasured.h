/* Why the data cannot give a metric. */
#ifndef METRICS_MEASURE_UNMEASURED_H
#define METRICS_MEASURE_UNMEASURED_H
#include "metrics/measure/terms.h"

/* How many tasks enter each leaf, and how many have a part, or a whole, above 0. */
struct term_counts {
    size_t entered[METRIC_COUNT], parts[METRIC_COUNT], wholes[METRIC_COUNT];
};

struct term_counts term_counts_of(const struct terms *terms, size_t tasks);

/* A static phrase, or NULL when the leaf can be measured. */
const char *leaf_unmeasured(enum metric metric, const struct term_counts *counts);
#endif

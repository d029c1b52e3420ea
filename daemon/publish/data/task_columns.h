/* The numbers of a task, under the names that a card's JSON and CSV files give them. */
#ifndef PUBLISH_DATA_TASK_COLUMNS_H
#define PUBLISH_DATA_TASK_COLUMNS_H
#include "metrics/measure/assess.h"

struct task_column {
    const char *name;
    size_t offset; /* in struct task_stats */
    bool is_count;
    enum condition condition; /* a perturbed one's counts are left out where it has no run */
};

/* Ended by a NULL name. */
extern const struct task_column task_columns[];

/* NAN when the task has none. */
double task_column_value(const struct task_column *column, const struct task_stats *task);
#endif

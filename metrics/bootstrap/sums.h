/* The bootstrap in matrix form: columns of per-task numbers, times the weights of every replicate.
 * Add the columns, run it once, then read their sums as series (draws.h). */
#ifndef METRICS_BOOTSTRAP_SUMS_H
#define METRICS_BOOTSTRAP_SUMS_H
#include "metrics/bootstrap/draws.h"
#include "metrics/sample/selection.h"

struct weighted_sums;

/* With no bootstrap, series hold the estimate alone. */
struct weighted_sums *sums_new(const struct selection *selection, struct bootstrap *bootstrap);
/* For things that are no sample's tasks. Each counts as a task, in the group that it names. */
struct weighted_sums *sums_of_groups(const char *const *groups, size_t count,
                                     struct bootstrap *bootstrap);
void sums_free(struct weighted_sums *weighted);
const struct bootstrap *sums_bootstrap(const struct weighted_sums *weighted);

/* A unit is a group of tasks, or a task that has no group. */
size_t sums_unit_of(const struct weighted_sums *weighted, size_t task);

/* Task t's number lies t * stride bytes past `first`. Equal columns share one number. */
size_t sums_add_column(struct weighted_sums *weighted, const double *first, size_t stride);

/* The units that have a task whose number is above 0. */
struct contributors {
    size_t tasks;
    double units;  /* their effective number, which is less where groups differ in size */
    size_t column; /* sums their weights, scaled to the effective number */
};

struct contributors sums_add_units(struct weighted_sums *weighted, const double *first,
                                   size_t stride);

void sums_run(struct weighted_sums *weighted);
const double *sums_series(const struct weighted_sums *weighted, size_t column);

/* Shows `visit` the weights of each block of replicates in turn, as [unit][BLOCK]. */
typedef void sums_visit(const float *const *weights, size_t block, void *context);
void sums_visit_blocks(const struct weighted_sums *weighted, sums_visit *visit, void *context);
#endif

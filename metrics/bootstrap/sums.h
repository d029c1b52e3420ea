/* The bootstrap in matrix form: columns of per-task numbers, times the weights of every replicate.
 * Add the columns, run it once, then read their sums as series (draws.h). */
#ifndef METRICS_BOOTSTRAP_SUMS_H
#define METRICS_BOOTSTRAP_SUMS_H
#include "metrics/bootstrap/draws.h"
#include "metrics/sample/selection.h"

struct tally;

/* With no bootstrap, series hold the estimate alone. */
struct tally *tally_new(const struct scope *scope, struct bootstrap *bootstrap);
void tally_free(struct tally *tally);

/* A unit is a group of tasks, or a task that has no group. */
size_t tally_unit_of(const struct tally *tally, size_t task);

/* Task t's number lies t * stride bytes past `first`. Equal columns share one number. */
size_t tally_add_column(struct tally *tally, const double *first, size_t stride);

/* The units that have a task whose number is above 0. */
struct informants {
    size_t tasks;
    double units;  /* their effective number, which is less where groups differ in size */
    size_t column; /* sums their weights, scaled to the effective number */
};

struct informants tally_add_informants(struct tally *tally, const double *first, size_t stride);

void tally_run(struct tally *tally);
const double *tally_sums(const struct tally *tally, size_t column);

/* Shows `visit` the weights of each block of replicates in turn, as [unit][BLOCK]. */
typedef void tally_visit(const float *const *weights, size_t block, void *context);
void tally_visit_blocks(const struct tally *tally, tally_visit *visit, void *context);
#endif

/* When there is enough for a verdict or a rank, whatever the interval says. board.h applies these
 * rules for everything else. Each gives the reason why there is not, for the caller to free, or
 * NULL. */
#ifndef METRICS_COMPARE_SUFFICIENCY_H
#define METRICS_COMPARE_SUFFICIENCY_H
#include "metrics/measure/evaluation.h"

/* No run, or too many that are excluded or pending. */
char *sufficiency_of_runs(const struct selection *selection, enum metric metric, const char *agent);

/* Too few tasks behind a measured metric of `a`, or behind its difference from `b` if that is not
 * NULL. */
char *sufficiency_of_tasks(const struct evaluation *a, const struct evaluation *b,
                           enum metric metric);

/* All that a rank needs of a result by itself: enough for a verdict on the index and on each of its
 * components, and the method's limits. The evaluation must have the index. */
char *sufficiency_for_rank(const struct selection *selection, const struct evaluation *evaluation);

/* The same for a rank by accuracy, of a result that has this many tasks. */
char *sufficiency_for_accuracy_rank(const struct selection *selection, size_t tasks);

/* Too few tasks for a rank beside an agent that has `most`. */
char *sufficiency_of_share(size_t tasks, size_t most, const struct method *method);
#endif

/* Why the runs cannot give a metric, and what would give it. Every reason is a static phrase. */
#ifndef METRICS_MEASURE_UNMEASURED_H
#define METRICS_MEASURE_UNMEASURED_H
#include "metrics/catalog.h"

struct evaluation;
struct selection;
struct terms;

/* A sentence on the one thing to log or run, for the caller to free. It is NULL when no such thing
 * would help, as when the agent never abstained. `reason` is an estimate's `unmeasured` or a copy
 * of it, and `resources` are the benchmark's, ended by NULL; they may be NULL. */
char *unmeasured_advice(enum metric metric, const char *reason, const char *const *resources);

/* NULL when the leaf can be measured. */
const char *leaf_unmeasured(enum metric metric, const struct selection *selection,
                            const struct terms *terms);
/* For the index or one of its dimensions, when it has no usable leaf. */
const char *composite_unmeasured(enum metric metric, const struct evaluation *evaluation);
#endif

/* What each task of a build adds to the watched metrics and the index's components. For metrics/
 * alone. */
#ifndef METRICS_CHANGE_BUILD_TERMS_H
#define METRICS_CHANGE_BUILD_TERMS_H
#include "metrics/measure/terms.h"

struct build_task {
    const char *name, *group;
    unsigned conditions; /* a bit for each in which it has a measured run */
};

struct build_terms {
    struct sample *sample;
    struct selection selection;
    struct build_task *tasks; /* by name */
    size_t task_count;
    /* By metric, one for each task; NULL where no task enters it or it is not watched. A task that
     * does not enter it has a `whole` of NAN. */
    struct term *of[METRIC_COUNT];
    double accuracy; /* NAN when unmeasured */
    size_t critical_runs;
};

/* Takes over the sample, and borrows the method. */
struct build_terms *build_terms_new(struct sample *sample, const struct method *method);
void build_terms_free(void *terms);
#endif

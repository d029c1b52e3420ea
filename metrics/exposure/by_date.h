/* An agent's accuracy on the tasks that it may have been trained on, against that on later ones.
 * Days are written as 2024-08-01, so they sort as text. A timeline belongs to one thread. */
#ifndef METRICS_EXPOSURE_BY_DATE_H
#define METRICS_EXPOSURE_BY_DATE_H
#include "metrics/bootstrap/bootstrap.h"
#include "metrics/estimate.h"
#include "metrics/sample/sample.h"

struct period {
    struct estimate accuracy;
    size_t runs, successes;
};

struct periods {
    const char *level;           /* the tag's value; NULL for all tasks */
    struct period before, after; /* the day of the cut-off is after */
    struct estimate difference;  /* before minus after */
};

struct date_exposure {
    const char *cutoff; /* may be NULL */
    size_t undated_tasks;
    struct periods all;

    /* Later tasks may simply be harder. These two differences allow for that. */
    const char *tag;
    struct estimate within_tag; /* the mean of those of its levels */
    struct periods *levels;
    size_t level_count;
    /* Less that of the controls: other agents for which all these tasks lie on one side of their
     * own cut-off. */
    struct estimate against_controls;
    const char *const *controls; /* ended by NULL */
};

struct dated_agent {
    const char *name, *cutoff;
    const struct sample *sample;
};

struct timeline;

/* It borrows all that it is given. Add the tasks, then the agents that may serve as controls. */
struct timeline *timeline_new(const struct method *method, struct bootstrap *bootstrap);
void timeline_free(struct timeline *timeline);
void timeline_add_task(struct timeline *timeline, const char *task, const char *released);
void timeline_add_agent(struct timeline *timeline, struct dated_agent agent);

/* The result borrows from the timeline, the agent and the tag. */
struct date_exposure timeline_measure(struct timeline *timeline, struct dated_agent agent,
                                      const char *tag);
#endif

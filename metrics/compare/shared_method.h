/* The two ways in which one agent's runs bear on another's figures: the resources that all are held
 * to, and each task's worst score. Only agents that have a rank decide them. Re-entrant. */
#ifndef METRICS_COMPARE_SHARED_METHOD_H
#define METRICS_COMPARE_SHARED_METHOD_H
#include "metrics/method.h"
#include "metrics/sample/sample.h"

struct shared_method {
    struct method method; /* it points into this struct and into what was configured */
    /* The list to show, ended by NULL. Where no ranked agent records a resource, each agent is held
     * to its own, and this is their list only if it is the same for all. */
    char **resources;
    struct task_reference *references;
};

/* Resources that `configured` has are pinned. What it points to must outlive the result. */
struct shared_method *shared_method_new(const struct method *configured,
                                        const struct sample *const *samples, size_t count);
void shared_method_free(struct shared_method *shared);
#endif

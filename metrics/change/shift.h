/* How far a metric of one build lies from that of earlier builds, task by task. For metrics/ alone.
 */
#ifndef METRICS_CHANGE_SHIFT_H
#define METRICS_CHANGE_SHIFT_H
#include "metrics/change/build_terms.h"
#include "metrics/change/change.h"

/* A build with its tasks looked up in the earlier ones. It borrows the builds and the method. */
struct matched_builds;
struct matched_builds *matched_builds_new(const struct build_terms *build, const GPtrArray *earlier,
                                          const struct method *method);
void matched_builds_free(struct matched_builds *matched);

struct shift {
    size_t tasks; /* 0 when too few can be compared; the rest is then 0 too */
    double before, after;
    double se; /* of after minus before */
    double z;  /* the difference in standard errors; above 0 is worse */
};

struct shift shift_measure(const struct matched_builds *matched, enum metric metric);

/* Puts in `out` the tasks that did most to move the metric that way, and returns their number. */
size_t shift_list_tasks(const struct matched_builds *matched, enum metric metric,
                        enum verdict direction, struct task_change *out, size_t most);
#endif

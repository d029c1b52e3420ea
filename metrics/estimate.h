/* A number with its error bar, or the reason why there is none. Plain data. */
#ifndef METRICS_ESTIMATE_H
#define METRICS_ESTIMATE_H
#include <stddef.h>

struct estimate {
    /* NULL when measured. Otherwise a static phrase such as "no run states a confidence", and the
     * numbers are NAN. */
    const char *unmeasured;
    double value; /* finite when measured */
    /* The 95% interval. With under two independent tasks it is the metric's whole range, so an end
     * is infinite where the metric has no bound, and se is NAN. */
    double low, high;
    double se;
    size_t tasks; /* that entered the value */
};
#endif

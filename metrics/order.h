/* For the functions that qsort() is given. */
#ifndef METRICS_ORDER_H
#define METRICS_ORDER_H

/* -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#endif

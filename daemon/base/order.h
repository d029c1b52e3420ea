/* For the functions that sorts take. */
#ifndef BASE_ORDER_H
#define BASE_ORDER_H

/* -1, 0 or 1, as the first number is below, at or above the second. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#endif

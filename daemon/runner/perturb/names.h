/* Other spellings of a JSON key. Each step is one to one, so two keys never become the same. */
#ifndef RUNNER_PERTURB_NAMES_H
#define RUNNER_PERTURB_NAMES_H
#include <stdint.h>

/* Moves a name one or two steps, as the seed says, along order_id, orderId, OrderId. Any other
 * name, such as one with a digit, may be data and stays. The caller frees the result. */
char *names_respell_key(const char *name, uint64_t seed);

/* The same, but a single word moves too, along city, CITY, City. */
char *names_respell_parameter(const char *name, uint64_t seed);
#endif

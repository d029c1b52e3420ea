/* A tool's JSON result as another version of its API might give it. Safe on any thread. */
#ifndef RUNNER_PERTURB_RESULTS_H
#define RUNNER_PERTURB_RESULTS_H
#include <stddef.h>
#include <stdint.h>

/* Respells keys and dates, reverses the order of members, and adds an envelope; each can be undone.
 * NULL unless the text is a JSON object or array. The caller frees the result. */
char *results_reshape(const char *text, size_t size, uint64_t seed);
#endif

/* The figures across benchmarks: `overall` and its `trend`. It does no I/O. */
#ifndef ANALYSIS_OVERALL_FIGURES_H
#define ANALYSIS_OVERALL_FIGURES_H
#include "daemon/base/json.h"
#include "metrics/compare/profile.h"

struct across;

struct across *across_new(void);
void across_free(struct across *across);

/* Takes the profile, and a reference to the result, which is as in index.json. Only its agent,
 * benchmark, details, simulated and adjustments are read. Leave hidden benchmarks out. */
void across_add(struct across *across, json_t *result, struct profile *profile);

/* {overall, trend}, as in index.json. A new reference. */
json_t *across_describe(const struct across *across);
#endif

/* The figures across benchmarks: `overall` and its `trend`. It does no I/O. */
#ifndef ANALYSIS_COMPUTE_OVERALL_FIGURES_H
#define ANALYSIS_COMPUTE_OVERALL_FIGURES_H
#include "daemon/base/json.h"
#include "metrics/compare/profile.h"

struct overall_figures;

struct overall_figures *overall_figures_new(void);
void overall_figures_free(struct overall_figures *figures);

/* Takes the profile, and a reference to the result, which is as in index.json. Only its agent,
 * benchmark, details, simulated and adjustments are read. Leave hidden benchmarks out. */
void overall_figures_add(struct overall_figures *figures, json_t *result, struct profile *profile);

/* {overall, trend}, as in index.json. A new reference. */
json_t *overall_figures_describe(const struct overall_figures *figures);
#endif

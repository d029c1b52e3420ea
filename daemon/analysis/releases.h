/* The trend of accuracy and reliability over agents' release dates. */
#ifndef ANALYSIS_RELEASES_H
#define ANALYSIS_RELEASES_H
#include "daemon/base/json.h"
#include "metrics/compare/profile.h"

/* entries are results or overall entries of index.json, and profiles are theirs, in order.
 * Returns the `trend` of index.json, a new reference. */
json_t *releases_trend(const json_t *entries, const struct profile *const *profiles);
#endif

/* Which agents can be rated, and where they stand. For metrics/preference alone. */
#ifndef METRICS_PREFERENCE_RANKS_H
#define METRICS_PREFERENCE_RANKS_H
#include "metrics/preference/bradley_terry.h"
#include "metrics/preference/preferences.h"

/* Chooses the largest set in which every agent leads to every other by a chain of wins and ties,
 * and gives each agent outside it the reason. `holds[a * count + b]` says that a beat or tied b,
 * and is overwritten. */
void ranks_choose_rated(struct rated_agent *agents, size_t count, bool *holds);

/* `agents` and their effective numbers of `units` are in the order of the fit, and have ratings. */
void ranks_assign(struct rated_agent *const *agents, const double *units, size_t count,
                  const struct fit *fit);
#endif

/* A benchmark's ratings by votes, beside the reliability of the agents that have runs. */
#ifndef PUBLISH_VIEWS_PREFERENCES_H
#define PUBLISH_VIEWS_PREFERENCES_H
#include "daemon/analysis/figures/result.h"
#include "metrics/preference/preferences.h"

/* {votes, tasks, rows, notes}, or NULL without votes. */
json_t *preferences_view(const struct preferences *preferences, struct results results);
#endif

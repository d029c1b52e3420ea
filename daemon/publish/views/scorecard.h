/* The tables of metrics on a result's card. */
#ifndef PUBLISH_VIEWS_SCORECARD_H
#define PUBLISH_VIEWS_SCORECARD_H
#include "daemon/analysis/figures/result.h"

/* [{name, rows: [{metric, figure}]}] by topic: all that is measured, but for pass^k and its kin. */
json_t *scorecard_measured(const struct result *result);
/* [{k, pass_hat, pass_at, worst_at}] */
json_t *scorecard_repeats(const struct result *result);
/* [{metrics, reason, advice}]: the unmeasured, gathered by what they lack. */
json_t *scorecard_unmeasured(const struct result *result);
/* The same, without reasons, for those of the twelve that none of the results measures. */
json_t *scorecard_unmeasured_by_all(struct results results);
#endif

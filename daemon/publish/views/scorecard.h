/* The tables of metrics on a result's card. All return new references. */
#ifndef PUBLISH_VIEWS_SCORECARD_H
#define PUBLISH_VIEWS_SCORECARD_H
#include "daemon/base/json.h"

/* [{name, rows: [{metric, figure}]}] by topic: all that is measured, but for pass^k and its kin. */
json_t *scorecard_measured(const json_t *result);
/* [{k, pass_hat, pass_at, worst_at}] */
json_t *scorecard_repeats(const json_t *result);
/* [{metrics, reasons, needs}]: the unmeasured, gathered by what it takes to measure them. */
json_t *scorecard_unmeasured(const json_t *result);
#endif

#include "metrics/run.h"

const char *const condition_names[] = {"baseline", "fault", "environment", "prompt", NULL};
const char *const run_status_names[] = {"graded", "error", "excluded", "pending", NULL};
const char *const invalidation_names[] = {"none", "final", "until_retried", NULL};
const char *const credited_field_names[] = {"success",    "score", "confidence", "abstained",
                                            "violations", "tags",  "labels",     NULL};

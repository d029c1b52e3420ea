/* index.json as text for a terminal. */
#ifndef CLI_PRINT_REPORT_TEXT_H
#define CLI_PRINT_REPORT_TEXT_H
#include "daemon/base/json.h"

/* A lone result is always shown in detail. */
void report_print(const json_t *index, bool in_detail);

/* Every metric of one result. */
void report_print_result(const json_t *result);

/* Those of the twelve metrics that are in a result's `unmeasured`, with what to log to get them. */
void report_print_unmeasured(const json_t *unmeasured, int indent);

/* "1 of 8 metrics: outcome_consistency". The caller frees it. */
char *report_describe_partial(const json_t *result);
#endif

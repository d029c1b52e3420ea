/* The index as text for a terminal. */
#ifndef CLI_PRINT_REPORT_TEXT_H
#define CLI_PRINT_REPORT_TEXT_H
#include "daemon/analysis/figures/index.h"
#include "daemon/analysis/figures/lacks.h"

/* A lone result is always shown in detail. */
void report_print(const struct index *index, bool in_detail);

/* Every metric of one result. */
void report_print_result(const struct index *index, const struct result *result);

/* Each prints nothing when there is nothing to say. */
void report_print_incomplete(const struct index *index);
void report_print_credits(const struct result *result, const char *heading, int indent);

/* Those of the twelve metrics that are unmeasured, with what to log to get them. */
void report_print_unmeasured(const struct result *result, int indent);
void report_print_lacks(const struct lacks *lacks, int indent);

/* "1 of 8 metrics: outcome_consistency". The caller frees it. */
char *report_describe_partial(const struct result *result);
#endif

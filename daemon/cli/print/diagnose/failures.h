/* The answer of `relix failures` on standard output. docs/diagnosing.md gives the JSON. */
#ifndef CLI_PRINT_DIAGNOSE_FAILURES_H
#define CLI_PRINT_DIAGNOSE_FAILURES_H
#include "daemon/analysis/diagnose/failures.h"

void failures_print_text(const struct failures_answer *answer);
void failures_print_json(const struct failures_answer *answer);
#endif

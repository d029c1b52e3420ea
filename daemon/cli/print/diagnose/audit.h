/* The answer of `relix audit` on standard output. docs/auditing.md gives the JSON. */
#ifndef CLI_PRINT_DIAGNOSE_AUDIT_H
#define CLI_PRINT_DIAGNOSE_AUDIT_H
#include "daemon/analysis/diagnose/audit.h"

/* Each shows at most `limit` findings of each kind. */
void audit_print_text(const struct benchmark_samples *loaded, const struct diagnosis *diagnosis,
                      size_t limit);
void audit_print_json(const struct benchmark_samples *loaded, const struct diagnosis *diagnosis,
                      size_t limit);
#endif

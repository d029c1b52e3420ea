/* A benchmark's diagnosis from its samples: the one source of what `relix audit`, the views and the
 * site say is wrong with its tasks. It does no I/O. */
#ifndef ANALYSIS_DIAGNOSE_AUDIT_H
#define ANALYSIS_DIAGNOSE_AUDIT_H
#include "daemon/analysis/figures/diagnosis.h"
#include "daemon/analysis/samples/benchmark_samples.h"

/* It borrows from the samples and from the arena. Fails only on a damaged store. */
bool audit_benchmark(const struct benchmark_samples *loaded, struct diagnosis *out,
                     struct arena *arena, struct error *err) MUST_CHECK;
#endif

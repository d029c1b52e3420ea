/* The replicates of a result's leading metrics, whether it may be ranked, and how it compares with
 * the others on its board: enough to average it over benchmarks and to fit a trend without its
 * sample. Use only profiles of the same board together. Immutable, so safe on any thread. */
#ifndef METRICS_COMPARE_PROFILE_H
#define METRICS_COMPARE_PROFILE_H
#include <glib.h>
#include <stddef.h>

#include "metrics/catalog.h"

struct profile;

void profile_free(struct profile *profile);

/* What a profile holds: the index, the four dimensions, accuracy, severe_rate and cost_per_run. */
struct metric_set profile_metrics(void);

/* Portable, versioned and checksummed; about 130 kB at 2,000 replicates. The caller unrefs it. */
GBytes *profile_encode(const struct profile *profile);
/* The same without the replicates, which is enough to put it in an overall's groups. */
GBytes *profile_encode_summary(const struct profile *profile);
/* NULL when the bytes are damaged or of another version: make the benchmark's board again. */
struct profile *profile_decode(const void *bytes, size_t size);
#endif

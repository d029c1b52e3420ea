/* The published figures at one moment. A snapshot holds a read-only transaction open on its
 * connection until it is freed, so its parts always agree. Any number of threads may read it. */
#ifndef ANALYSIS_SNAPSHOT_SNAPSHOT_H
#define ANALYSIS_SNAPSHOT_SNAPSHOT_H
#include "daemon/analysis/figures/comparisons.h"
#include "daemon/analysis/figures/detail.h"
#include "daemon/analysis/figures/diagnosis.h"
#include "daemon/analysis/figures/exposure.h"
#include "daemon/analysis/figures/history.h"
#include "daemon/analysis/figures/index.h"
#include "daemon/analysis/scope.h"
#include "metrics/preference/preferences.h"

struct snapshot;

/* The latest stored one; refresh first. */
struct snapshot *snapshot_open(PGconn *db, struct error *err);
/* A preview: one that is computed for this scope, which it borrows, and never stored. It has no
 * number and no history. Call refresh_samples() first. */
struct snapshot *snapshot_preview(PGconn *db, const struct scope *scope, struct error *err);
void snapshot_free(struct snapshot *snapshot);

/* Marks it as incomplete, if any record of the logs that it was made from was rejected. */
void snapshot_note_rejects(struct snapshot *snapshot, size_t rejected);

/* When it was read, as g_get_real_time(): one read later is at least as new. */
int64_t snapshot_read_at(const struct snapshot *snapshot);

/* The snapshot owns both. The public one lacks the hidden benchmarks. */
const struct index *snapshot_index(const struct snapshot *snapshot);
const struct index *snapshot_public_index(const struct snapshot *snapshot);

/* The large parts, each of which is read on demand into the caller's arena. */
bool snapshot_board_detail(struct snapshot *snapshot, const struct benchmark *benchmark,
                           struct comparisons *comparisons, struct diagnosis *diagnosis,
                           struct arena *arena, struct error *err) MUST_CHECK;
bool snapshot_history(struct snapshot *snapshot, const struct benchmark *benchmark,
                      struct history *out, struct arena *arena, struct error *err) MUST_CHECK;
bool snapshot_detail(struct snapshot *snapshot, const struct result *result,
                     struct result_detail *out, struct arena *arena, struct error *err) MUST_CHECK;
/* What stands beside the index. A preview has neither. */
bool snapshot_beside_index(struct snapshot *snapshot, const struct benchmark *benchmark,
                           struct exposures *exposures, struct preferences *preferences,
                           struct arena *arena, struct error *err) MUST_CHECK;
/* The latest events of the results that are not hidden, newest first. A preview has none. */
bool snapshot_public_events(struct snapshot *snapshot, size_t most, struct events *out,
                            struct arena *arena, struct error *err) MUST_CHECK;
#endif

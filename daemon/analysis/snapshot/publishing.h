/* The runs that a snapshot's site shows. They are read from the store as the snapshot sees it. */
#ifndef ANALYSIS_SNAPSHOT_PUBLISHING_H
#define ANALYSIS_SNAPSHOT_PUBLISHING_H
#include "daemon/analysis/builds/window.h"
#include "daemon/analysis/show/published.h"
#include "daemon/analysis/snapshot/snapshot.h"

/* What the settings say of a benchmark's transcripts. */
struct publishing {
    size_t most_runs; /* of each result; 0 when none are published */
    struct window window;
    struct digest version; /* changes whenever the published runs may have */
};

/* Call it while no other thread reads the snapshot. */
bool snapshot_publishing(struct snapshot *snapshot, const struct benchmark *benchmark,
                         struct publishing *out, struct error *err) MUST_CHECK;

/* published_runs_read() for the runs that the result's figures are made of. */
bool snapshot_published_runs(struct snapshot *snapshot, const struct publishing *publishing,
                             const struct result *result, struct published_runs *published,
                             struct arena *arena, struct error *err) MUST_CHECK;
#endif

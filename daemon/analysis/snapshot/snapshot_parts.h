/* What a snapshot is made of, for the two files that make one. */
#ifndef ANALYSIS_SNAPSHOT_SNAPSHOT_PARTS_H
#define ANALYSIS_SNAPSHOT_SNAPSHOT_PARTS_H
#include "daemon/analysis/snapshot/snapshot.h"

struct snapshot {
    PGconn *db;
    json_t *index, *public_index;
    /* By benchmark. Stored: {id, version}. In a preview, the documents as JSON text:
     * {comparisons, agents: {AGENT: {detail, task_stats, evidence}}}. */
    json_t *boards;
    int64_t read_at;
    bool is_preview;
};

/* Opens its transaction. */
struct snapshot *snapshot_begin(PGconn *db, struct error *err);

/* head holds snapshot, generated_at, method and perhaps filters; overviews are [{benchmark,
 * results}]; figures is {overall, trend}. */
void snapshot_assemble(struct snapshot *snapshot, json_t *head, const json_t *overviews,
                       json_t *figures);
#endif

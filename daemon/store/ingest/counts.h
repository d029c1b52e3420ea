/* What became of the runs of a source, or of all that an ingest read. */
#ifndef STORE_INGEST_COUNTS_H
#define STORE_INGEST_COUNTS_H
#include <stdint.h>

enum { MOST_LOST_FIELDS = 16 };

struct ingest_counts {
    uint64_t accepted, duplicates, revised, rejected; /* each record is one of these */
    uint64_t transcripts;                             /* that were not stored before */

    /* Runs that a notice is about. */
    uint64_t withdrawn; /* they fall under a retraction */
    int32_t retraction; /* the latest of those */
    uint64_t revised_without_id, revised_other_trial;
    uint64_t outranked;     /* revisions that did not become current */
    uint64_t superseded;    /* duplicates of a version that is not the current one */
    uint64_t mixed_models;  /* of an agent that is logged with more than one model */
    uint64_t shared_trials; /* another source holds the same trial of their task */
    uint64_t under_former_names;
    const char *lost_fields[MOST_LOST_FIELDS + 1]; /* that revisions lack; static, ended by NULL */
};

void ingest_counts_add(struct ingest_counts *sum, const struct ingest_counts *part);
/* Adds a field unless it is NULL or there already. */
void ingest_counts_add_lost_field(struct ingest_counts *counts, const char *field);
#endif

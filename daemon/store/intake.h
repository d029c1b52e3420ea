/* Reads files of records other than runs into memory, so that they can be stored in one short
 * transaction, each file as a source. It belongs to one thread. */
#ifndef STORE_INTAKE_H
#define STORE_INTAKE_H
#include "daemon/store/db.h"
#include "daemon/store/ingest/receipt.h"

/* Copies what it needs of a record. Failing with ERR_INPUT rejects the record, and any other
 * failure ends the reading. */
typedef bool intake_taker(const void *record, void *context, struct error *err);

struct intake_source {
    json_t *row;       /* columns of relix_store.sources, and "rejects" */
    size_t first, end; /* the numbers of its records among all that were taken */
};

struct intake {
    struct sink sink; /* first, so that a sink is its intake */
    const struct read_options *options;
    intake_taker *take;
    void *context;
    GArray *sources;
    size_t taken;
    struct receipt receipt;
};

/* Borrows the options, which must have a kind. */
struct intake intake_start(const struct read_options *options, intake_taker *take, void *context);
void intake_clear(struct intake *intake);

bool intake_read(struct intake *intake, const char *path, struct error *err) MUST_CHECK;

/* Stores the source with these counts and its rejects, and gives its id. */
bool intake_save_source(PGconn *db, const struct intake_source *source,
                        const struct ingest_counts *counts, int64_t *id,
                        struct error *err) MUST_CHECK;
#endif

/* Stores the votes in some files, all or none. docs/preferences.md says which votes are the same.
 */
#ifndef STORE_VOTES_UPLOAD_H
#define STORE_VOTES_UPLOAD_H
#include "daemon/store/db.h"
#include "daemon/store/ingest/receipt.h"

/* Of the votes that name none. */
#define VOTES_BENCHMARK "votes"

struct vote_files {
    char *const *paths;                 /* ended by NULL */
    const struct read_options *options; /* for vote_kind */
    const char *judge;                  /* of every vote; may be NULL */
};

/* Returns the receipt, for the caller to free, and adds the logged names of the votes' benchmarks
 * to the array. */
struct receipt *votes_upload(PGconn *db, const struct vote_files *files, json_t *benchmarks,
                             struct error *err);
#endif

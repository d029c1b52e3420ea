/* How far watched files have been read, shared by all daemons. */
#ifndef STORE_WATCHED_H
#define STORE_WATCHED_H
#include "daemon/store/db.h"

/* Claims files until the transaction ends. `files` is {PATH_DIGEST: INODE}. The answer has a member
 * for each that no other daemon holds: its last row of relix_store.watched_files, or {}. */
json_t *watched_claim(PGconn *db, const json_t *files, struct error *err);

/* Stores an array of rows. Their runs must have been committed first. */
bool watched_record(PGconn *db, const json_t *rows, struct error *err) MUST_CHECK;

/* This host's rows of relix_store.ungraded_trials. Noting takes [{run_id, format, path,
 * excluded_run}] for every trial that was read, where a graded one has no excluded_run. */
bool watched_note_trials(PGconn *db, const json_t *trials, struct error *err) MUST_CHECK;
json_t *watched_ungraded_trials(PGconn *db, struct error *err);
bool watched_forget_trial(PGconn *db, const char *run_id, struct error *err) MUST_CHECK;
#endif

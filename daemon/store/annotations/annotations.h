/* Writing annotations. Rows are collected, and then stored together. */
#ifndef STORE_ANNOTATIONS_ANNOTATIONS_H
#define STORE_ANNOTATIONS_ANNOTATIONS_H
#include "daemon/logs/annotation.h"
#include "daemon/store/db.h"

/* A stored run, whatever its version. It owns nothing. */
struct run_address {
    int64_t result_id;
    const char *task, *identity;
};

struct annotator {
    const char *name;
    const char *version, *method; /* NULL unless it is one of relix's judges */
};

/* Its number, after storing it if it is new. */
bool annotator_id(PGconn *db, struct annotator annotator, int64_t *id,
                  struct error *err) MUST_CHECK;

/* What the annotation says, as the column `fields` holds it. A new reference. */
json_t *annotation_fields(const struct annotation *annotation);

/* A new row of relix_store.annotations, to which the caller may add other columns. Takes over
 * `fields`. */
json_t *annotation_row(struct run_address run, int64_t annotator_id, json_t *fields);

/* Stores an array of rows, inside the caller's transaction, and adds to *added, unless that is
 * NULL, how many were not duplicates. */
bool annotations_add(PGconn *db, const json_t *rows, uint64_t *added, struct error *err) MUST_CHECK;
#endif

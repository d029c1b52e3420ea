/* The sink that stores the annotations which a reader finds. It commits a few thousand at a time,
 * on the reader's thread. */
#ifndef STORE_ANNOTATIONS_UPLOAD_H
#define STORE_ANNOTATIONS_UPLOAD_H
#include "daemon/logs/read.h"
#include "daemon/store/db.h"
#include "daemon/store/ingest/receipt.h"

struct annotation_upload;

/* Sets options->annotations, and borrows all that it is given. The annotator and the sender may be
 * NULL; each record must then name its own annotator. Fails with ERR_USAGE on a bad name. */
struct annotation_upload *annotation_upload_new(PGconn *db, struct read_options *options,
                                                const char *annotator, const char *sender,
                                                struct error *err);
void annotation_upload_free(struct annotation_upload *upload);

/* Has a function called after each commit. */
void annotation_upload_on_commit(struct annotation_upload *upload, void (*notify)(void *context),
                                 void *context);

/* Has a commit fail with ERR_LOCKED when it would wait more than two seconds for a lock. */
void annotation_upload_limit_waiting(struct annotation_upload *upload);
/* Gives DRAW_DECLARED to the records that name no draw. */
void annotation_upload_declare_random(struct annotation_upload *upload);

/* When a source has been read to its end, all that was accepted of it is durable. */
struct sink *annotation_upload_sink(struct annotation_upload *upload);

const struct receipt *annotation_upload_receipt(const struct annotation_upload *upload);
#endif

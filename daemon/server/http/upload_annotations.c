/* POST /v1/annotations */
#include "daemon/server/http/upload_kinds.h"
#include "daemon/store/annotations/upload.h"

static void note_headway(void *upload)
{
    upload_note_headway(upload);
}

static void store_annotations(struct upload *upload, struct worker *worker)
{
    struct error err;
    PGconn *db = worker_db(worker, &err);
    struct annotation_upload *annotations =
        db ? annotation_upload_new(db, upload->reading, upload->parameter, upload->sender, &err)
           : NULL;

    upload->result = annotations;
    if (annotations) {
        annotation_upload_on_commit(annotations, note_headway, upload);
        annotation_upload_limit_waiting(annotations); /* others need the worker */
    }
    bool stored = annotations && upload_read(upload, annotation_upload_sink(annotations), &err);
    upload_done(upload, stored ? NULL : &err);
}

static struct upload_receipt describe(const struct upload *upload, struct server_stats *stats)
{
    const struct receipt *receipt = annotation_upload_receipt(upload->result);

    (void)stats;
    return (struct upload_receipt){receipt_to_json(receipt), receipt->counts, receipt->over_limit};
}

const struct upload_kind upload_annotations = {"annotations", "annotator", store_annotations,
                                               describe, (GDestroyNotify)annotation_upload_free};

/* POST /v1/runs */
#include "daemon/server/http/upload_kinds.h"
#include "daemon/store/ingest/ingest.h"

struct result {
    struct ingest *ingest;
    char digest[sizeof(struct source){0}.digest];
};

static void on_run(const struct run *run, void *upload)
{
    (void)run;
    upload_note_headway(upload);
}

static void on_source(const struct source *source, void *upload)
{
    struct result *result = ((struct upload *)upload)->result;
    g_strlcpy(result->digest, source->digest, sizeof result->digest);
}

static void on_stored(struct ingest *ingest, const struct error *failure, void *upload)
{
    (void)ingest;
    upload_done(upload, failure);
}

/* The queue's limit counts an upload as it was sent. One that has grown in the reading keeps its
 * worker until it is committed, so that there can be few of them. */
static void store_runs(struct upload *upload, struct worker *worker)
{
    struct result *result = upload->result = g_new0(struct result, 1);
    struct error err;
    (void)worker;

    result->ingest =
        ingest_new(upload->committer,
                   &(struct ingest_options){upload->reading, upload->sender, .on_run = on_run,
                                            .on_source = on_source, .context = upload});
    if (!upload_read(upload, ingest_sink(result->ingest), &err)) {
        g_clear_pointer(&result->ingest, ingest_free); /* here, since it can wait */
        upload_done(upload, &err);
    } else if (ingest_pending_bytes(result->ingest) <= upload->size + UPLOAD_SMALL_BYTES) {
        ingest_finish_later(result->ingest, on_stored, upload);
    } else {
        upload_done(upload, ingest_finish(result->ingest, &err) ? NULL : &err);
    }
}

static struct upload_receipt describe(const struct upload *upload, struct server_stats *stats)
{
    const struct result *result = upload->result;
    const struct receipt *receipt = ingest_receipt(result->ingest);
    json_t *json = receipt_to_json(receipt);

    json_object_set_new(json, "digest", json_string(result->digest));
    server_stats_add_counts(stats, &receipt->counts);
    return (struct upload_receipt){json, receipt->counts, receipt->over_limit};
}

static void free_result(void *item)
{
    struct result *result = item;
    g_clear_pointer(&result->ingest, ingest_free);
    g_free(result);
}

const struct upload_kind upload_runs = {"runs", NULL, store_runs, describe, free_result};

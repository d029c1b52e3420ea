/* The sink that stores what a reader finds. It fills a buffer while the committer writes the one
 * before, so memory does not grow with the log. One thread at a time may use it. */
#ifndef STORE_INGEST_INGEST_H
#define STORE_INGEST_INGEST_H
#include "daemon/logs/read.h"
#include "daemon/store/ingest/committer.h"
#include "daemon/store/ingest/receipt.h"

struct ingest_options {
    const struct read_options *reading; /* those given to the reader; recorded with each source */
    const char *sender;                 /* who sent it; may be NULL */
    bool replace;
    /* Optional. The first is called for every run, the second as each source ends. */
    void (*on_run)(const struct run *run, void *context);
    void (*on_source)(const struct source *source, void *context);
    void *context;
    struct inventory *inventory; /* optional; gets the files that the ingest rests on */
};

struct ingest;

/* Copies what it needs of options. */
struct ingest *ingest_new(struct committer *committer, const struct ingest_options *options);
void ingest_free(struct ingest *ingest);

struct sink *ingest_sink(struct ingest *ingest);

/* Roughly the memory held by what has been read and not yet handed to the committer. */
size_t ingest_pending_bytes(const struct ingest *ingest);

/* Commits the rest, and returns once all is durable. */
bool ingest_finish(struct ingest *ingest, struct error *err) MUST_CHECK;

/* The same without waiting for the last commit. done is called once, on this thread or the
 * committer's, must not block, and from then on owns the ingest. failure is NULL on success. */
typedef void ingest_done(struct ingest *ingest, const struct error *failure, void *context);
void ingest_finish_later(struct ingest *ingest, ingest_done *done, void *context);

/* Complete once the ingest has finished. */
const struct receipt *ingest_receipt(const struct ingest *ingest);
#endif

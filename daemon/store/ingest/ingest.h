/* The sink that stores what a reader finds. It fills a batch while the committer writes the one
 * before, so memory does not grow with the log. One thread at a time may use it. */
#ifndef STORE_INGEST_INGEST_H
#define STORE_INGEST_INGEST_H
#include "daemon/logs/read.h"
#include "daemon/store/ingest/committer.h"
#include "daemon/store/ingest/receipt.h"

struct intake_options {
    const struct read_options *reading; /* those given to the reader; recorded with each source */
    const char *sender;                 /* who sent it; may be NULL */
    bool replace;
    /* Optional. The first is called for every run, the second as each source ends. */
    void (*on_run)(const struct run *run, void *context);
    void (*on_source)(const struct source *source, void *context);
    void *context;
};

struct intake;

/* Copies what it needs of options. */
struct intake *intake_new(struct committer *committer, const struct intake_options *options);
void intake_free(struct intake *intake);

struct sink *intake_sink(struct intake *intake);

/* Roughly the memory held by what has been read and not yet handed to the committer. */
size_t intake_pending_bytes(const struct intake *intake);

/* Commits the rest, and returns once all is durable. */
bool intake_finish(struct intake *intake, struct error *err) MUST_CHECK;

/* The same without waiting for the last commit. done is called once, on this thread or the
 * committer's, must not block, and from then on owns the intake. failure is NULL on success. */
typedef void intake_done(struct intake *intake, const struct error *failure, void *context);
void intake_finish_later(struct intake *intake, intake_done *done, void *context);

/* Complete once the intake has finished. */
const struct receipt *intake_receipt(const struct intake *intake);
#endif

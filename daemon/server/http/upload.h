/* One POST that stores something. All kinds share tokens, limits, reading options and answers.
 * An upload passes from the event loop to a worker and back; one thread has it at a time. */
#ifndef SERVER_HTTP_UPLOAD_H
#define SERVER_HTTP_UPLOAD_H
#include "daemon/server/http/access.h"
#include "daemon/server/http/workers.h"
#include "daemon/store/ingest/committer.h"

enum { UPLOAD_SMALL_BYTES = 16 * 1024 };

/* What all uploads share. */
struct upload_services {
    struct access *access;
    struct workers *workers;
    struct committer *committer;
};

/* What a kind of upload is given. */
struct upload {
    struct committer *committer;
    struct read_options *reading;
    char *sender;
    char *parameter; /* the value of the kind's own; NULL when it was not given */
    size_t size;     /* of the body, as sent */
    void *result;    /* the kind's own */
};

struct upload_receipt {
    json_t *json; /* a new reference */
    struct ingest_counts counts;
    bool over_limit;
};

struct upload_kind {
    const char *contents;  /* in the plural, for messages */
    const char *parameter; /* of the query, beside source and the reading options; may be NULL */
    /* On a worker. It, or what it starts, calls upload_done. */
    void (*store)(struct upload *upload, struct worker *worker);
    /* On the loop, after a success. */
    struct upload_receipt (*receipt)(const struct upload *upload, struct server_stats *stats);
    GDestroyNotify free_result;
    /* Optional. The answer, for a protocol that has its own in place of the receipt. */
    struct response (*respond)(const struct request *request, const struct upload_receipt *receipt);
};

/* On the loop, once the headers have come. */
void upload_start(struct request *request, const struct upload_kind *kind,
                  const struct upload_services *services);

/* Reads the body into the sink, and lets go of it. */
bool upload_read(struct upload *upload, struct sink *sink, struct error *err) MUST_CHECK;
/* Starts store_timeout afresh. */
void upload_note_headway(struct upload *upload);
/* On any thread. failure is NULL on success; ERR_USAGE is the sender's mistake. */
void upload_done(struct upload *upload, const struct error *failure);
#endif

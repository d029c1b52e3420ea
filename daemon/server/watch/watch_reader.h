/* Reads what is new in some watched files, and once that is committed records how far it got. */
#ifndef SERVER_WATCH_WATCH_READER_H
#define SERVER_WATCH_WATCH_READER_H
#include "daemon/server/background.h"
#include "daemon/server/watch/tree.h"
#include "daemon/store/ingest/ingest.h"

enum watch_outcome {
    WATCH_DONE,
    WATCH_TAKEN,      /* another daemon is reading it */
    WATCH_UNFINISHED, /* it stops in mid-document, and may yet be completed */
    WATCH_FAILED,
};

struct watch_item {
    struct watched_file *file;
    bool patient; /* if it is cut short, that is no reject yet */
    enum watch_outcome result;
    gint64 overhead; /* microseconds of work that its next change will cause again */
};

struct watch_reader {
    struct background *background;
    struct server_stats *stats;
    struct tree *tree;
    struct committer *committer;
    PGconn *db;
    json_t *notices; /* a set of those logged, so that each is logged once */
};

/* An ingest whose sources are recorded as this host's watcher's. The caller frees it. */
struct ingest *watch_reader_ingest(const struct watch_reader *reader,
                                   const struct read_options *options);

/* The files share one root. After a failure their results mean nothing. */
bool watch_reader_read(const struct watch_reader *reader, struct watch_item *items, size_t count,
                       struct error *err) MUST_CHECK;
#endif
